"""Find where the values of valid JSON stand. Comments become spaces, so that each offset stays."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

KeyPath = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]|\\.)*"?'
_STRING_OR_COMMENT = rf"{_STRING}|(?P<extra>//.*|(?s:/\*.*?(?:\*/|\Z)))"
_STRING_OR_LAST_COMMA = rf"{_STRING}|(?P<extra>,(?=\s*[}}\]]))"
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    """An item of a list, or a key with its value. The numbers are offsets in the text."""

    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    return re.sub(_STRING_OR_COMMENT, _blank_extra, text)


def without_last_commas(plain: str) -> str:
    return re.sub(_STRING_OR_LAST_COMMA, _blank_extra, plain)


def find(plain: str, path: KeyPath) -> Member:
    start = _next_value(plain, 0)
    member = Member(start, start, len(plain.rstrip()))
    for key in path:
        member = members_of(plain, member)[key]
    return member


def members_of(plain: str, container: Member) -> dict[str | int, Member]:
    members: dict[str | int, Member] = {}
    start = _next_value(plain, container.value_start + 1)
    while plain[start] not in "]}":
        key: str | int = len(members)
        value_start = start
        if plain[container.value_start] == "{":
            key, key_end = _DECODER.raw_decode(plain, start)
            value_start = _next_value(plain, key_end)
        _, end = _DECODER.raw_decode(plain, value_start)
        members[key] = Member(start, value_start, end)
        start = _next_value(plain, end)
    return members


def _next_value(plain: str, offset: int) -> int:
    separators = _SEPARATORS.match(plain, offset)
    assert separators  # they may be none
    return separators.end()


def _blank_extra(token: re.Match[str]) -> str:
    return re.sub(".", " ", token[0]) if token["extra"] else token[0]
