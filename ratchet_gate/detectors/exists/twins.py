"""`exists`, by body: which functions are equal, and which of those are worth sharing."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import libcst as cst

from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.cst.shape import body_shape, same, signature_digest
from ratchet_gate.python.facts.codebase import normalised
from ratchet_gate.python.facts.equivalence import does_the_same, rough_meaning
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import MOST_RELATED

# Sizes in tokens. Below them, equal bodies are mostly the one obvious way to say something.
SMALL = 9
_FUNCTION = 14
_ONE_STATEMENT = 25
METHOD = 30
_MIRRORED = 60  # a method that is tied to its class; siblings mirror shorter ones on purpose


def is_candidate(unit: Statement) -> bool:
    return unit.keyword == "def" and not unit.is_dunder and unit.is_unconditional


def among(lookalikes: Sequence[Statement], function: Statement, facts: Facts) -> list[Statement]:
    """The first few of those that a function could be replaced by, or could replace."""
    twins: list[Statement] = []
    if len(lookalikes) == 1 or not _is_worth_sharing(function, facts):
        return twins
    if len(lookalikes) > MOST_RELATED:  # or each would be compared with all that differ from it
        lookalikes = _by_meaning(lookalikes[0], lookalikes, facts)[rough_meaning(function, facts)]
    for other in lookalikes:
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
    _first: Statement, lookalikes: Sequence[Statement], facts: Facts
) -> dict[Hashable, list[Statement]]:
    groups = defaultdict(list)
    for function in lookalikes:
        groups[rough_meaning(function, facts)].append(function)
    return groups


def repeated_parent_method(
    method: Statement, lookalikes: Sequence[Statement], facts: Facts
) -> Statement | None:
    if not method.owner or len(lookalikes) == 1:
        return None
    # Only the first base is sure to be next in line: another may sit behind a different version.
    bases = facts.resolver.bases(method.owner)
    if not bases or not isinstance(bases[0], Statement):
        return None
    inherited = bases[0].members.get(method.name)
    if inherited is None or inherited is method or inherited not in lookalikes:
        return None
    is_repeat = (
        does_the_same(method, inherited, facts)
        and signature_digest(method) == signature_digest(inherited)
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
    if shape.size < SMALL:
        return False
    if function.owner and (shape.size < METHOD or shape.statements < 2):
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
    body = definitions.function_of(function).body
    if body_shape(function).size >= _ONE_STATEMENT:
        return False
    if syntax.holds(body, cst.Call, cst.BaseCompoundStatement):
        return False
    match syntax.statements_of(body)[-1]:
        case cst.Return(cst.List([]) | cst.Dict([]) | cst.Tuple([])):
            return True
        case cst.Return(None | cst.Name("None" | "False") | cst.Integer("0")):
            return True
        case cst.Return(cst.SimpleString('""' | "''")):
            return True
    return False


def _is_worth_sharing(function: Statement, facts: Facts) -> bool:
    if not is_substantial(function):
        return False
    if not stands_alone(function) and body_shape(function).size < _MIRRORED:
        return False
    if not function.owner:
        return True
    # A method that fills its base's interface is one that each backend is meant to have.
    bases = facts.resolver.own_ancestors(function.owner)
    return not any(function.name in base.members for base in bases)


def _are_for_other_types(one: Statement, other: Statement) -> bool:
    """Small functions with their own names and parameter types are typed entry points."""
    if is_large(one) or normalised(one.name) == normalised(other.name):
        return False
    pairs = zip(definitions.parameters_of(one), definitions.parameters_of(other), strict=False)
    for own, theirs in pairs:
        if not own.annotation or not theirs.annotation:
            continue
        if not same(own.annotation.annotation, theirs.annotation.annotation):
            return True
    return False
