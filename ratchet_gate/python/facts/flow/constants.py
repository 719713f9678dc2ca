"""Tests that come out one way by their own form, whatever the values in them are."""

import ast

from ratchet_gate.python.facts.flow import claims, kinds
from ratchet_gate.python.facts.flow.claims import Claim
from ratchet_gate.python.facts.flow.samples import outcome_given
from ratchet_gate.python.model import Statement, nodes

_MIRRORED = {ast.LtE: ast.GtE, ast.Gt: ast.Lt}


def is_always(test: ast.expr, outcome: bool, line: Statement) -> bool:
    """It is, if all that the other outcome needs cannot hold together."""
    needed: list[Claim] = []
    for part, its_outcome in claims.parts_of(test, not outcome):
        if _truth_of(part, line) is (not its_outcome):
            return True
        claim = claims.as_written(_measure_first(part), its_outcome)
        if claim and claim.other != claim.subject:  # `a() is a()` tests a cache
            itself = Claim(claim.subject, "is", True, claim.subject)
            known = [each for each in needed if each.subject == claim.subject]
            if outcome_given(claim, [*known, itself]) is False:
                return True
            needed.append(claim)
    return False


def _truth_of(test: ast.expr, line: Statement) -> bool | None:
    match _constant(test, line):
        case ast.Constant(value):
            return bool(value)
        case (
            ast.Lambda()
            | ast.GeneratorExp()
            | ast.Call(ast.Name("isinstance"), [_, ast.Name("object")])
        ):
            return True
        case ast.Tuple(items) | ast.List(items) if items and not nodes.holds(test, ast.Starred):
            return True
        case ast.JoinedStr() if nodes.text_around_fields(test, ""):
            return True
        case ast.Compare(ast.Attribute(_, "call_count"), [ast.GtE()], [ast.Constant(0)]):
            return True
        case ast.Compare(left, [operator], [right]):
            own, other = (_constant(side, line) for side in (left, right))
            asked = claims.as_written(ast.Compare(ast.Name("it"), [operator], [other]), True)
            if asked and isinstance(own, ast.Constant) and asked.literal is not claims.UNKNOWN:
                relation = "is" if own.value is None or isinstance(own.value, bool) else "=="
                return outcome_given(asked, [Claim("it", relation, True, "own", own.value)])
    return None


def _constant(node: ast.expr, line: Statement) -> ast.expr:
    """The literal that a variable surely holds. Else the node itself."""
    match kinds.reaching(node.id, line) if isinstance(node, ast.Name) else []:
        case [binding] if isinstance(binding.value, ast.Constant):
            return binding.value
    return node


def _measure_first(test: ast.expr) -> ast.expr:
    match test:
        case ast.Compare(ast.Constant() as left, [operator], [right]) if (
            type(operator) in _MIRRORED
        ):
            return ast.Compare(right, [_MIRRORED[type(operator)]()], [left])
    return test
