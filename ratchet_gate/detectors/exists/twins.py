"""`exists`, by body: which functions are equal, and which of those are worth sharing."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Sequence

from ratchet_gate.python.facts.codebase import normalised
from ratchet_gate.python.facts.equivalence import does_the_same, rough_meaning
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, definitions, memoized, nodes
from ratchet_gate.python.model.shape import body_shape, plain_shape, same, signature_key
from ratchet_gate.python.model.steps import steps_of
from ratchet_gate.result import MOST_RELATED

# Sizes in tokens. Below them, equal bodies are mostly the one obvious way to say something.
_SMALL = 9
_FUNCTION = 14
_ONE_STATEMENT = 25
_METHOD = 30
_MIRRORED = 60  # a method that is tied to its class; siblings mirror shorter ones on purpose


def is_candidate(unit: Statement) -> bool:
    if unit.kind != "def" or unit.is_dunder or not unit.is_unconditional:
        return False
    if unit.owner and len(unit.descendants()) < 2:
        return False
    smallest = _METHOD if unit.owner else _SMALL
    is_plainly_larger = sum(len(step.key) for step in steps_of(unit)) >= smallest
    return is_plainly_larger or plain_shape(unit.body).size + unit.is_async >= smallest


def among(alike: Sequence[Statement], function: Statement, facts: Facts) -> list[Statement]:
    """The first few of those that a function could be replaced by, or could replace."""
    twins: list[Statement] = []
    if len(alike) == 1 or not _is_worth_sharing(function, facts):
        return twins
    if len(alike) > MOST_RELATED:  # or each would be compared with all that differ from it
        alike = _by_meaning(alike[0], alike, facts)[rough_meaning(function, facts)]
    for other in alike:
        is_redefinition = other.module is function.module and other.symbol == function.symbol
        if is_redefinition or not is_candidate(other):
            continue
        if not does_the_same(function, other, facts):
            continue
        if _is_worth_sharing(other, facts) and not _are_for_other_types(function, other):
            twins.append(other)
        if len(twins) == MOST_RELATED:
            break
    return twins


@memoized
def _by_meaning(
    _first: Statement, alike: Sequence[Statement], facts: Facts
) -> dict[Hashable, list[Statement]]:
    groups = defaultdict(list)
    for function in alike:
        groups[rough_meaning(function, facts)].append(function)
    return groups


def repeated_parent_method(
    method: Statement, alike: Sequence[Statement], facts: Facts
) -> Statement | None:
    if not method.owner or len(alike) == 1:
        return None
    # Only the first base is sure to be next in line: another may sit behind a different version.
    bases = facts.classes.bases(method.owner)
    if not bases or not isinstance(bases[0], Statement):
        return None
    inherited = bases[0].members.get(method.name)
    if inherited is None or inherited is method or inherited not in alike:
        return None
    is_repeat = (
        does_the_same(method, inherited, facts)
        and signature_key(method) == signature_key(inherited)
        and is_substantial(method)
    )
    return inherited if is_repeat else None


def is_large(function: Statement) -> bool:
    shape = body_shape(function)
    if shape.statements > 1:
        return shape.size >= _FUNCTION
    return shape.size >= _ONE_STATEMENT


def is_substantial(function: Statement) -> bool:
    """Neither tiny, a placeholder, nor tied to its class by `super()`."""
    shape = body_shape(function)
    if shape.size < _SMALL:
        return False
    if function.owner and (shape.size < _METHOD or shape.statements < 2):
        return False
    if definitions.is_placeholder(function) or _is_empty_hook(function):
        return False
    if "super" in shape.free_names:
        return False
    return "register" not in definitions.decorator_names(function)  # dispatched on its annotations


def stands_alone(function: Statement) -> bool:
    """Whether it is a function, or a helper method that could be one."""
    if not function.owner:
        return True
    is_helper = function.is_private or definitions.is_static_or_class_method(function)
    return is_helper and not body_shape(function).uses_receiver


def _is_empty_hook(function: Statement) -> bool:
    """Whether it is small, calls nothing and returns an empty value."""
    if body_shape(function).size >= _ONE_STATEMENT or any(line.body for line in function.body):
        return False
    if any(nodes.holds(line.node, ast.Call) for line in function.body):
        return False
    match function.body[-1].node:
        case ast.Return(None | ast.List([]) | ast.Dict([]) | ast.Tuple([])):
            return True
        case ast.Return(value):
            return nodes.is_constant(value, None, False, 0, "")
    return False


def _is_worth_sharing(function: Statement, facts: Facts) -> bool:
    if not is_substantial(function):
        return False
    if not stands_alone(function) and body_shape(function).size < _MIRRORED:
        return False
    if not function.owner:
        return True
    # A method that fills its base's interface is one that each backend is meant to have.
    bases = facts.classes.lineage(function.owner)[1:]
    return not any(function.name in base.members for base in bases)


def _are_for_other_types(one: Statement, other: Statement) -> bool:
    """Small functions with their own names and parameter types are typed entry points."""
    if is_large(one) or normalised(one.name) == normalised(other.name):
        return False
    pairs = zip(definitions.parameters_of(one), definitions.parameters_of(other), strict=False)
    for own, theirs in pairs:
        types = own.node.annotation, theirs.node.annotation
        if all(types) and not same(*types):
            return True
    return False
