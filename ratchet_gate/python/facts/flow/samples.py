"""Whether some claims decide another: it is tried on a value of each sort that they tell apart."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ratchet_gate.python.facts.flow.claims import UNKNOWN, Claim

_OPERATORS: dict[str, Callable[[Any, Any], object]] = {
    "is": operator.is_,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "in": lambda value, container: value in container,
}
_CONTAINERS = (list, tuple, set)
_LARGEST = 2**40  # past this, floats cannot tell a number from its neighbours


class _False:
    def __bool__(self) -> bool:
        return False


def outcome_given(asked: Claim, known: Sequence[Claim]) -> bool | None:
    """Whether what is asked holds, if what is known of its subject decides that."""
    for claim in known:
        if claim.question == asked.question:
            return asked.holds == claim.holds
    known = list(filter(_can_be_tried, known))
    if not known or not _can_be_tried(asked):
        return None
    outcomes = set()
    for value in _samples([asked, *known]):
        with suppress(TypeError):  # then the program would not have got here, or past here
            if all(_is_met(claim, value) for claim in known):
                outcomes.add(_is_met(asked, value))
    return outcomes.pop() if len(outcomes) == 1 else None


def _can_be_tried(claim: Claim) -> bool:
    literal = claim.literal
    if claim.relation == "true" or claim.other == claim.subject:
        return True
    if claim.relation == "is":
        return literal is None or isinstance(literal, bool)
    if claim.relation == "in":
        return isinstance(literal, _CONTAINERS) and not claim.is_of_length
    if claim.relation == "==" and not claim.is_of_length:
        return literal is not UNKNOWN
    return isinstance(literal, int | float) and abs(literal) < _LARGEST


def _is_met(claim: Claim, value: Any) -> bool:
    if claim.relation == "true":
        return bool(value) == claim.holds
    own = len(value) if claim.is_of_length else value
    other = value if claim.other == claim.subject else claim.literal
    return bool(_OPERATORS[claim.relation](own, other)) == claim.holds


def _samples(claims: Sequence[Claim]) -> Iterator[object]:
    yield from (None, True, False, math.nan, object(), _False())
    yield from (range(0), range(1), range(_LARGEST))
    literals = [0]
    for claim in claims:
        literals += claim.literal if claim.relation == "in" else [claim.literal]
    for literal in literals:
        yield literal
        if isinstance(literal, int | float) and abs(literal) < _LARGEST:
            yield math.nextafter(literal, -math.inf)
            yield math.nextafter(literal, math.inf)
            yield from (range(int(literal) + step) for step in (-1, 0, 1))  # for their lengths
