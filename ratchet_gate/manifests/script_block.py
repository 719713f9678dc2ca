"""The `# /// script` block of a Python file (PEP 723). Any script may hold one."""

import re

from ratchet_gate.text import decode

_OPENING = "# /// script"
# The opening fence, then comments or blank lines, then the closing fence `# ///` if there is one.
_BLOCK = rf"""(?mx) ^{re.escape(_OPENING)} [ \t]* \n
    (?P<content> (?: (?!\#[ ]///[ \t]*$) (?: \# | [ ]* | \#[ ].* ) \n )* )
    (?P<closing> \#[ ]/// [ \t]* $ )?"""


def may_have_one(data: bytes) -> bool:
    if _OPENING.encode() in data:
        return True
    may_be_utf16 = b"\0" in data
    return may_be_utf16 and _OPENING in decode(data)


def lines_of(text: str) -> range:
    """The numbers of the lines between its fences. An unclosed block or one in a string is none."""
    blocks = [block for block in re.finditer(_BLOCK, text) if block["closing"]]
    if not blocks:
        return range(1, 1)
    from ratchet_gate.python.text.lexer import mask

    masked, _ = mask(text[: blocks[-1].end()])
    for block in blocks:
        is_in_string = masked[block.start()] == '"'
        if not is_in_string:
            first = text.count("\n", 0, block.start("content")) + 1
            return range(first, first + block["content"].count("\n"))
    return range(1, 1)
