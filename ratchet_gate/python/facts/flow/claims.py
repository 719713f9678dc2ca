"""What a test shows, in a form that does not depend on how it is spelt or negated."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchet_gate.python.model import nodes
from ratchet_gate.python.model.shape import plain_shape

UNKNOWN = object()
_OPPOSITES = {"<": ">=", "<=": ">"}
_MAY_RUN_CODE = (*nodes.SUSPENDING, *nodes.COMPREHENSIONS, ast.NamedExpr, ast.Subscript)
_MEASURES = (("len",), ("isinstance",))
# Each operator as a relation, and whether it affirms that.
_RELATIONS: dict[type, tuple[str, bool]] = {
    ast.Is: ("is", True),
    ast.IsNot: ("is", False),
    ast.Eq: ("==", True),
    ast.NotEq: ("==", False),
    ast.In: ("in", True),
    ast.NotIn: ("in", False),
    ast.Lt: ("<", True),
    ast.Gt: (">", True),
    ast.LtE: ("<=", True),
    ast.GtE: (">=", True),
}


class Claim(NamedTuple):
    subject: str
    relation: str  # an operator, "isinstance", or "true" for the truth of the subject itself
    holds: bool
    other: str = ""
    literal: Any = UNKNOWN  # the value of that
    is_of_length: bool = False

    @property
    def question(self) -> tuple[str, str, bool]:
        return self.relation, self.other, self.is_of_length


def is_none(name: str, holds: bool) -> Claim:
    return Claim(name, "is", holds, "None", None)


def is_filled(name: str, holds: bool) -> Claim:
    return Claim(name, ">", holds, "0", 0, is_of_length=True)


def parts_of(test: ast.expr, outcome: bool) -> Iterator[tuple[ast.expr, bool]]:
    """The smallest tests whose outcomes follow from that of the whole."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            yield from parts_of(inner, not outcome)
        case ast.BoolOp(operator, values) if isinstance(operator, ast.And) == outcome:
            for value in values:
                yield from parts_of(value, outcome)
        case _:
            yield test, outcome


def claim_of(test: ast.expr, outcome: bool) -> Claim | None:
    """None unless the test only looks at what it tests."""
    return as_written(test, outcome) if _only_looks(test) else None


def as_written(test: ast.expr, outcome: bool) -> Claim | None:
    """As if each call in it always gave one result."""
    match test:
        case ast.Name(name):
            return Claim(name, "true", outcome)
        case ast.UnaryOp(ast.Not(), inner):
            return as_written(inner, not outcome)
        case ast.Compare(left, [operator], [right]):
            relation, affirms = _RELATIONS[type(operator)]
            return _comparison(left, relation, right, affirms == outcome)
        case ast.Call(ast.Name("isinstance"), [value, classes]):
            return Claim(_key(value), "isinstance", outcome, _key(classes))
        case ast.Attribute() | ast.BoolOp() | ast.Subscript():
            return Claim(_key(test), "true", outcome)
    return None


def _comparison(left: ast.expr, relation: str, right: ast.expr, holds: bool) -> Claim:
    match left:
        case ast.Call(ast.Name("len"), [measured]):
            if relation in _OPPOSITES:  # which does not hold for sets, nor for NaN
                relation = _OPPOSITES[relation]
                holds = not holds
            return Claim(_key(measured), relation, holds, _key(right), _value(right), True)
    return Claim(_key(left), relation, holds, _key(right), _value(right))


def _key(node: ast.AST) -> str:
    if nodes.is_constant(node, None):
        return "None"
    return node.id if isinstance(node, ast.Name) else plain_shape([node]).key


def _value(node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return UNKNOWN


def _only_looks(test: ast.AST) -> bool:
    for node in nodes.walk(test):
        if isinstance(node, _MAY_RUN_CODE):
            return False
        if isinstance(node, ast.Call) and nodes.dotted(node.func) not in _MEASURES:
            return False
    return True
