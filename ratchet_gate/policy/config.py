"""Read and validate the configuration, and choose the one that judges a change."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ratchet_gate import paths
from ratchet_gate.detectors import TAGS
from ratchet_gate.detectors.rule import Rule
from ratchet_gate.errors import GateError, UnreadableError, require_known_keys
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.policy.notes import on_settings
from ratchet_gate.policy.tags import require_tags
from ratchet_gate.result import GRADES
from ratchet_gate.text import decode

MODES = ("advise", "guard", "strict", "off")
_VERSION = 1
OWN_FILE = ".ratchet/config.toml"
PYPROJECT = "pyproject.toml"
_BOTH_FILES = (OWN_FILE, PYPROJECT)
_OUR_TABLE = "tool.ratchet-gate"
# The name of our table or of a near miss, as in `[tool.ratchet_gate]`.
_SIMILAR_TABLE = re.compile(r"(?<=^\[)tool\.ratchet[\w-]*", re.MULTILINE)
_BUDGET_KEYS = ("new-files", "new-deps", "net-lines")
_CHOICES = {"mode": MODES, "fail-on": GRADES}
_TYPES: dict[str, type] = {
    **dict.fromkeys(["exclude", "disable", "warn", "used-names"], list),
    **dict.fromkeys(["scan-tests", "ignore-comments"], bool),
    "base": str,
    "budget": dict,
}
_WORDING = {
    list: "a list of strings",
    bool: "true or false",
    str: "the name of a branch",
    dict: "a table",
}


@dataclass(frozen=True)
class Config:
    """A setting's key has `-` for `_`. `_validate` says what it may hold."""

    mode: str = "guard"
    fail_on: str = "certain"
    exclude: Collection[str] = ()
    disable: Collection[str] = ()
    warn: Collection[str] = ()
    used_names: Collection[str] = ()
    scan_tests: bool = False
    ignore_comments: bool = True
    base: str = ""
    budget: Mapping[str, int] = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()
    # This is no setting. It holds what `--disable` and RATCHET_DISABLE have added to `disable`.
    disabled_for_run: tuple[str, ...] = ()
    # Nor is this. It holds the ids of the `code` rules that are in force, or that a change adds.
    code_rules: tuple[str, ...] = ()

    @property
    def enabled_tags(self) -> list[str]:
        return [tag for tag in TAGS if tag not in self.disable]


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise GateError(f"{name} is {value!r}, but must be one of: {', '.join(choices)}.")


class _NewerFormatError(GateError):
    """No change can be said to repair what this release cannot read."""


def config_for(change: Change) -> tuple[Config, list[str]]:
    """Gives the configuration that a change started from, and notes on what it does to that."""
    proposed = _read_settings(change.after)
    notes = list(_unread_settings(change))
    if change.scope == "all" or change.paths.isdisjoint(_BOTH_FILES):
        return _as_config(proposed, proposed), notes

    current = _settings_before(change)
    if change.before.tree == change.before.repository.empty_tree():
        in_force = proposed
        effect = "As a first commit, it is judged by that."
    elif current is None:
        in_force = proposed
        effect = "It repairs the configuration, so it is judged by that."
    else:
        in_force = current
        effect = "That applies from the next change on."
        if base := proposed.get("base"):  # each change then starts from that branch
            effect = f"That applies once it is in {base}."
    if not change.takes_from_other_parent(_BOTH_FILES):
        notes += on_settings(current or {}, proposed, effect)
    return _as_config(in_force, proposed), notes


def _settings_before(change: Change) -> dict[str, Any] | None:
    """Gives None if they were broken."""
    try:
        return _read_settings(change.before)
    except _NewerFormatError:
        raise
    except GateError:
        return None


