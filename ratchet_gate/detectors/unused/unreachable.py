"""Statements that no path through their function reaches."""

import ast
from collections.abc import Iterator
from functools import partial

from ratchet_gate.detectors.model import Hit, planned
from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.planning import clauses
from ratchet_gate.python import cst
from ratchet_gate.python.facts.flow import exits
from ratchet_gate.python.model import Statement, nodes


def find(function: Statement) -> Iterator[Hit]:
    reported: set[int] = set()
    for header in function.own_lines():
        dead = [] if header.number in reported else exits.never_reached_in(header)
        if dead and not _is_deliberate(dead):
            reported.update(range(dead[0].number, dead[-1].stop))
            yield planned(_hit(dead), partial(_deletion, dead))


def _is_deliberate(dead: list[Statement]) -> bool:
    """As a `yield` that makes a generator is, or an error that says "this cannot happen"."""
    first, *rest = dead
    if rest:
        return False
    if first.kind in ("raise", "pass") or isinstance(first.node, ast.Assert) or first.is_docstring:
        return True
    return nodes.holds(first.node, *nodes.SUSPENDING) or first.names_any("assert_never")


def _hit(dead: list[Statement]) -> Hit:
    first = dead[0]
    assert first.parent
    before = first.parent.body[first.index - 1]
    return Hit(
        grade="heuristic",
        message=f"No path reaches this code: each has left its block by line {before.end}.",
        advice="Delete it, or move it to where it was meant to run.",
        shape=cst.digests.of_line(first),
        at=first,
        span=range(first.line, dead[-1].end + 1),
        hides=("copy", "defensive"),
    )


def _deletion(dead: list[Statement]) -> Plan:
    for line in dead:
        if line.kind in ("global", "nonlocal") or nodes.holds(line.node, ast.Yield, ast.YieldFrom):
            raise DoubtError("make sure that the function is the same without it")
    return Plan(tuple(map(clauses.remove, dead)))
