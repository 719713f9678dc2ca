"""The old definitions whose last use a change may have removed."""

import re
from collections.abc import Iterable, Iterator

from ratchet_gate.detectors.unused import liveness
from ratchet_gate.detectors.unused.subjects import Subject, subject_on
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.statement import Statement

_WORD = re.compile(f"{NAME_CHARACTER}+")


def affected(facts: Facts) -> list[Statement]:
    """What an orphan used may have become an orphan too."""
    words = _lost_words(facts)
    asked = set(words)
    units: dict[Statement, None] = {}
    for word in words:
        for subject in _subjects_named(word, facts):
            if liveness.is_used(subject, facts):
                continue
            units[subject.line.unit] = None
            for line in subject.line.module.units:
                if line.parent is None and subject_on(line):  # its first stands for the module
                    units[line] = None
                    break
            its_words = _words_in([subject.line]) - asked
            asked |= its_words
            words += sorted(its_words)
    return list(units)


def _lost_words(facts: Facts) -> list[str]:
    """Those that a unit had before the change and has no more."""
    successors = {old: new for new, old in facts.lineage.predecessors.items()}
    lost: set[str] = set()
    for old in facts.lineage.old_touched:
        kept = [successors[old]] if old in successors else []
        lost |= _words_in([old]) - _words_in(kept)
    return sorted(lost)


def _words_in(statements: Iterable[Statement]) -> set[str]:
    """The mask would hide the fields of f-strings, and names that are looked up."""
    words: set[str] = set()
    for statement in statements:
        for line in [statement, *statement.descendants()] if statement.name else [statement]:
            if not line.is_docstring:
                words.update(_WORD.findall(line.line_text))
    return words


def _subjects_named(word: str, facts: Facts) -> Iterator[Subject]:
    name = re.escape(word)
    definition = re.compile(rf"(def |class |self\.|\n|\n    |\n\t|\A){name}\s*[(\[:=]".encode())
    for path in facts.codebase.sources_mentioning(word):
        if not definition.search(facts.codebase.searchable[path]):
            continue
        for line in facts.codebase.module(path).mentioning(word):
            if _may_define(line, word) and facts.codebase.can_parse(line, whole=False):
                subject = subject_on(line)
                if subject and subject.name == word:
                    yield subject


def _may_define(line: Statement, word: str) -> bool:
    return word in (line.name, line.first_word) or line.code.startswith(f"self.{word}")
