"""Find the `# /// script` block of a Python file (PEP 723)."""

import re

from ratchet_gate.python.text.lexer import mask
from ratchet_gate.text import decode

_OPENING = "# /// script"
_BLOCK = re.compile(rf"^{_OPENING}[ \t]*\n((?:(?:#| *|# .*)\n)*?)# ///[ \t]*$", re.MULTILINE)


def may_have_one(data: bytes) -> bool:
    return _OPENING.encode() in data or (b"\0" in data and _OPENING in decode(data))


def lines_of(text: str) -> range:
    """The numbers of the lines between its fences. A block that is unclosed or in a string is none."""
    for block in _BLOCK.finditer(text):
        if mask(text[: block.end()])[0][block.start()] != '"':
            first = text.count("\n", 0, block.start(1)) + 1
            return range(first, first + block[1].count("\n"))
    return range(1, 1)
