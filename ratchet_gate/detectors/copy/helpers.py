"""A helper, fixture or fake class that the tests already have."""

from collections.abc import Sequence

from ratchet_gate import paths
from ratchet_gate.detectors.copy.among_tests import hit_on, is_copy_of, shared_home, with_its_body
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.model import Statement, memoized
from ratchet_gate.python.model.shape import body_shape, content_key
from ratchet_gate.python.model.steps import steps_of
from ratchet_gate.suite import collection, marks

# In tokens.
_SMALLEST_HELPER = 12  # if it stands three times
_SHORT_HELPER = 16  # if it has its original's name too
_LARGE_HELPER = 30


def find(helper: Statement, facts: Facts) -> Hit | None:
    """What stands in a pasted helper or fake is no finding of its own."""
    lineage = facts.lineage
    is_new = lineage.novelty(helper) is Novelty.ADDED and lineage.is_touched(helper.outermost)
    if not is_new and not facts.wants_old:
        return None
    pasted = [each for each in (helper, *helper.ancestors()) if originals_of(each, facts)]
    if not pasted or helper is not _largest_in(pasted[-1]):
        return None
    whole = pasted[-1]
    twins = originals_of(whole, facts)
    message = f"`{whole.name}` is a copy of `{twins[0].symbol}`."
    hit = hit_on(helper, twins, message, _advice(whole, twins, facts))
    return hit._replace(at=whole, symbol=whole.symbol)


@memoized
def originals_of(definition: Statement, facts: Facts) -> list[Statement]:
    """Of a helper or a fake class, if it is worth sharing."""
    functions = _functions_of(definition)
    if not functions or any(collection.is_test(each, facts) for each in functions):
        return []
    size = sum(body_shape(each).size for each in functions)
    steps = sum(len(steps_of(each)) for each in functions)
    if size < _SMALLEST_HELPER or steps < _fewest_steps(definition):
        return []
    largest = _largest_in(definition)
    twins = [each for each in with_its_body(largest, facts) if is_copy_of(largest, each, facts)]
    if definition.kind == "class":
        twins = [each.owner for each in twins if each.owner and _holds_all(each.owner, definition)]
    shares_name = any(each.name == definition.name for each in twins)
    is_large = size >= (_SHORT_HELPER if shares_name else _LARGE_HELPER)
    return twins if is_large or len(twins) > 1 else []


def _fewest_steps(definition: Statement) -> int:
    if definition.outermost is not definition:
        return 3  # a shorter one is its test's input, and reads best there
    return 2 if definition.owner else 0  # sharing a method takes a base class


def _functions_of(definition: Statement) -> list[Statement]:
    if definition.kind == "class":
        return [each for each in definition.members.values() if each.kind == "def"]
    return [definition] if definition.kind == "def" else []


def _largest_in(definition: Statement) -> Statement:
    """The function by which it is searched for."""
    return max(_functions_of(definition), key=lambda each: body_shape(each).size)


def _holds_all(other: Statement, fake: Statement) -> bool:
    def contents(definition: Statement) -> set[tuple[str, str]]:
        lines = [each for each in definition.body if not each.is_docstring]
        return {(each.name, content_key(each)) for each in lines}

    return contents(fake) <= contents(other)


def _advice(helper: Statement, twins: Sequence[Statement], facts: Facts) -> str:
    original = twins[0]
    is_at_hand = original.module is helper.module
    if paths.name(original.path) == "conftest.py":
        is_below = paths.is_within(helper.path, paths.parent(original.path))
        is_at_hand |= is_below and "fixture" in marks.decorators_of(original, facts)
    if is_at_hand and not original.enclosing:
        return f"Delete it, and use `{original.name}`."
    return f"Keep one of them, {shared_home([helper, *twins])}, and delete the others."
