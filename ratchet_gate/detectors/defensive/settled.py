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
    if line.unit.kind != "def" or line.name or isinstance(line.node, ast.Assert):
        return
    for test, is_whole in _tests_on(line):
        for part in _parts_of(test):
            if found := flow.settled(part, line, facts):
                yield _hit(part, found, line, is_whole=is_whole and part is test)
                return


def choices_on(line: Statement, leaves: tuple[type, ...] = ()) -> list[ast.IfExp | ast.BoolOp]:
    """Such as `a if b else c`, and `a or b`."""
    parts = nodes.walk(line.node, leaves=leaves) if line in _lines_with_choice(line.module) else ()
    return [node for node in parts if isinstance(node, ast.IfExp | ast.BoolOp)]


@memoized
def _lines_with_choice(module: Module) -> set[Statement]:
    return {*module.near("else"), *module.near("or")}


def _tests_on(line: Statement) -> list[tuple[ast.expr, bool]]:
    """Each with whether it is the whole of a condition."""
    if line.kind in ("if", "elif"):
        return [(line.node.test, True)]
    if line.kind == "while":
        return []
    tests = []
    # A lambda runs later, and a comprehension has variables of its own.
    for node in choices_on(line, (ast.Lambda, *nodes.COMPREHENSIONS)):
        if isinstance(node, ast.IfExp):
            tests.append((node.test, True))
        elif isinstance(node.op, ast.Or):
            tests.append((node.values[0], False))
    return tests


def _parts_of(test: ast.expr) -> Iterator[ast.expr]:
    """Itself last."""
    match test:
        case ast.BoolOp(_, values) | ast.UnaryOp(ast.Not(), ast.BoolOp(_, values)):
            for value in values:
                yield from _parts_of(value)
    yield test


def _hit(test: ast.expr, found: flow.Settled, line: Statement, *, is_whole: bool) -> Hit:
    outcome = found.outcome
    earlier = found.by.line
    source = line.source_of(test)
    if not is_whole:
        advice = f"Take `{source}` as {outcome}, and shorten the expression."
    elif outcome:
        advice = "Remove the test, and keep only the code that runs when it holds."
    else:
        advice = "Remove the test, with the code that runs when it holds."
    is_plain_repeat = found.is_repeat and earlier is not line and line.kind != "elif"
    hit = Hit(
        grade="likely" if is_plain_repeat and is_whole else "heuristic",
        message=f"`{source}` is always {str(outcome).lower()} here: {_proof(found.by, line)}.",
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


def _proof(known: flow.Known, line: Statement) -> str:
    earlier = known.line
    where = "just before it" if earlier is line else f"at line {earlier.line}"
    if known.deed:
        return f"`{known.claim.subject}` {known.deed} {where}"
    return f"the test of `{earlier.source_of(known.test)}` {where} has settled it"
