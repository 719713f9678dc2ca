"""The flow of one function: what is known where a line is reached, and what that settles."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.flow import changes, claims
from ratchet_gate.python.model import Statement, nodes

_MOST_EARLIER = 100  # statements in each block, so that a huge function costs no more for each line
_EXITS = ("return", "raise", "continue", "break")


class Known(NamedTuple):
    """What a simple test on the way has shown."""

    claim: claims.Claim
    test: ast.expr
    line: Statement
    is_inside: bool  # whether the way leads into that line's block, and not past it


class Settled(NamedTuple):
    outcome: bool
    by: Known


def known_at(line: Statement) -> Iterator[Known]:
    """The nearest first. What has been changed since is among it: `settled` sees to that."""
    inner = line
    while inner.parent and not inner.name:
        is_in_chain = inner.kind in ("elif", "else")
        above = inner.parent.body[max(inner.index - _MOST_EARLIER, 0) : inner.index]
        for earlier in reversed(above):
            if is_in_chain:
                is_in_chain = earlier.kind == "elif"
                if earlier.kind in ("if", "elif"):
                    yield from _shown_by_branch(earlier, False)
            elif earlier.kind == "if" and ends_in_exit(earlier):
                yield from _shown_by_branch(earlier, False)
        inner = inner.parent
        if inner.kind in ("if", "elif"):
            yield from _shown_by_branch(inner, True)


def shown_by(test: ast.expr, outcome: bool, line: Statement) -> list[Known]:
    found = []
    for part, its_outcome in claims.parts_of(test, outcome):
        if claim := claims.claim_of(part, its_outcome):
            found.append(Known(claim, part, line, outcome))
    return found


def settled(
    test: ast.expr, known: Iterable[Known], line: Statement, facts: Facts
) -> Settled | None:
    """How a simple test on a line must come out, if something that is known still decides it."""
    for asked in shown_by(test, True, line):
        for earlier in known:
            outcome = claims.outcome_given(asked.claim, earlier.claim)
            if outcome is None:
                continue
            # What is not None stays so, though it may cease to be true.
            lasting = asked if asked.claim.relation == "is" else earlier
            way = changes.Way(earlier.line, earlier.is_inside, line)
            if changes.may_change(lasting.test, way):
                continue
            if changes.is_repeatable(earlier.test, earlier.claim, earlier.line, facts):
                return Settled(outcome, earlier)
    return None


def is_not_none(value: ast.expr, line: Statement, facts: Facts) -> bool:
    """Whether a test before a line, or the first on it, shows that."""
    known = list(known_at(line))
    if line.kind in ("if", "elif"):
        test = line.node.test
        is_joined = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
        known += shown_by(test.values[0], True, line) if is_joined else []
    found = settled(ast.Compare(value, [ast.IsNot()], [ast.Constant(None)]), known, line, facts)
    return bool(found and found.outcome)


def ends_in_exit(header: Statement) -> bool:
    last = header.body[-1]
    if isinstance(last.node, ast.Expr) and isinstance(last.node.value, ast.Call):
        return nodes.dotted(last.node.value.func) == ("sys", "exit")
    return last.kind in _EXITS


def _shown_by_branch(header: Statement, outcome: bool) -> list[Known]:
    if (Known, outcome) not in header.memo:
        header.memo[Known, outcome] = shown_by(header.node.test, outcome, header)
    found: list[Known] = header.memo[Known, outcome]
    return found
