"""Refuse code that would overflow LibCST's stack, which kills the process.

Python's own parser cannot be left to do it: it stops at the first syntax that is newer than itself.
"""

import re
from collections import Counter

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.text.lexer import mask

_MAX_CHAIN = 1000
_MAX_BRACKETS = 200  # as in Python
_BRANCH = re.compile(r"^([ \t]*)(el)?if\b", re.MULTILINE)
_LONG_STRING = re.compile(f'(?<!")"{{{_MAX_CHAIN},}}')
_TEMPLATE = re.compile("r?[ft]", re.IGNORECASE)
_FIELD = re.compile("(?<!{){[^{}]+")
_LINK = re.compile(r"""\*\*|"+|[][(){},;\n+*/%@&|^~<>.-]|\b(?:and|or|not|if|for|lambda|await)\b""")


def require_shallow(text: str) -> None:
    if len(text) <= _MAX_CHAIN:
        return
    code, _ = mask(text)
    for string in _LONG_STRING.finditer(code):
        if _TEMPLATE.match(text, string.start()):  # the mask hides its fields
            _require(
                all(
                    len(_LINK.findall(field)) <= _MAX_CHAIN
                    for field in _FIELD.findall(text, *string.span())
                )
            )
    branches: Counter[str] = Counter()
    for indent, is_elif in _BRANCH.findall(code):
        branches[indent] = branches[indent] + 1 if is_elif else 0
        _require(branches[indent] <= _MAX_CHAIN)
    chain, outer = 0, list[int]()  # the links so far, and what they were at each open bracket
    for link in _LINK.findall(code):
        if link in "([{":
            outer.append(chain := chain + 1)
        elif link in ")]}":
            chain = outer.pop() if outer else 0
        elif link not in ",;\n":
            chain += 1
        elif link == "," or not outer:
            chain = outer[-1] if outer else 0
        _require(chain <= _MAX_CHAIN and len(outer) <= _MAX_BRACKETS)


def _require(is_shallow: bool) -> None:
    if not is_shallow:
        raise UnreadableError(
            f"nested too deeply to parse (over {_MAX_CHAIN} links or {_MAX_BRACKETS} brackets)"
        )
