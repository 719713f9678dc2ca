"""What docstrings and comments say of a definition that waives its findings."""

import re

from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.exposure.exports import DEPRECATED
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import memoized, memoized_by_word, nodes
from ratchet_gate.python.model.justifications import comment_in, justification_in
from ratchet_gate.python.text.lexer import whole_word
from ratchet_gate.python.text.search import folded
from ratchet_gate.result import Justification

_STANDS_IN = re.compile(r"drop-in|stand-in|duck.?typ|mimic|imitat|emulat|quacks", re.IGNORECASE)


@memoized
def justification_for(subject: Subject, facts: Facts) -> Justification | None:
    return _as_stand_in(subject) or _as_deprecated(subject) or _as_documented(subject, facts)


def _as_stand_in(member: Subject) -> Justification | None:
    """A class that stands in for another needs all of that one's members."""
    return justification_in(member.owner, _STANDS_IN) if member.owner else None


def _as_deprecated(subject: Subject) -> Justification | None:
    line = subject.line
    if subject.is_private or not line.name or not DEPRECATED.search(line.text):
        return None
    return justification_in(line, DEPRECATED) or comment_in(line, line.end, DEPRECATED.pattern)


def _as_documented(subject: Subject, facts: Facts) -> Justification | None:
    """By its full name, which is how a user is told to import it."""
    if subject.is_private or subject.owner:
        return None
    full_name = f"{facts.codebase.locations.dotted_name(subject.line.path)}.{subject.name}"
    for place, text in _docstrings_with(facts.codebase, ".".join(full_name.split(".")[-2:])):
        if re.search(whole_word(full_name), text):
            return Justification("docstring", f"{place} names it as {full_name}")
    return None


@memoized_by_word
def _docstrings_with(codebase: Codebase, dotted: str) -> list[tuple[str, str]]:
    names = dotted.split(".")
    found = []
    for path in codebase.files_that_may_hold(names):
        if folded(dotted) in codebase.searchable[path] and codebase.is_source(path):
            for line in codebase.module(path).near(names[-1]):
                if line.is_docstring:
                    text = nodes.text_around_fields(line.node.value, "")
                    found.append((f"{path}:{line.line}", text))
    return found
