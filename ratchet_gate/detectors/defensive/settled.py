"""A test that an earlier one has settled."""

import ast
from collections.abc import Iterator

from ratchet_gate.detectors.defensive import fixing
from ratchet_gate.detectors.model import Hit, planned
from ratchet_gate.python import cst
from ratchet_gate.python.facts import flow
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Statement, memoized, nodes


def find(line: Statement, facts: Facts) -> Iterator[Hit]:
    if line.unit.kind != "def" or line.name:
        return
    if line.kind in ("if", "elif"):
        tests = [line.node.test]
    else:  # a lambda runs later, and a comprehension has variables of its own
        tests = [
            node.test for node in conditional_expressions(line, (ast.Lambda, *nodes.COMPREHENSIONS))
        ]
    known = list(flow.known_at(line)) if tests else []
    for test in tests:
        for part, on_the_way in _simple_tests(test, known, line):
            if found := flow.settled(part, on_the_way, line, facts):
                yield _hit(part, found, line, is_whole=part is test)
                return


def conditional_expressions(line: Statement, leaves: tuple[type, ...] = ()) -> list[ast.IfExp]:
    parts = nodes.walk(line.node, leaves=leaves) if line in _lines_with_else(line.module) else ()
    return [node for node in parts if isinstance(node, ast.IfExp)]


@memoized
def _lines_with_else(module: Module) -> set[Statement]:
    return set(module.near("else"))


def _simple_tests(
    test: ast.expr, known: list[flow.Known], line: Statement
) -> Iterator[tuple[ast.expr, list[flow.Known]]]:
    """Each with all that was tested on the way to it, the nearest first."""
    match test:
        case ast.BoolOp(operator, values):
            for value in values:
                yield from _simple_tests(value, known, line)
                known = flow.shown_by(value, isinstance(operator, ast.And), line) + known
        case ast.UnaryOp(ast.Not(), ast.BoolOp() as inner):
            yield from _simple_tests(inner, known, line)
        case _:
            yield test, known


def _hit(test: ast.expr, found: flow.Settled, line: Statement, *, is_whole: bool) -> Hit:
    outcome, (_, proof, earlier, _) = found
    source = line.source_of(test)
    where = "just before it" if earlier is line else f"at line {earlier.line}"
    if not is_whole:
        advice = f"Take `{source}` as {outcome}, and shorten the condition."
    elif outcome:
        advice = "Remove the test, and keep only the code that runs when it holds."
    else:
        advice = "Remove the test, with the code that runs when it holds."
    is_plain_repeat = earlier is not line and line.kind != "elif"
    hit = Hit(
        grade="likely" if is_plain_repeat and is_whole else "heuristic",
        message=f"`{source}` is always {str(outcome).lower()} here: "
        f"the test of `{earlier.source_of(proof)}` {where} has settled it.",
        advice=advice,
        shape=cst.digests.of_expression(test, line),
        related=[] if earlier is line else [earlier.place],
        at=line,
        span=line.header_span,
        saves=len(line.span) if is_whole and not outcome else int(is_whole and bool(line.body)),
    )
    if is_whole and line.kind in ("if", "elif"):
        return planned(hit, lambda: fixing.drop_settled_test(line, found))
    return hit
