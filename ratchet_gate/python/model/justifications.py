"""What a docstring or a comment says that waives a finding."""

import re
from collections.abc import Iterable

from ratchet_gate.python.model.definitions import docstring_of
from ratchet_gate.python.model.memo import memoized
from ratchet_gate.python.model.module import Module
from ratchet_gate.python.model.statement import Statement
from ratchet_gate.python.text.lexer import whole_word
from ratchet_gate.result import Justification

_END_OF_SENTENCE = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
_DENIAL = re.compile(r"(\b(not|no|never|nor)|n['\u2019]t)( [\w-]+){0,2} \Z", re.IGNORECASE)
_DUPLICATE_OF = re.compile(r"\bduplicated? (of|from)\b", re.IGNORECASE)
_VENDORED = r"(?i)^#\s*vendored( \w+)? from\b"


def justification_in(definition: Statement, phrase: re.Pattern[str]) -> Justification | None:
    """The first sentence of its docstring that holds the phrase, and does not deny it."""
    for wrapped in _END_OF_SENTENCE.split(docstring_of(definition)):
        sentence = " ".join(wrapped.split())
        found = phrase.search(sentence)
        if found and not _DENIAL.search(sentence[: found.start()]):
            return Justification("docstring", sentence)
    return None


def comment_in(first: Statement, last_row: int, phrase: str = "") -> Justification | None:
    """The first comment from a statement to a row in which a pattern is found."""
    return _comment_on(first.module, range(first.first_row, last_row + 1), phrase)


def _comment_on(module: Module, rows: range, phrase: str) -> Justification | None:
    for text in module.comments_on(rows):
        if re.search(phrase, text):
            return Justification("comment", text.lstrip("#").strip())
    return None


@memoized
def as_duplicate(function: Statement) -> Justification | None:
    return justification_in(function, _DUPLICATE_OF) if function.kind == "def" else None


def as_duplicate_of(function: Statement, twins: Iterable[Statement]) -> Justification | None:
    """Only a docstring that names one of the twins counts."""
    justification = as_duplicate(function)
    if not justification:
        return None
    docstring = docstring_of(function)
    is_named = any(re.search(whole_word(twin.name), docstring) for twin in twins)
    return justification if is_named else None


@memoized
def as_vendored(module: Module) -> Justification | None:
    """A file that says so above its code is kept as its authors wrote it."""
    return _comment_on(module, range(1, module.statements[0].first_row), _VENDORED)
