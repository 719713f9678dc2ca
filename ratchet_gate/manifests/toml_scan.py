"""Scan valid TOML for what its parsers do not keep: where each value stands, and the comments."""

import re
from collections import Counter, deque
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
    start: int
    line: int
    text: str


class Span(NamedTuple):
    """A value, or the bracket that opens a header: its offsets, and its first and last line."""

    key: Key
    start: int
    end: int
    first: int
    last: int
    is_header: bool = False


def scan(text: str) -> tuple[list[Span], list[Comment]]:
    """The span of a value comes after those of all that it holds."""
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
    return spans, _widened(comments, spans)


def _widened(comments: list[Comment], spans: list[Span]) -> list[Comment]:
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
    for token in _TOKEN.finditer(text + "\n"):
        yield _Token(token.start(), line, token[0])
        line += token[0].count("\n")


def _read_document(tokens: deque[_Token]) -> Iterator[Span]:
    """Like each `_read_` function, this removes from `tokens` what it has read."""
    table: Key = ()
    lengths: Counter[Key] = Counter()  # of each array of tables, so far
    while tokens:
        token = tokens[0]
        if token.text == "\n":
            tokens.popleft()
        elif token.text == "[":
            table = _read_header(tokens, lengths)
            yield Span(table, token.start, token.start + 1, token.line, token.line, is_header=True)
        else:
            key = table + _read_key(tokens, until="=")
            yield from _read_value(tokens, key, ends=("\n",))


def _read_header(tokens: deque[_Token], lengths: Counter[Key]) -> Key:
    """In a header, the name of an array of tables stands for its last item."""
    adds_item = tokens[1].text == "["
    key: Key = ()
    for name in _read_key(tokens, until="\n"):
        if key in lengths:
            key = (*key, lengths[key] - 1)
        key = (*key, name)
    if not adds_item:
        return key
    lengths[key] += 1
    return (*key, lengths[key] - 1)


def _read_key(tokens: deque[_Token], until: str) -> Key:
    names: list[str] = []
    while True:
        token = tokens.popleft()
        if token.text == until:
            return tuple(names)
        if token.text.startswith(("'", '"')):
            names.extend(tomli.loads(f"{token.text} = 0"))  # this unquotes and unescapes the name
        elif token.text not in ("[", "]"):
            names.append(token.text)


def _read_value(tokens: deque[_Token], key: Key, ends: tuple[str, ...]) -> Iterator[Span]:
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
    while tokens[0].text not in ends:  # the rest of a number or date
        last = tokens.popleft()
    yield Span(key, first.start, last.start + len(last.text), first.line, last.line)
