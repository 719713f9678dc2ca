"""TOML values together with their line numbers and comments, which TOML parsers do not keep."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import tomli

from ratchet_gate.comments import Comment
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import line_comments

Key = tuple[str | int, ...]
_Tokens = deque[tuple[int, str]]

_TOKEN = re.compile(
    r'''\#.*|"""(?:\\[\s\S]|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"|'''
    + r"""'''[\s\S]*?'{3,5}|'[^']*'|[\w+:-]+|[][{}=,\n]"""
)


@dataclass(frozen=True)
class Document:
    text: str
    data: dict[str, Any]
    line_of: dict[Key, int]  # of each table, key and array element
    comments: list[Comment]

    def select(self, *patterns: str) -> list[tuple[Key, Any]]:
        """The values at dotted paths, in which `*` stands for every key of a table."""
        selected = []
        for pattern in patterns:
            found: list[tuple[Key, Any]] = [((), self.data)]
            for name in pattern.split("."):
                tables = [(key, self.require(key, value, dict)) for key, value in found]
                found = [
                    ((*key, own), table[own])
                    for key, table in tables
                    for own in table
                    if name in ("*", own)
                ]
            selected += found
        return selected

    def string(self, *patterns: str) -> str:
        """The first of these values that is there, else an empty string."""
        return next((self.require(key, value, str) for key, value in self.select(*patterns)), "")

    def require(self, key: Key, value: Any, kind: type) -> Any:
        if not isinstance(value, kind):
            wanted = {"dict": "a table", "list": "an array", "str": "a string"}[kind.__name__]
            raise UnreadableError(
                f"line {self.line(key)}: `{'.'.join(map(str, key))}` must be {wanted}"
            )
        return value

    def line(self, key: Key) -> int:
        return next(
            (self.line_of[key[:n]] for n in range(len(key), 0, -1) if key[:n] in self.line_of), 1
        )


def values(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise UnreadableError(f"is not valid TOML: {error}") from None


def parse(text: str) -> Document:
    parsed = values(text)  # so the scan below sees only valid TOML
    tokens = list(_numbered_tokens(text))
    code = [(line, token) for line, token in tokens if not token.startswith("#")]
    line_of: dict[Key, int] = {}
    spans = []
    for key, first, last in _keys(deque(code)):
        spans += [range(first, last + 1)] if last > first else []
        for depth in range(1, len(key) + 1):
            line_of[key[:depth]] = min(line_of.get(key[:depth], first), first)
    remarks = ((line, token) for line, token in tokens if token.startswith("#"))
    comments = line_comments(remarks, (line for line, token in code if token != "\n"))
    return Document(text, parsed, line_of, [_widened(comment, spans) for comment in comments])


def _widened(comment: Comment, spans: list[range]) -> Comment:
    """A comment at either end of a wrapped value covers all of it, as it did before the value was wrapped."""
    wrapped = next(
        (span for span in spans if comment.covers.stop - 1 == span[0] or comment.line == span[-1]),
        None,
    )
    return replace(comment, covers=wrapped) if wrapped else comment


def _numbered_tokens(text: str) -> Iterator[tuple[int, str]]:
    line = 1
    for token in _TOKEN.findall(text + "\n"):
        yield line, token
        line += token.count("\n")


def _keys(tokens: _Tokens) -> Iterator[tuple[Key, int, int]]:
    """Each table and value, with its first and last line."""
    table: Key = ()
    while tokens:
        line, token = tokens[0]
        if token == "\n":
            tokens.popleft()
        elif token == "[":
            table = _dotted_key(tokens, until="\n")
            yield table, line, line
        else:
            yield from _value(tokens, (*table, *_dotted_key(tokens, until="=")), ends="\n")


def _dotted_key(tokens: _Tokens, until: str) -> Key:
    names = []
    while (token := tokens.popleft()[1]) != until:
        if token not in "[]":
            names.append(next(iter(tomli.loads(f"{token} = 0"))))  # unquoted and unescaped
    return tuple(names)


def _value(tokens: _Tokens, key: Key, ends: str) -> Iterator[tuple[Key, int, int]]:
    line, opening = tokens.popleft()
    if closing := {"[": "]", "{": "}"}.get(opening):
        index = 0
        while (token := tokens[0][1]) != closing:
            if token in ",\n":
                tokens.popleft()
            else:
                inner = (index,) if opening == "[" else _dotted_key(tokens, until="=")
                yield from _value(tokens, (*key, *inner), ends=",\n" + closing)
                index += 1
    yield key, line, tokens.popleft()[0] if closing else line
    while tokens[0][1] not in ends:  # the rest of a number or date
        tokens.popleft()
