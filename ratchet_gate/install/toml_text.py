"""Add to and remove from valid TOML, and leave every other character as it is.

A list is either *inline*, as in `name = [{...}]`, or has a `[[name]]` header above each item.
tomlkit would regroup tables that stand apart, and drop the comment that follows a removed item.
"""

import json
import re
from typing import Any

import tomli

from ratchet_gate.errors import UnreadableError
from ratchet_gate.install.splicing import (
    TOO_UNUSUAL,
    cut,
    cut_from_brackets,
    insert,
    line_end,
    line_start,
)
from ratchet_gate.manifests.toml_scan import Key, Span, scan
from ratchet_gate.text import indent_at

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def load(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid TOML ({error})") from None


def dump(table: dict[str, Any]) -> str:
    return "".join(f"{_pair(key, value)}\n" for key, value in table.items())


def with_value(text: str, table: tuple[str, ...], key: str, value: object) -> str:
    """A new key follows the table's last value. Comments below that are about the next table."""
    spans, _ = scan(text)
    old = _value_at(spans, (*table, key))
    if old and "#" in text[old.start : old.end]:  # a comment would be lost
        raise UnreadableError(TOO_UNUSUAL)
    if old:
        return text[: old.start] + _inline(value) + text[old.end :]
    end = 0
    header: Key = ()
    for span in spans:
        if span.is_header:
            header = span.key
        if header == table:
            end = line_end(text, span.end)
    if table and not end:  # only a table within it has a header
        return f"{text}\n[{'.'.join(table)}]\n{dump({key: value})}"
    return insert(text, end, dump({key: value}))


def append(text: str, name: str, item: dict[str, Any], comment: str) -> str:
    """Add to the list that has this name at the top level."""
    spans, _ = scan(text)
    brackets = _value_at(spans, (name,))
    if not brackets:
        return f"{text}\n[[{name}]]  {comment}\n{_body(name, item)}"
    items = _items(spans, (name,))
    closing = brackets.end - 1
    last_line = line_start(text, closing)
    lacks_comma = items and "," not in re.sub("#.*", "", text[items[-1].stop : closing])
    if not lacks_comma and not text[last_line:closing].strip():
        indent = indent_at(text, items[-1].start) if items else "  "
        return insert(text, last_line, f"{indent}{_inline(item)},  {comment}\n")
    if items:
        return insert(text, items[-1].stop, f", {_inline(item)}")
    return insert(text, closing, _inline(item))


def remove(text: str, path: Key, index: int) -> str:
    """Take one item from the list at `path`."""
    spans, _ = scan(text)
    brackets = _value_at(spans, path)
    items = _items(spans, path)
    item = items[index]
    start = line_start(text, item.start)
    end = line_end(text, item.stop)
    if brackets:
        beside = text[start : item.start] + text[item.stop : end].partition("#")[0]
        if beside.strip() == ",":  # its lines are its own
            return cut(text, start, end)
        return cut_from_brackets(text, items, index, closing=brackets.end - 1)
    if text.endswith("\n\n", 0, start) or text[:start] == "\n":
        start -= 1  # the blank line above it
    if len(items) == 1:  # with no header, the list would be missing
        return f"{path[0]} = []\n{cut(text, start, end)}"
    return cut(text, start, end)


def _value_at(spans: list[Span], key: Key) -> Span | None:
    for span in spans:
        if span.key == key and not span.is_header:
            return span
    return None


def _items(spans: list[Span], path: Key) -> list[range]:
    """An item holds the tables below it, but not the comments that follow its last value."""
    items: dict[Key, range] = {}
    for span in spans:
        item = span.key[: len(path) + 1]
        if item[:-1] == path:
            so_far = items.get(item, span)
            items[item] = range(min(so_far.start, span.start), span.end)
    return list(items.values())


def _body(name: str, table: dict[str, Any]) -> str:
    """Write a table's values, and then its lists of tables under headers."""
    values = ""
    below = ""
    for key, value in table.items():
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            for item in value:
                below += f"[[{name}.{key}]]\n{dump(item)}"
        else:
            values += dump({key: value})
    return values + below


def _pair(key: str, value: object) -> str:
    if not _BARE_KEY.fullmatch(key):
        key = _inline(key)
    return f"{key} = {_inline(value)}"


def _inline(value: object) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(_pair(key, inner) for key, inner in value.items())
        return f"{{ {pairs} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
