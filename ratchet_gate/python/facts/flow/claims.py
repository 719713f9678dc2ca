"""What a test shows, in a form that does not depend on how it is spelt or negated."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate.python.model import nodes
from ratchet_gate.python.model.shape import plain_shape


def _key(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else plain_shape([node]).key


def _key_of(source: str) -> str:
    return _key(ast.parse(source, mode="eval").body)


NONE = _key_of("None")
_ZERO = _key_of("0")
_ONE = _key_of("1")
_EMPTY = set(map(_key_of, ('""', "0", "[]", "{}", "()", "None", "False")))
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
    relation: str  # "true" for the truth of the subject itself, and "filled" for its length
    other: str
    holds: bool


def parts_of(test: ast.expr, outcome: bool) -> Iterator[tuple[ast.expr, bool]]:
    """The simple tests whose outcomes follow from that of the whole."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            yield from parts_of(inner, not outcome)
        case ast.BoolOp(operator, values):
            for value in values if isinstance(operator, ast.And) == outcome else ():
                yield from parts_of(value, outcome)
        case _:
            yield test, outcome


def claim_of(test: ast.expr, outcome: bool) -> Claim | None:
    """Of a simple test. None unless it only looks at what it tests."""
    if not _only_looks(test):
        return None
    match test:
        case ast.Compare(left, [operator], [right]):
            relation, affirms = _RELATIONS[type(operator)]
            return _comparison(left, relation, _key(right), affirms == outcome)
        case ast.Name() | ast.Attribute() | ast.Call(ast.Name("isinstance")):
            return Claim(_key(test), "true", "", outcome)
    return None


def outcome_given(asked: Claim, known: Claim) -> bool | None:
    """Whether what is asked holds, if what is known decides it."""
    if asked.subject != known.subject:
        return None
    if (asked.relation, asked.other) == (known.relation, known.other):
        return asked.holds == known.holds
    if known.relation == "true" and known.holds:
        if asked.relation in ("is", "==") and asked.other in _EMPTY:
            return not asked.holds
        if asked.relation == "filled":
            return asked.holds
    if known.relation == "filled" and asked.relation == "true":
        return asked.holds == known.holds
    if known[1:] == ("is", NONE, True) and asked.relation == "true":
        return not asked.holds
    return None


def _comparison(left: ast.expr, relation: str, other: str, holds: bool) -> Claim:
    match left:
        case ast.Call(ast.Name("len"), [measured]):
            if (relation, other) in ((">", _ZERO), (">=", _ONE)):
                return Claim(_key(measured), "filled", "", holds)
            if (relation, other) in (("==", _ZERO), ("<", _ONE)):
                return Claim(_key(measured), "filled", "", not holds)
            if relation in _OPPOSITES:  # which does not hold for sets, nor for NaN
                return _comparison(left, _OPPOSITES[relation], other, not holds)
    return Claim(_key(left), relation, other, holds)


def _only_looks(test: ast.AST) -> bool:
    for node in nodes.walk(test):
        if isinstance(node, _MAY_RUN_CODE):
            return False
        if isinstance(node, ast.Call) and nodes.dotted(node.func) not in _MEASURES:
            return False
    return True
