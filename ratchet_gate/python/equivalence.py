"""Whether two functions of one shape also mean the same by the names that they use."""

import libcst as cst

from ratchet_gate.python import syntax
from ratchet_gate.python.bindings import assignment_of
from ratchet_gate.python.outline import Statement
from ratchet_gate.python.resolver import Resolver, Target
from ratchet_gate.python.shape import BINDING_DECORATORS, Shape, body_shape, plain_shape

_MODULE_STATE = {"__file__", "__name__", "__package__", "__path__", "globals"}
_CONSTANT_MAKERS = {"compile", "frozenset"}
_MUTABLE = (cst.List, cst.Set, cst.Dict)

_Pairs = frozenset[tuple[Statement, Statement]]


def does_the_same(one: Statement, other: Statement, resolver: Resolver, assumed: _Pairs = frozenset()) -> bool:
    """`assumed` holds the pairs already being compared, which ends mutual recursion."""
    if body_shape(one).digest != body_shape(other).digest or _decorators(one).digest != _decorators(other).digest:
        return False
    return _names_agree(body_shape(one).free_names | _decorators(one).free_names, one, other, resolver, assumed)


def _decorators(function: Statement) -> Shape:
    nodes = (decorator.decorator for decorator in syntax.function_of(function).decorators)
    return plain_shape(node for node in nodes if syntax.last_name(node) not in BINDING_DECORATORS)


def _names_agree(names: frozenset[str], one: Statement, other: Statement, resolver: Resolver, assumed: _Pairs) -> bool:
    if names & _MODULE_STATE and one.module is not other.module:
        return False

    def meaning(name: str, user: Statement) -> Target:
        return resolver.resolve_in((name,), user.module, user if user.keyword else user.scope)

    assumed |= {(one, other)}
    return all(_equal(meaning(name, one), meaning(name, other), resolver, assumed) for name in sorted(names))


def _equal(one: Target, other: Target, resolver: Resolver, assumed: _Pairs) -> bool:
    if one == other or (one, other) in assumed:
        return True
    if not (isinstance(one, Statement) and isinstance(other, Statement)):
        return False
    if one.keyword or other.keyword:
        return one.keyword == other.keyword == "def" and does_the_same(one, other, resolver, assumed)
    values = [plain_shape([value]) for line in (one, other) if (value := _constant_value(line))]
    is_same_value = len(values) == 2 and values[0].digest == values[1].digest
    return is_same_value and _names_agree(values[0].free_names, one, other, resolver, assumed)


def _constant_value(line: Statement) -> cst.BaseExpression | None:
    """What a line assigns, unless that is state: an object, an empty container, or a variable's first value."""
    _, value = assignment_of(line) or (None, None)
    if isinstance(value, cst.Call) and syntax.last_name(value.func) not in _CONSTANT_MAKERS:
        return None
    is_empty = isinstance(value, _MUTABLE) and not value.elements
    is_rebound = any(other.code.startswith("global ") for other in line.module.mentioning(line.assigned_name))
    return None if is_empty or is_rebound else value
