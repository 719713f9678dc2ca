"""What the tests on the way to a line have shown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.shape import plain_shape
from ratchet_gate.python.text.statement import Statement

_EXIT = re.compile(r"(return|raise|continue|break|sys\.exit)\b")
_MOST_EARLIER = 100  # statements in each block, so that a huge function costs no more for each line
_LOOKING = (("len",), ("isinstance",))
_EMPTY = ('""', "0", "[]", "{}", "()", "None", "False")
_PLAIN_VALUES = {plain_shape([cst.parse_expression(each)]).digest: each for each in (*_EMPTY, "1")}
_OPPOSITES = {"<": ">=", "<=": ">"}
# Each operator as a relation, and whether it affirms that.
_RELATIONS = {
    cst.Is: ("is", True),
    cst.IsNot: ("is", False),
    cst.Equal: ("==", True),
    cst.NotEqual: ("==", False),
    cst.In: ("in", True),
    cst.NotIn: ("in", False),
    cst.LessThan: ("<", True),
    cst.GreaterThan: (">", True),
    cst.LessThanEqual: ("<=", True),
    cst.GreaterThanEqual: (">=", True),
}


class Claim(NamedTuple):
    """A simple test and its outcome, in a form that does not depend on how it is negated."""

    subject: str
    relation: str  # "true" for the truth of the subject itself
    other: str
    holds: bool


class Passed(NamedTuple):
    """A test on the way, and how it came out."""

    test: cst.BaseExpression
    outcome: bool
    line: Statement


def test_of(line: Statement) -> cst.BaseExpression:
    return cst.ensure_type(fragments.clause_of(line), cst.If).test


def branches_before(line: Statement) -> Iterator[tuple[Statement, bool]]:
    """Each `if` and `elif` of its function whose outcome is known where a line is reached."""
    inner = line
    while inner.parent and not inner.keyword:
        siblings = inner.parent.body[max(inner.number - _MOST_EARLIER, 0) : inner.number]
        is_in_chain = inner.first_word in ("elif", "else")
        for earlier in reversed(siblings):
            if is_in_chain:
                is_in_chain = earlier.first_word == "elif"
                if earlier.first_word in ("if", "elif"):
                    yield earlier, False
            elif earlier.first_word == "if" and ends_in_exit(earlier):
                yield earlier, False
        inner = inner.parent
        if inner.first_word in ("if", "elif"):
            yield inner, True


def ends_in_exit(header: Statement) -> bool:
    return bool(header.body and _EXIT.match(header.body[-1].code))


def parts_of(test: cst.BaseExpression, outcome: bool) -> Iterator[tuple[cst.BaseExpression, bool]]:
    """The simple tests whose outcomes follow from that of the whole."""
    match test:
        case cst.UnaryOperation(cst.Not(), inner):
            yield from parts_of(inner, not outcome)
        case cst.BooleanOperation(left, operator, right):
            if isinstance(operator, cst.And) == outcome:
                yield from parts_of(left, outcome)
                yield from parts_of(right, outcome)
        case _:
            yield test, outcome


def claim_of(test: cst.BaseExpression, outcome: bool) -> Claim | None:
    """None unless asking again would give the same answer."""
    if not _only_looks(test):
        return None
    match test:
        case cst.Comparison(left, [cst.ComparisonTarget(operator, right)]):
            relation, affirms = _RELATIONS[type(operator)]
            return _comparison(left, relation, right, affirms == outcome)
        case cst.Name() | cst.Attribute() | cst.Call(cst.Name("isinstance")):
            return Claim(_spelling(test), "true", "", outcome)
    return None


def claims_in(passed: Passed) -> list[tuple[cst.BaseExpression, Claim]]:
    """What a test has shown, each with the part that shows it."""
    memo = passed.line.memo
    if passed not in memo:
        parts = parts_of(passed.test, passed.outcome)
        claims = [(part, claim_of(part, outcome)) for part, outcome in parts]
        memo[passed] = [(part, claim) for part, claim in claims if claim]
    found: list[tuple[cst.BaseExpression, Claim]] = memo[passed]
    return found


def outcome_given(asked: Claim, known: Claim) -> bool | None:
    """Whether what is asked holds, if what is known decides it."""
    if asked.subject != known.subject:
        return None
    if (asked.relation, asked.other) == (known.relation, known.other):
        return asked.holds == known.holds
    is_empty = asked.relation in ("is", "==") and asked.other in _EMPTY
    if known.relation == "true" and known.holds:
        if is_empty:
            return not asked.holds
        if asked.relation == "filled":
            return asked.holds
    if known.relation == "filled" and asked.relation == "true":
        return asked.holds == known.holds
    if known[1:] == ("is", "None", True) and asked.relation == "true":
        return not asked.holds
    return None


def is_known_to_be_there(value: cst.CSTNode, line: Statement) -> bool:
    """Whether a test before a line, or the first on it, shows that a value is not None."""
    passed = [(test_of(header), outcome) for header, outcome in branches_before(line)]
    if line.first_word in ("if", "elif"):
        first = test_of(line)
        while isinstance(first, cst.BooleanOperation) and isinstance(first.operator, cst.And):
            first = first.left
        passed.append((first, True))
    asked = Claim(_spelling(value), "is", "None", holds=False)
    for test, outcome in passed:
        for part, its_outcome in parts_of(test, outcome):
            known = claim_of(part, its_outcome)
            if known and outcome_given(asked, known):
                return True
    return False


def _comparison(left: cst.CSTNode, relation: str, right: cst.CSTNode, holds: bool) -> Claim:
    other = _spelling(right)
    match left:
        case cst.Call(cst.Name("len"), [argument]):
            if (relation, other) in ((">", "0"), (">=", "1")):
                return Claim(_spelling(argument.value), "filled", "", holds)
            if (relation, other) in (("==", "0"), ("<", "1")):
                return Claim(_spelling(argument.value), "filled", "", not holds)
            if relation in _OPPOSITES:  # which does not hold for sets, nor for NaN
                return _comparison(left, _OPPOSITES[relation], right, not holds)
    return Claim(_spelling(left), relation, other, holds)


def _spelling(node: cst.CSTNode) -> str:
    shape = plain_shape([node]).digest
    return _PLAIN_VALUES.get(shape, shape)


def _only_looks(test: cst.CSTNode) -> bool:
    for node in syntax.walk(test):
        if isinstance(node, cst.Await | cst.Yield | cst.NamedExpr | cst.Subscript):
            return False
        if isinstance(node, cst.Call) and syntax.dotted(node.func) not in _LOOKING:
            return False
    return True
