"""Add to and remove from JSON, perhaps with comments, so that all other characters stay."""

import json
import re
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from ratchet_gate.errors import UnreadableError
from ratchet_gate.text import indent_at

KeyPath = Sequence[str | int]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"?|(?P<comment>//.*|(?s:/\*.*?(?:\*/|\Z)))')
_SEPARATORS = re.compile(r"[\s,:]*")
_INDENT_OF_KEY = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """An item of a list, or a key with its value. The numbers are offsets in the text."""

    start: int
    value_start: int
    end: int


def load(text: str, allows_comments: bool) -> Any:
    plain = _without_comments(text)
    if plain != text and not allows_comments:
        raise UnreadableError("it has a comment, and its agent reads only plain JSON")
    try:
        return json.loads(plain, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON ({error})") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    unique = dict(pairs)
    if len(unique) < len(pairs):
        raise ValueError("a key stands twice in one object")
    return unique


def append(text: str, path: KeyPath, value: object, key: str = "") -> str:
    """Add a last item to the list at `path`, or with `key` to the object there."""
    plain = _without_comments(text)
    container = _find(plain, path)
    members = list(_members(plain, container).values())
    label = f"{json.dumps(key)}: " if key else ""
    if members and "\n" not in text[members[-1].end : container.end]:
        last = members[-1].end
        return f"{text[:last]}, {label}{json.dumps(value)}{text[last:]}"

    indent_of_key = _INDENT_OF_KEY.search(plain)
    step = indent_of_key[0] if indent_of_key else "  "
    outer = indent_at(text, container.value_start)
    inner = indent_at(text, members[-1].start) if members else outer + step
    lines = "\n" + textwrap.indent(label + json.dumps(value, indent=step), inner)
    closing = container.end - 1
    above = text[:closing].rstrip()  # which may end in a comment
    below = text[len(above) :]
    if members:
        last = members[-1].end
        above = f"{above[:last]},{above[last:]}"
    elif "\n" not in text[len(above) : closing]:
        lines += "\n" + outer
    return above + lines + below


def remove(text: str, path: KeyPath) -> str:
    """Undo `append`."""
    plain = _without_comments(text)
    container = _find(plain, path[:-1])
    members = _members(plain, container)
    member = members.pop(path[-1])
    above = text[: member.start].rstrip()
    below = text[member.end :]
    if plain[member.end :].lstrip().startswith(","):
        comma = plain.index(",", member.end)
        below = text[member.end : comma] + text[comma + 1 :]
    elif members:
        comma = plain.rindex(",", 0, member.start)
        above = above[:comma] + above[comma + 1 :]
    elif len(above) == container.value_start + 1 and below.lstrip()[0] in "]}":
        below = below.lstrip()

    follows_comment = len(text[: member.start].rstrip()) > len(plain[: member.start].rstrip())
    rest_of_line = below.partition("\n")[0]
    if follows_comment and rest_of_line.strip():  # which must not become part of the comment
        return above + "\n" + below
    return above + below


def is_empty(text: str, path: KeyPath) -> bool:
    """Whether a list or object holds nothing, not even a comment."""
    container = _find(_without_comments(text), path)
    return not text[container.value_start + 1 : container.end - 1].strip()


def has_comments(text: str) -> bool:
    return _without_comments(text) != text


def _without_comments(text: str) -> str:
    """Comments become spaces, so that each offset stays."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(".", " ", found[0]) if found["comment"] else found[0]

    return _STRING_OR_COMMENT.sub(blank, text)


def _find(plain: str, path: KeyPath) -> _Member:
    start = _next_value(plain, 0)
    member = _Member(start, start, len(plain.rstrip()))
    for key in path:
        member = _members(plain, member)[key]
    return member


def _members(plain: str, container: _Member) -> dict[str | int, _Member]:
    members: dict[str | int, _Member] = {}
    start = _next_value(plain, container.value_start + 1)
    while plain[start] not in "]}":
        key: str | int = len(members)
        value_start = start
        if plain[container.value_start] == "{":
            key, key_end = _DECODER.raw_decode(plain, start)
            value_start = _next_value(plain, key_end)
        _, end = _DECODER.raw_decode(plain, value_start)
        members[key] = _Member(start, value_start, end)
        start = _next_value(plain, end)
    return members


def _next_value(plain: str, offset: int) -> int:
    separators = _SEPARATORS.match(plain, offset)
    assert separators  # they may be none
    return separators.end()
