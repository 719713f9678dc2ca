"""Scan valid TOML for what its parsers do not keep: the line of each key, and the comments."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import tomli

from ratchet_gate.comments import Comment
from ratchet_gate.manifests.line_comments import attach_comments

Key = tuple[str | int, ...]  # the names and array indexes that lead to a value

_TOKEN = re.compile(
    r"""\# .*                                     # a comment
      | "{3} (?: \\[\s\S] | [^\\] )*? "{3,5}      # a multi-line string
      | " (?: \\. | [^"\\] )* "                   # a string
      | '{3} [\s\S]*? '{3,5}                      # a multi-line literal string
      | ' [^']* '                                 # a literal string
      | [\w+:-]+                                  # a bare key, or a piece of any other value
      | [][{}=,\n]""",
    re.VERBOSE,
)
_CLOSING_BRACKET = {"[": "]", "{": "}"}


class _Token(NamedTuple):
    line: int
    text: str


class _Span(NamedTuple):
    """A table's header or a value, with its first and last line."""

    key: Key
    first: int
    last: int


def scan(text: str) -> tuple[dict[Key, int], list[Comment]]:
    """The first line of each table, key and array element, and the comments."""
    code: deque[_Token] = deque()
    comment_on = {}
    for token in _tokens(text):
        if token.text.startswith("#"):
            comment_on[token.line] = token.text
        else:
            code.append(token)
    code_lines = [token.line for token in code if token.text != "\n"]
    comments = attach_comments(comment_on, code_lines)

    spans = list(_read_document(code))
    return _first_lines(spans), _widened(comments, spans)


def _first_lines(spans: list[_Span]) -> dict[Key, int]:
    """A table that has no header starts where its first key does."""
    line_of: dict[Key, int] = {}
    for span in spans:
        for depth in range(1, len(span.key) + 1):
            key = span.key[:depth]
            if key not in line_of or span.first < line_of[key]:
                line_of[key] = span.first
    return line_of


def _widened(comments: list[Comment], spans: list[_Span]) -> list[Comment]:
    """A comment at either end of a wrapped value covers all of it, as it would on one line."""
    starting_on: dict[int, range] = {}
    ending_on: dict[int, range] = {}
    for span in spans:  # the innermost come first
        if span.last > span.first:
            lines = range(span.first, span.last + 1)
            starting_on.setdefault(span.first, lines)
            ending_on.setdefault(span.last, lines)
    widened = []
    for comment in comments:
        last_covered = comment.covers.stop - 1
        wrapped = ending_on.get(comment.line) or starting_on.get(last_covered)
        widened.append(comment._replace(covers=wrapped or comment.covers))
    return widened


def _tokens(text: str) -> Iterator[_Token]:
    line = 1
    for token in _TOKEN.findall(text + "\n"):
        yield _Token(line, token)
        line += token.count("\n")


def _read_document(tokens: deque[_Token]) -> Iterator[_Span]:
    """Like each `_read_` function, this removes from `tokens` what it has read."""
    table: Key = ()
    while tokens:
        token = tokens[0]
        if token.text == "\n":
            tokens.popleft()
        elif token.text == "[":
            table = _read_key(tokens, until="\n")
            yield _Span(table, token.line, token.line)
        else:
            key = table + _read_key(tokens, until="=")
            yield from _read_value(tokens, key, ends=("\n",))


def _read_key(tokens: deque[_Token], until: str) -> Key:
    names: list[str] = []
    while True:
        token = tokens.popleft()
        if token.text == until:
            return tuple(names)
        if token.text not in ("[", "]"):
            parsed = tomli.loads(f"{token.text} = 0")  # this unquotes and unescapes the name
            names.extend(parsed.keys())


def _read_value(tokens: deque[_Token], key: Key, ends: tuple[str, ...]) -> Iterator[_Span]:
    """The spans of all that a value holds, and then its own."""
    first = tokens.popleft()
    last = first
    if first.text in _CLOSING_BRACKET:
        closing = _CLOSING_BRACKET[first.text]
        is_array = first.text == "["
        index = 0
        while tokens[0].text != closing:
            if tokens[0].text in (",", "\n"):
                tokens.popleft()
                continue
            inner_key = (index,) if is_array else _read_key(tokens, until="=")
            yield from _read_value(tokens, key + inner_key, ends=(",", "\n", closing))
            index += 1
        last = tokens.popleft()
    yield _Span(key, first.line, last.line)
    while tokens[0].text not in ends:  # the rest of a number or date
        tokens.popleft()
