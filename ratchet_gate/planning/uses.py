"""Every use of a definition, for certain. A fix that missed one would break it."""

import re

from ratchet_gate.plan import DoubtError
from ratchet_gate.planning import hidden
from ratchet_gate.planning.steps import place
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.facts.resolver import Certainty
from ratchet_gate.python.facts.subjects import Subject, subject_on
from ratchet_gate.python.model import Role, Statement, Use, definitions

_FOR_OLD_USERS = re.compile(r"(?i)compat|deprecat|legacy")


def subject_of(definition: Statement) -> Subject:
    subject = subject_on(definition)
    if not subject:
        raise DoubtError(f"make sure that {definition.path} defines `{definition.name}` only once")
    return subject


def is_ours_to_remove(subject: Subject, facts: Facts) -> bool:
    """Whether no code that is out of sight can have come to rely on it."""
    if is_kept_for_others(subject.line):
        return False
    if subject.is_private:
        return True
    return not facts.is_audit and facts.lineage.novelty(subject.line) is Novelty.ADDED


def is_kept_for_others(definition: Statement) -> bool:
    """As a comment above it or on its first line says, or its docstring."""
    module = definition.module
    above = module.statements[definition.number - 1].header_end if definition.number else 0
    texts = module.comments_on(range(above, definition.header_end + 1))
    texts.append(definitions.docstring_of(definition))
    return any(map(_FOR_OLD_USERS.search, texts))


def may_have_outside_users(subject: Subject) -> DoubtError:
    return DoubtError(f"make sure that no code outside this repository uses `{subject.name}`")


def certain_uses(subject: Subject, facts: Facts) -> list[Use]:
    """Its imports too, its entries in `__all__`, and its uses in its own body."""
    hidden.require_no_hidden_use(subject, facts)
    found = []
    for use in facts.uses.of(subject, Certainty.REMOTE):
        if use.role is Role.QUOTED and subject.line.holds(use.line):
            continue
        is_bound_again = use.role is not Role.IMPORTED and not (use.is_read or use.is_string)
        if is_bound_again or facts.uses.certainty(use, subject) is not Certainty.SURE:
            raise DoubtError(f"find out whether {place(use.line)} means this `{use.name}`")
        found.append(use)
    return found


def is_exported(uses: list[Use]) -> bool:
    return any(use.role is Role.EXPORTED for use in uses)


def require_no_namesake(method: Statement, facts: Facts) -> None:
    assert method.owner
    for relative in facts.classes.family(method.owner):
        if set(facts.classes.declarations(relative, method.name)) - {method}:
            raise DoubtError(f"find out which calls need the `{method.name}` of `{relative.name}`")
