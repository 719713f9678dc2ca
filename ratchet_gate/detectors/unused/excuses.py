"""What docstrings and comments say of a definition that waives its findings."""

import re

from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.python.cst.docstrings import excuse_in
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import whole_word
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.prose import comment_in
from ratchet_gate.python.text.search import folded
from ratchet_gate.python.text.statement import Position
from ratchet_gate.result import Excuse

_STANDS_IN = re.compile(r"drop-in|stand-in|duck.?typ|mimic|imitat|emulat|quacks", re.IGNORECASE)
_DEPRECATED = re.compile(r"(?i)deprecat|obsolete|RemovedIn\w+Warning")


@memoized
def excuse_for(subject: Subject, facts: Facts) -> Excuse | None:
    return _as_stand_in(subject) or _as_deprecated(subject) or _as_documented(subject, facts)


def _as_stand_in(member: Subject) -> Excuse | None:
    """A class that stands in for another needs all of that one's members."""
    owner = member.owner
    if not owner or not owner.body or not _STANDS_IN.search(owner.body[0].line_text):
        return None
    return excuse_in(owner, _STANDS_IN)


def _as_deprecated(subject: Subject) -> Excuse | None:
    line = subject.line
    if subject.is_private or not line.keyword or not _DEPRECATED.search(line.text):
        return None
    return excuse_in(line, _DEPRECATED) or comment_in(line, line.end, _DEPRECATED.pattern)


def _as_documented(subject: Subject, facts: Facts) -> Excuse | None:
    """By its full name, which is how a user is told to import it."""
    if subject.is_private or subject.owner:
        return None
    full_name = f"{facts.codebase.locations.dotted_name(subject.line.path)}.{subject.name}"
    last_two = ".".join(full_name.split(".")[-2:])
    for line in map(facts.codebase.statement_at, _docstrings_with(facts.codebase, last_two)):
        if re.search(whole_word(full_name), line.line_text):
            return Excuse("docstring", f"{line.path}:{line.line} names it as {full_name}")
    return None


@memoized_by_word
def _docstrings_with(codebase: Codebase, dotted: str) -> list[Position]:
    names = dotted.split(".")
    found = []
    for path in codebase.files_that_may_hold(names):
        if folded(dotted) in codebase.searchable[path] and codebase.is_source(path):
            lines = codebase.module(path).mentioning(names[-1])
            found += [line.position for line in lines if line.is_docstring]
    return found
