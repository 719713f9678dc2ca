"""Which blocks are always left by a jump, and what is never reached for that reason."""

import ast

from ratchet_gate.python.model import Statement, memoized, nodes

_EXITS = ("return", "raise", "continue", "break")
_LATER_CLAUSES = ("elif", "else", "except", "finally")


def ends_in_exit(header: Statement) -> bool:
    last = header.body[-1]
    if isinstance(last.node, ast.Expr) and isinstance(last.node.value, ast.Call):
        return nodes.dotted(last.node.value.func) == ("sys", "exit")
    return last.kind in _EXITS


@memoized
def never_reached_in(header: Statement) -> list[Statement]:
    """The end of its block. No call counts as an exit, since a test may replace it."""
    block = header.body
    start = 0
    for stop in range(1, len(block)):
        if block[stop].kind not in _LATER_CLAUSES:
            if _always_jumps(block[start:stop]):
                return block[stop:]
            start = stop
    return []


def _always_jumps(clauses: list[Statement]) -> bool:
    """Of one statement. A `with` may swallow an error, and a loop may not run."""
    first = clauses[0]
    last = clauses[-1]
    if first.kind == "if":
        return last.kind == "else" and all(map(_is_always_left, clauses))
    if first.kind == "try":
        ways = [each for each in clauses if each.kind != "finally"]
        return all(map(_is_always_left, ways[1:] if ways[-1].kind == "else" else ways))
    return first.kind in _EXITS


def _is_always_left(header: Statement) -> bool:
    starts = [each.index for each in header.body if each.kind not in _LATER_CLAUSES]
    return _always_jumps(header.body[starts[-1] :])
