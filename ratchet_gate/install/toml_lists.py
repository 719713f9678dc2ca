"""Add or remove one table of a TOML list, and leave every other character as it is.

A list is either *inline*, as in `name = [{...}]`, or has a `[[name]]` header above each item.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import tomli

from ratchet_gate.errors import UnreadableError
from ratchet_gate.install.splicing import TOO_UNUSUAL, checked, cut, insert, line_start

_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^\\"])*"|'[^']*'|#[^\n]*''', re.DOTALL
)
_BRACKET = re.compile(r"[\[\]{}]")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


class _Span(NamedTuple):
    start: int
    end: int


class _List(NamedTuple):
    items: list[_Span]
    brackets: _Span | None = None  # if it is inline


def load(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid TOML ({error})") from None


def dump(table: dict[str, Any]) -> str:
    return "".join(f"{_pair(key, value)}\n" for key, value in table.items())


def append(text: str, name: str, item: dict[str, Any], comment: str) -> str:
    """Add to the list that has this name at the top level."""
    expected = load(text)
    expected.setdefault(name, []).append(item)
    mask = _mask(text)
    items, brackets = _find(mask, [name])
    if not brackets:
        edited = f"{text}\n[[{name}]]  {comment}\n{_body(name, item)}"
        return checked(edited, load, expected)
    closing = brackets.end - 1
    last_line = line_start(mask, closing)
    ends_in_separator = mask[:closing].rstrip().endswith((",", "["))
    if ends_in_separator and not mask[last_line:closing].strip():
        indent = _indent(mask, items[-1].start) if items else "  "
        edited = insert(text, last_line, f"{indent}{_inline(item)},  {comment}\n")
    elif items:
        edited = insert(text, items[-1].end, f", {_inline(item)}")
    else:
        edited = insert(text, closing, _inline(item))
    return checked(edited, load, expected)


def remove(text: str, path: Sequence[str | int], index: int) -> str:
    """Take one item from the list at `path`."""
    expected = load(text)
    values: Any = expected
    for step in path:
        values = values[step]
    mask = _mask(text)
    items, brackets = _find(mask, path)
    if len(items) != len(values):
        raise UnreadableError(TOO_UNUSUAL)
    del values[index]
    if brackets:
        start, end = _with_separator(mask, items, index)
    else:
        start, end = items[index]
        if text.endswith("\n\n", 0, start) or text[:start] == "\n":
            start -= 1  # the blank line above it
    edited = cut(text, start, end)
    if not brackets and not values:
        edited = f"{path[0]} = []\n{edited}"  # with no header, the list would be missing
    return checked(edited, load, expected)


def _with_separator(mask: str, items: list[_Span], index: int) -> _Span:
    """An item takes along its own lines, or else the comma before it, or else that after it."""
    item = items[index]
    lines = _Span(line_start(mask, item.start), _line_end(mask, item.end))
    beside = mask[lines.start : item.start] + mask[item.end : lines.end]
    if beside.strip() == ",":
        return lines
    if index > 0:
        return _Span(items[index - 1].end, item.end)
    if len(items) > 1:
        return _Span(item.start, items[1].start)
    return _Span(item.start, mask.index("]", item.end))


def _find(mask: str, path: Sequence[str | int]) -> _List:
    """The path has names of lists and indexes in turn."""
    found = _List([])
    table = _Span(0, len(mask))
    names = []
    for step in path:
        if isinstance(step, str):
            names.append(step)
            found = _list_in(mask, table, names)
        elif step < len(found.items):
            table = found.items[step]
        else:
            raise UnreadableError(TOO_UNUSUAL)
    return found


def _list_in(mask: str, table: _Span, names: list[str]) -> _List:
    key = re.compile(rf"(?<![\w.-]){names[-1]}[ \t]*=[ \t]*\[").search(mask, *table)
    if not key:
        return _List(_items_with_headers(mask, table, ".".join(names)))
    brackets = next(_groups(mask, _Span(key.end() - 1, table.end)))
    inside = _Span(brackets.start + 1, brackets.end - 1)
    return _List(list(_groups(mask, inside)), brackets)


def _items_with_headers(mask: str, table: _Span, name: str) -> list[_Span]:
    """An item holds the tables below it, but not the comments that follow its last value."""
    headers = [group for group in _groups(mask, table) if _starts_line(mask, group.start)]
    starts = [line_start(mask, header.start) for header in headers]
    items = []
    for header, start, limit in zip(headers, starts, [*starts[1:], table.end], strict=False):
        title = "".join(mask[header.start : header.end].split()).strip("[]")
        end = _line_end(mask, start + len(mask[start:limit].rstrip()))
        if title == name:
            items.append(_Span(start, end))
        elif items and title.startswith(f"{name}."):
            items[-1] = _Span(items[-1].start, end)
    return items


def _groups(mask: str, within: _Span) -> Iterator[_Span]:
    """Find the outermost pairs of brackets and braces."""
    opened = []
    for bracket in _BRACKET.finditer(mask, *within):
        if bracket[0] in "[{":
            opened.append(bracket.start())
            continue
        start = opened.pop()
        if not opened:
            yield _Span(start, bracket.end())


def _mask(text: str) -> str:
    """Blank out comments and fill in strings, so that their brackets do not count."""

    def filler(found: re.Match[str]) -> str:
        character = " " if found[0].startswith("#") else "_"
        return character * len(found[0])

    return _STRING_OR_COMMENT.sub(filler, text)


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


def _line_end(mask: str, offset: int) -> int:
    return mask.index("\n", offset) + 1


def _starts_line(mask: str, offset: int) -> bool:
    return not mask[line_start(mask, offset) : offset].strip()


def _indent(mask: str, offset: int) -> str:
    line = mask[line_start(mask, offset) : offset]
    return line.removesuffix(line.lstrip())
