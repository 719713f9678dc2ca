"""A file cut at its `def` lines. A piece is far quicker to outline than the whole."""

import re
from collections.abc import Sequence
from functools import cached_property

from ratchet_gate.python.text import bodies, steps
from ratchet_gate.python.text.outline import Module
from ratchet_gate.text import decode

_DEF = re.compile(b"def ")


class Piece:
    """A function up to the next, with any other code between them."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def tokens(self) -> str:
        """The keys of all its steps, with a space on each side of every token."""
        return f" {' '.join(steps.tokens_in(self._outline.statements))} "

    @cached_property
    def sketches(self) -> set[str]:
        return {bodies.sketch(each) for each in self._outline.statements if each.keyword == "def"}

    @cached_property
    def _outline(self) -> Module:
        return Module("", decode(self.data))


def holding(in_order: Sequence[bytes], pieces: list[Piece]) -> list[Piece]:
    longest = max(in_order, key=len, default=b"")  # a quick way to rule out most
    return [each for each in pieces if longest in each.data and _holds(in_order, each.data)]


def _holds(in_order: Sequence[bytes], data: bytes) -> bool:
    position = 0
    for word in in_order:
        position = data.find(word, position)
        if position < 0:
            return False
        position += len(word)
    return True


def pieces_of(data: bytes) -> list[Piece]:
    """A `def` line inside a long string starts none."""
    pieces = []
    start = 0
    for word in _DEF.finditer(data):
        cut = data.rfind(b"\n", 0, word.start()) + 1
        if cut > start and _is_header(data[cut : word.start()]) and _is_balanced(data, start, cut):
            pieces.append(Piece(data[start:cut]))
            start = cut
    return [*pieces, Piece(data[start:])]


def is_surely_in_function(data: bytes, offset: int) -> bool:
    """Of the first word of a line: it is deeper than the last `def`, with no class between."""
    word = data.rfind(b"def ", 0, offset)
    if word < 0 or data.find(b"class", word, offset) >= 0:
        return False
    lead = data[data.rfind(b"\n", 0, word) + 1 : word]
    indent = offset - data.rfind(b"\n", 0, offset) - 1
    is_deeper = indent > len(lead) - len(lead.lstrip())
    return is_deeper and _is_header(lead) and _is_balanced(data, word, offset)


def _is_header(before_def: bytes) -> bool:
    return before_def.strip() in (b"", b"async")


def _is_balanced(data: bytes, start: int, end: int) -> bool:
    """Whether no long string opens or closes between two offsets."""
    return data.count(b'"""', start, end) % 2 == data.count(b"'''", start, end) % 2 == 0
