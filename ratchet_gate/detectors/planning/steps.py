"""The steps of a plan, and the doubt that stands in for one."""

from collections.abc import Callable

import libcst as cst

from ratchet_gate.detectors.model import Hit
from ratchet_gate.errors import UnreadableError
from ratchet_gate.plan import Action, Plan, Step
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.text.statement import Statement

_MOST_REMARKS = 4


class DoubtError(Exception):
    """A fix may not be safe. The message, if any, completes "First ..." in the advice."""


class ObstacleError(DoubtError):
    """The usual advice would break the code. The message says what to do instead."""


def planned(hit: Hit, make_plan: Callable[[], Plan]) -> Hit:
    """The hit with its plan, or with advice on what stands in the way."""
    try:
        plan = make_plan()
    except UnreadableError:  # in other code, which must not cost the finding
        return hit
    except ObstacleError as obstacle:
        return hit._replace(advice=str(obstacle))
    except DoubtError as doubt:
        if not doubt.args:
            return hit
        then = hit.advice[0].lower() + hit.advice[1:]
        return hit._replace(advice=f"First {doubt}. Then {then}")
    advice = " ".join([plan.advice or hit.advice, *plan.remarks[:_MOST_REMARKS]])
    return hit._replace(plan=plan, advice=advice)


def place(line: Statement) -> str:
    return f"{line.path}:{line.line}"


def delete(statement: Statement) -> Step:
    if not statement.keyword:
        require_own_line(statement)
    return Step("delete", statement.position)


def on_node(action: Action, line: Statement, node: cst.CSTNode, text: str = "") -> Step:
    """`node` is one of `fragments.parse_line(line)`."""
    if line.shares_line and (len(line.line_span) > 1 or isinstance(node, cst.ImportAlias)):
        raise _crowded(line)
    number = list(syntax.walk(fragments.parse_line(line))).index(node)
    return Step(action, line.position, text, number)


def require_own_line(line: Statement) -> None:
    """It must be one simple statement, with no other beside or above it on its line."""
    if line.shares_line or not isinstance(fragments.parse_line(line), cst.SimpleStatementLine):
        raise _crowded(line)


def insert(action: Action, statement: Statement, text: str) -> Step:
    if statement.shares_line and not statement.body:
        raise _crowded(statement)
    return Step(action, statement.position, text)


def _crowded(line: Statement) -> DoubtError:
    return DoubtError(f"give each statement at {place(line)} a line of its own")
