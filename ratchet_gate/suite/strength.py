"""How much an assertion pins down."""

import ast
import re
from collections.abc import Iterable

from ratchet_gate.python.model import nodes
from ratchet_gate.suite.assertions import Assertion

_LOOSE = 1
_PARTIAL = 2
_EXACT = 3
_EXACT_CALL = re.compile(r"assert(?!.*(?i:almost|not_?eq)).*(with|[eE]qual|Regex)")
_PARTIAL_CALL = re.compile(r"assert(?!_called$|_awaited$).*|(starts|ends)with|raises|warns")
_ROUGH = {"len", "approx", "type"}
_TOLERANCES = dict.fromkeys(["rel", "abs", "delta", "rtol", "atol", "rel_tol", "abs_tol"], 1)
_TOLERANCES["places"] = -1


def is_weaker(new: Assertion, old: Assertion) -> bool:
    """Another error is a new expected value, unless it is any error at all."""
    new_error = _error_in(new.claim)
    if new_error not in ("Exception", "BaseException", _error_in(old.claim)):
        return False
    first = 1 if _is_only_true_or_empty(old.claim) else 0
    return strength_of(new)[first:] < strength_of(old)[first:]


def strength_of(assertion: Assertion) -> tuple[int, bool, float]:
    return _precision(assertion.claim), not is_conditional(assertion), -_leeway(assertion.claim)


def is_implied(assertion: Assertion, others: Iterable[Assertion]) -> bool:
    """Whether it only asks that something is there, at which another takes a closer look."""
    claim = assertion.claim
    is_not_none = isinstance(claim, ast.Compare) and isinstance(claim.ops[0], ast.IsNot)
    if not is_not_none and nodes.called_name(claim) not in ("assert_called", "assert_called_once"):
        return False
    closer = [each for each in others if _precision(each.claim) > _precision(claim)]
    return any(assertion.names <= each.names for each in closer)


def is_conditional(assertion: Assertion) -> bool:
    claim = assertion.claim
    line = assertion.line
    if nodes.is_constant(claim, False) or nodes.called_name(claim) == "fail":
        return False
    if any(each.kind == "if" for each in line.ancestors()):
        return True
    earlier = [each for each in line.unit.near("return") if each.number < line.number]
    return any(each.kind == "return" and each.unit is line.unit for each in earlier)


def _leeway(claim: ast.expr) -> float:
    """Of a bound or a tolerance."""
    match claim:
        case ast.Compare(_, [ast.Lt() | ast.LtE()], [ast.Constant(int() | float() as bound)]):
            return bound
        case ast.Compare(_, [ast.Gt() | ast.GtE()], [ast.Constant(int() | float() as bound)]):
            return -bound
    total = 0.0
    for node in nodes.walk(claim):
        match node:
            case ast.keyword(str(name), ast.Constant(int() | float() as number)):
                total += _TOLERANCES.get(name, 0) * number
    return total


def _precision(claim: ast.expr) -> int:
    match claim:
        case _ if "ANY" in nodes.names_in(claim):
            return _PARTIAL
        case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
            return _PARTIAL if _ROUGH & set(map(nodes.called_name, (left, right))) else _EXACT
        case ast.Compare(_, [ast.NotEq() | ast.IsNot()]) | ast.Compare(ast.Call(ast.Name("len"))):
            return _LOOSE
        case ast.Compare():
            return _PARTIAL
        case ast.BoolOp(ast.Or(), values):
            return min(map(_precision, values)) - 1
        case ast.Call(keywords=keywords) if _error_in(claim) not in ("Exception", "BaseException"):
            name = nodes.called_name(claim)
            if _EXACT_CALL.fullmatch(name) or any(each.arg == "match" for each in keywords):
                return _EXACT
            return _PARTIAL if _PARTIAL_CALL.fullmatch(name) else _LOOSE
    return _LOOSE


def _is_only_true_or_empty(claim: ast.expr) -> bool:
    """Then `x` or `not x` says much the same."""
    match claim:
        case ast.Compare(_, [ast.Eq() | ast.Is()], [ast.List([]) | ast.Constant(None | bool())]):
            return True
        case ast.Compare(ast.Call(ast.Name("len")), [ast.Eq()], [ast.Constant(0)]):
            return True
    return False


def _error_in(claim: ast.expr) -> str:
    expects_error = "raises" in nodes.called_name(claim).lower()
    arguments = nodes.items_of(claim) if expects_error else []
    return nodes.last_name(arguments[0].value) if arguments else ""
