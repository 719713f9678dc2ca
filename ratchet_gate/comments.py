"""A comment in Python or a manifest, with the lines that it speaks of."""

from typing import NamedTuple


class Comment(NamedTuple):
    text: str
    line: int
    covers: range
