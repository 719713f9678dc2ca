"""Code without its comments, docstrings and line breaks, none of which may decide a finding."""

import re

from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import Excuse

_SPACE = re.compile(r"(?:\s|\\\n)+")
_NEEDLESS_SPACE = re.compile(r"(?<=[(\[{.]) | (?=[][(){}.,])")


@memoized
def without_prose(statement: Statement) -> str:
    """With its decorators and its block. Each logical line takes one line."""
    lines = [*statement.decorators, statement, *statement.descendants()]
    return "\n".join(_joined(line) for line in lines if not line.is_docstring)


def comment_in(first: Statement, end: int, phrase: str = "") -> Excuse | None:
    """The first comment from a statement to an offset in which a pattern is found."""
    for _, text in first.module.comments_between(first.text_start, end):
        if re.search(phrase, text):
            return Excuse("comment", text.lstrip("#").strip())
    return None


def _joined(line: Statement) -> str:
    pieces = []
    start = line.start
    for offset, comment in line.module.comments_between(line.start, line.line_end):
        pieces.append(line.module.text[start:offset])
        start = offset + len(comment)
    pieces.append(line.module.text[start : line.line_end])
    return _NEEDLESS_SPACE.sub("", _SPACE.sub(" ", "".join(pieces).strip()))
