"""A branch that does the same as its neighbour, or as the code after it."""

import ast
from collections.abc import Iterator

from ratchet_gate.detectors.defensive import fixing, handlers
from ratchet_gate.detectors.model import Hit, planned
from ratchet_gate.python import cst
from ratchet_gate.python.facts import flow
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.model.effects import is_inert
from ratchet_gate.python.model.justifications import comment_in
from ratchet_gate.python.model.shape import line_key

_NEIGHBOURS = {"if": ("elif", "else"), "elif": ("elif", "else"), "except": ("except",)}
_REMOVE = "Remove this test and its branch."
_FOR_TYPE_CHECKERS = {"TYPE_CHECKING", "isinstance", "version_info"}


def find(line: Statement, facts: Facts) -> Iterator[Hit]:
    if line.kind not in _NEIGHBOURS:
        return
    following = line.following
    if following and following.kind in _NEIGHBOURS[line.kind]:
        hit = _equal_neighbours(line, following, facts)
    else:
        hit = None if line.kind == "except" else _equal_to_what_follows(line)
    if hit:
        yield hit


def _equal_neighbours(line: Statement, neighbour: Statement, facts: Facts) -> Hit | None:
    if not _are_equal(line.body, neighbour.body):
        return None
    message = f"This branch does the same as the one at line {neighbour.line}."
    if neighbour.kind == "else":
        if not can_go(line.node.test):
            return None
        hit = _hit("likely", message, _REMOVE, line, neighbour)
        return _removable(hit, line)
    if line.kind == "except" and handlers.is_covered_by(line, neighbour, facts):
        advice = "Remove this clause, since the next catches its errors too."
    elif len(line.descendants()) == 1:  # a list of cases may read best with one line for each
        return None
    elif line.kind != "except":
        advice = "Join the two conditions with `or`, and keep one branch."
    elif handlers.caught_by(neighbour, facts) == [handlers.EXCEPTION]:
        return None
    else:
        advice = "Catch both kinds of error in one `except` clause."
    return _hit("heuristic", message, advice, line, neighbour)


def _equal_to_what_follows(line: Statement) -> Hit | None:
    """It is the last branch of its `if`."""
    is_empty = [inner.kind for inner in line.body] == ["pass"]
    if is_empty and line.kind == "elif" and can_go(line.node.test):
        hit = _hit("heuristic", "This last branch does nothing.", "Remove it.", line, line)
        return _removable(hit, line)
    if not line.parent or not line.following or not flow.ends_in_exit(line):
        return None
    siblings = line.parent.body
    start = line.index + 1
    after = siblings[start : start + len(line.body)]
    if not _are_equal(line.body, after) or not can_go(line.node.test):
        return None
    message = f"This branch does the same as the code after it, at line {after[0].line}."
    # The last of several cases may be spelt out to show that it was thought of.
    cases = [each for each in siblings[max(start - 2, 0) : start] if each.kind in ("if", "elif")]
    grade = "heuristic" if len(cases) == 2 else "likely"
    return _removable(_hit(grade, message, _REMOVE, line, after[-1]), line)


def _removable(hit: Hit, line: Statement) -> Hit:
    return planned(hit, lambda: fixing.drop_equal_branch(line))


def can_go(test: ast.expr) -> bool:
    return is_inert(test) and _FOR_TYPE_CHECKERS.isdisjoint(nodes.names_in(test))


def _are_equal(block: list[Statement], other: list[Statement]) -> bool:
    if len(block) != len(other):
        return False
    for one, two in zip(block, other, strict=True):
        is_equal = one.kind == two.kind and line_key(one) == line_key(two)
        if not is_equal or not _are_equal(one.body, two.body):
            return False
    return True


def _hit(grade: str, message: str, advice: str, line: Statement, other: Statement) -> Hit:
    return Hit(
        grade=grade,
        message=message,
        advice=advice,
        shape=cst.digests.of_line(line),
        related=[] if other is line else [other.place],
        at=line,
        span=range(line.line, other.span.stop),
        saves=len(line.span),
        justification=comment_in(line, other.end),  # it may say why a case has a branch of its own
    )