def _as_config(settings: Mapping[str, Any], proposed: Mapping[str, Any]) -> Config:
    values = {key.replace("-", "_"): value for key, value in settings.items() if key != "version"}
    rules = [*settings.get("rules", ()), *proposed.get("rules", ())]
    code_rules = dict.fromkeys(rule.id for rule in rules if rule.kind == "code")
    return Config(**values, code_rules=tuple(code_rules))


def _unread_settings(change: Change) -> Iterator[str]:
    """Names the settings that are not read, though their author will think that they are."""
    snapshot = change.after
    has_own_file = OWN_FILE in snapshot.files
    own_file_on_disk = snapshot.repository.root / OWN_FILE
    if not has_own_file and change.scope != "range" and own_file_on_disk.exists():
        yield f"{OWN_FILE} is not read: it is a link, or git ignores it or does not track it."
    # A nested project's settings are named when they are written, and in audits.
    pyprojects = [PYPROJECT]
    for path in change.written:
        if path.endswith(f"/{PYPROJECT}") and not paths.is_test(path):
            pyprojects.append(path)
    for path, data in snapshot.load(pyprojects).items():
        table = _SIMILAR_TABLE.search(decode(data))
        if not table:
            continue
        not_read = f"[{table[0]}] in {path} is not read"
        if has_own_file:
            yield f"{not_read}, because {OWN_FILE} exists."
        elif path != PYPROJECT or table[0] != _OUR_TABLE:
            yield f"{not_read}. Use [{_OUR_TABLE}] in the root {PYPROJECT}."


def _read_settings(snapshot: Snapshot) -> dict[str, Any]:
    path = OWN_FILE if OWN_FILE in snapshot.files else PYPROJECT
    text = decode(snapshot.read(path))
    without_comments = re.sub("#.*", "", text)
    if path == PYPROJECT and "ratchet-gate" not in without_comments:
        return {}  # if it is malformed, that is a manifest's fault and no reason to refuse
    from ratchet_gate.manifests import toml  # slow to load, for a commit that needs little else

    try:
        settings = toml.values(text)
        if path == PYPROJECT:
            tools = settings.get("tool", {})
            _require_type("tool", tools, dict)
            settings = tools.get("ratchet-gate", {})
            _require_type(_OUR_TABLE, settings, dict)
        _validate(settings)
        if "rules" in settings:
            from ratchet_gate.policy import rules  # slow to load

            settings["rules"] = rules.read(settings["rules"])
    except UnreadableError as error:
        raise GateError(f"Bad configuration: {path} {error}.") from None
    except GateError as error:
        same_kind = type(error)  # a _NewerFormatError must stay one
        raise same_kind(f"Bad configuration in {path}: {error}") from None
    return settings


def _validate(settings: Mapping[str, Any]) -> None:
    version = settings.get("version", _VERSION)
    if version != _VERSION:
        raise _NewerFormatError(
            f"version is {version!r}, but this release reads {_VERSION}. Upgrade ratchet-gate."
        )
    require_known_keys(settings, ["version", *_CHOICES, *_TYPES, "rules"])
    for key, value in settings.items():
        if key in _CHOICES:
            require_choice(key, value, _CHOICES[key])
        elif key in _TYPES:
            _require_type(key, value, _TYPES[key])
    for key in ("disable", "warn"):
        require_tags(key, settings.get(key, ()))
    for glob in settings.get("exclude", ()):
        if glob.startswith("!"):
            raise GateError(f"exclude has {glob!r}, but a pattern cannot be negated.")
    budget = settings.get("budget", {})
    require_known_keys(budget, _BUDGET_KEYS)
    for key, limit in budget.items():
        if type(limit) is not int or limit < 0:  # to `isinstance`, `true` is an int too
            raise GateError(f"budget.{key} is {limit!r}, but must be a whole number, 0 or more.")


def _require_type(name: str, value: object, kind: type) -> None:
    items = value if isinstance(value, list) else []
    if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
        raise GateError(f"{name} is {value!r}, but must be {_WORDING[kind]}.")
