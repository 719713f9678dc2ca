"""Whether two functions of one shape also mean the same by the names that they use."""

import builtins
import re

import libcst as cst

from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.bindings import assignment_of, star_imports
from ratchet_gate.python.cst.shape import BINDING_DECORATORS, Shape, body_shape, plain_shape
from ratchet_gate.python.facts.resolver import Resolver, Target
from ratchet_gate.python.text.outline import Statement

_MODULE_STATE = {"__file__", "__name__", "__package__", "__path__", "globals"}
_CONSTANT_MAKERS = {"compile", "frozenset"}
_MUTABLE = (cst.List, cst.Set, cst.Dict)
_MUTATORS = "append|extend|insert|add|update|setdefault|pop|remove|clear"
_LOGGER = re.compile(r"=\s*[\w.]*get_?logger\(", re.IGNORECASE)

_Written = tuple[cst.BaseExpression | None, Statement]
_Pairs = frozenset[tuple[Statement, Statement]]


def does_the_same(
    one: Statement, other: Statement, resolver: Resolver, assumed: _Pairs = frozenset()
) -> bool:
    """`assumed` holds the pairs already being compared, which ends mutual recursion."""
    if (
        body_shape(one).digest != body_shape(other).digest
        or _wiring(one).digest != _wiring(other).digest
    ):
        return False
    return names_agree(
        body_shape(one).free_names | _wiring(one).free_names, one, other, resolver, assumed
    )


def same_value(one: _Written, other: _Written, resolver: Resolver) -> bool:
    """Whether two expressions, each with the statement that holds it, are equal and mean the same."""
    shapes = [plain_shape([node]) for node, _ in (one, other) if node]
    is_alike = len(shapes) == 2 and shapes[0] == shapes[1]
    return is_alike and names_agree(shapes[0].free_names, one[1], other[1], resolver)


def _wiring(function: Statement) -> Shape:
    """What runs when it is defined: decorators, and calls among its parameters, such as `Depends(admin)`."""
    node = syntax.function_of(function)
    decorators = (
        each.decorator
        for each in node.decorators
        if syntax.last_name(each.decorator) not in BINDING_DECORATORS
    )
    return plain_shape(
        [*decorators, *(part for part in syntax.walk(node.params) if isinstance(part, cst.Call))]
    )


def names_agree(
    names: frozenset[str],
    one: Statement,
    other: Statement,
    resolver: Resolver,
    assumed: _Pairs = frozenset(),
) -> bool:
    """Whether each name means the same in both statements."""
    if names & _MODULE_STATE and one.module is not other.module:
        return False

    def meaning(name: str, user: Statement) -> Target:
        target = resolver.resolve_in((name,), user.module, user if user.keyword else user.scope)
        is_from_a_star = target is None and not hasattr(builtins, name)
        return str(star_imports(user.module)) if is_from_a_star else target

    assumed |= {(one, other)}
    return all(
        _equal(meaning(name, one), meaning(name, other), resolver, assumed)
        for name in sorted(names)
    )


def _equal(one: Target, other: Target, resolver: Resolver, assumed: _Pairs) -> bool:
    if one == other or (one, other) in assumed:
        return True
    if not (isinstance(one, Statement) and isinstance(other, Statement)):
        return False
    if one.keyword or other.keyword:
        return one.keyword == other.keyword == "def" and does_the_same(
            one, other, resolver, assumed
        )
    if all(_LOGGER.search(line.code) for line in (one, other)):
        return True  # each module has its own, but a shared function would log just as well
    values = [plain_shape([value]) for line in (one, other) if (value := _constant_value(line))]
    is_same_value = len(values) == 2 and values[0] == values[1]
    return is_same_value and names_agree(values[0].free_names, one, other, resolver, assumed)


def _constant_value(line: Statement) -> cst.BaseExpression | None:
    """What a line assigns, unless that is state: an object, an empty container, or a variable's first value."""
    _, value = assignment_of(line) or (None, None)
    if not line.assigned_name or (
        isinstance(value, cst.Call) and syntax.last_name(value.func) not in _CONSTANT_MAKERS
    ):
        return None
    is_empty = isinstance(value, _MUTABLE) and not value.elements
    changing = re.compile(
        rf"global\b|{line.assigned_name}\s*(\[.*\])?\s*(\S?=(?!=)|\.({_MUTATORS})\b)"
    )
    is_changed = any(
        other is not line and changing.match(other.code)
        for other in line.module.mentioning(line.assigned_name)
    )
    return None if is_empty or is_changed else value
