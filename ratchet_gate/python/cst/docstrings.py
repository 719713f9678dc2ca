"""What a docstring says that waives a finding."""

import re
from collections.abc import Iterable

from ratchet_gate.python.cst.definitions import docstring_of
from ratchet_gate.python.text.lexer import whole_word
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import Excuse

_END_OF_SENTENCE = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
_DENIAL = re.compile(r"(\b(not|no|never|nor)|n['\u2019]t)( [\w-]+){0,2} \Z", re.IGNORECASE)
_DUPLICATE_OF = re.compile(r"\bduplicated? (of|from)\b", re.IGNORECASE)


def excuse_in(definition: Statement, phrase: re.Pattern[str]) -> Excuse | None:
    """The first sentence of its docstring that holds the phrase, and does not deny it."""
    for wrapped in _END_OF_SENTENCE.split(docstring_of(definition)):
        sentence = " ".join(wrapped.split())
        found = phrase.search(sentence)
        if found and not _DENIAL.search(sentence[: found.start()]):
            return Excuse("docstring", sentence)
    return None


@memoized
def as_duplicate(function: Statement) -> Excuse | None:
    if function.keyword != "def" or "duplicate" not in function.text.lower():
        return None
    return excuse_in(function, _DUPLICATE_OF)


def as_duplicate_of(function: Statement, twins: Iterable[Statement]) -> Excuse | None:
    """Only a docstring that names one of the twins counts."""
    excuse = as_duplicate(function)
    if not excuse:
        return None
    docstring = docstring_of(function)
    is_named = any(re.search(whole_word(twin.name), docstring) for twin in twins)
    return excuse if is_named else None
