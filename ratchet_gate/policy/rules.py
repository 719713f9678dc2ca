"""Read a team's rules from its settings, and refuse one that could never work."""

import re
from collections.abc import Mapping
from typing import Any

from ratchet_gate.detectors.rule import KINDS, Rule, code, text
from ratchet_gate.errors import GateError, require_known_keys

_TYPES: dict[str, type] = {
    **dict.fromkeys(["id", "why", "code", "text", "language", "selector", "example"], str),
    **dict.fromkeys(["paths", "except", "also"], list),
    **dict.fromkeys(["frozen", "no-new-files", "warn"], bool),
}
_WORDING = {str: "a string", list: "a list of globs", bool: "true or false"}
_ONLY_FOR = {"language": ["code"], "selector": ["code"], "example": ["code", "text"]}


def read(tables: object) -> tuple[Rule, ...]:
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise GateError("rules must be a list of tables: start each with [[rules]].")
    rules: dict[str, Rule] = {}
    for number, table in enumerate(tables, 1):
        try:
            rule = _rule(table)
            if rule.id in rules:
                raise GateError("another rule has that `id`.")
        except GateError as error:
            raise GateError(f"rule {table.get('id', number)!r}: {error}") from None
        rules[rule.id] = rule
    tried = [rule for rule in rules.values() if rule.kind == "text" and rule.example is not None]
    found = text.search([(rule, {"its `example`": rule.example or ""}) for rule in tried])
    for rule, lines in zip(tried, found, strict=True):
        if not any(lines.values()):
            raise GateError(f"rule {rule.id!r}: its `text` matches no line of its `example`.")
    return tuple(rules.values())


def _rule(table: Mapping[str, Any]) -> Rule:
    require_known_keys(table, _TYPES)
    for key, value in table.items():
        _require_fit(key, value)
    kinds = [kind for kind in KINDS if table.get(kind)]
    if len(kinds) != 1:
        raise GateError(f"it needs exactly one of: {', '.join(KINDS)}.")
    [kind] = kinds
    searches = kind in ("code", "text")
    for key in ["id", "why"] if searches else ["id", "why", "paths"]:
        if key not in table:
            raise GateError(f"it needs `{key}`.")
    for key in table:
        if kind not in _ONLY_FOR.get(key, KINDS):
            raise GateError(f"`{key}` has no meaning beside `{kind}`.")
    rule = Rule(
        id=table["id"],
        why=" ".join(table["why"].split()),
        kind=kind,
        pattern=table[kind] if searches else "",
        also=table.get("also", ()),
        paths=table.get("paths", ()),
        exceptions=table.get("except", ()),
        language=table.get("language", "python").lower(),
        selector=table.get("selector", ""),
        example=table.get("example"),
        warn=table.get("warn", False),
    )
    _require_sound_pattern(rule)
    return rule


def _require_fit(key: str, value: Any) -> None:
    kind = _TYPES[key]
    globs = value if isinstance(value, list) else []
    if not isinstance(value, kind) or not all(isinstance(each, str) and each for each in globs):
        raise GateError(f"`{key}` is {value!r}, but must be {_WORDING[kind]}.")
    if key != "except" and (value == [] or not str(value).strip()):
        raise GateError(f"`{key}` is empty.")
    if any(each.startswith("!") for each in globs):
        raise GateError(f"a glob in `{key}` cannot be negated. Put it into `except`.")


def _require_sound_pattern(rule: Rule) -> None:
    if rule.kind == "text":
        try:
            re.compile(rule.pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise GateError(f"its `text` is no regular expression: {error}.") from None
        outside_classes = re.sub(r"\\\\|\[.*?\]", "", rule.pattern)
        if "\\n" in outside_classes or ("\n" in outside_classes and "(?x" not in rule.pattern):
            raise GateError("its `text` has a line break, but is tried on one line at a time.")
    elif rule.language not in code.LANGUAGES:
        known = ", ".join(code.LANGUAGES)
        raise GateError(f"`language` is {rule.language!r}, but must be one of: {known}.")
    elif rule.language in ("json", "yaml") and not rule.paths:
        raise GateError(f"it needs `paths`, since {rule.language} is no source.")
    elif rule.kind == "code" and code.is_installed():
        code.require_alive(rule)
