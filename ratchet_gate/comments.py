"""A comment in Python or a manifest, with the lines that it speaks of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Comment:
    text: str
    line: int
    covers: range
