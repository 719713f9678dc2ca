"""The flow of one function: what is known where a line is reached, and what that settles."""

import ast
from itertools import chain
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.flow import changes, claims
from ratchet_gate.python.facts.flow.claims import Claim
from ratchet_gate.python.facts.flow.exits import ends_in_exit
from ratchet_gate.python.facts.flow.known import Known, known_at, known_on_line, shown_by_kind
from ratchet_gate.python.facts.flow.samples import outcome_given
from ratchet_gate.python.model import Statement

__all__ = ["Known", "Settled", "ends_in_exit", "is_not_none", "settled"]

_MOST_TOGETHER = 5  # of the nearest claims on one subject


class Settled(NamedTuple):
    outcome: bool
    by: Known  # the farthest, if it takes several
    is_repeat: bool  # whether one earlier test has asked much the same


def settled(test: ast.expr, line: Statement, facts: Facts) -> Settled | None:
    """How a test on a line must come out, if what is known of its subject still decides it."""
    return _settled_at(test, test, line, facts)


def _settled_at(place: ast.expr, test: ast.expr, line: Statement, facts: Facts) -> Settled | None:
    asked = claims.claim_of(test, True)
    if not asked:
        return None
    known = chain(known_on_line(place, line), known_at(line, facts))
    earlier = [each for each in known if each.claim.subject == asked.subject]
    for each in earlier:
        outcome = outcome_given(asked, [each.claim])
        if outcome is not None and _still_holds(each, test, line, facts):
            return Settled(outcome, each, not each.deed and _ask_alike(asked, each.claim))
    lasting = list(shown_by_kind(asked, test, line, facts))
    nearest = earlier[:_MOST_TOGETHER]
    if outcome_given(asked, [each.claim for each in lasting + nearest]) is None:
        return None
    if not changes.is_repeatable(test, line, facts):
        return None
    so_far = []
    for each in chain(lasting, (each for each in nearest if _still_holds(each, test, line, facts))):
        so_far.append(each.claim)
        if (outcome := outcome_given(asked, so_far)) is not None:
            return Settled(outcome, each, is_repeat=False)
    return None


def is_not_none(value: ast.expr, line: Statement, facts: Facts) -> bool:
    """Whether an earlier line shows that, or a test on the way to it on its own."""
    found = _settled_at(value, ast.Compare(value, [ast.IsNot()], [ast.Constant(None)]), line, facts)
    return bool(found and found.outcome)


def _still_holds(earlier: Known, test: ast.expr, line: Statement, facts: Facts) -> bool:
    """What is not None stays so, though it may cease to be true."""
    asked = claims.claim_of(test, True)
    lasting = test if asked and asked.relation == "is" else earlier.test
    may_grow = outcome_given(Claim(earlier.claim.subject, "true", True), [earlier.claim])
    may_grow = may_grow and earlier.claim.relation in ("true", ">", ">=")
    if changes.may_change(lasting, earlier, line, facts, may_grow=bool(may_grow)):
        return False
    return changes.is_repeatable(earlier.test, earlier.line, facts, earlier.claim.holds)


def _ask_alike(one: Claim, other: Claim) -> bool:
    """The same, or both whether it is None, empty or true."""
    return one.question == other.question or all(
        each.relation == "true" or not each.literal or (each.is_of_length and each.literal == 1)
        for each in (one, other)
    )
