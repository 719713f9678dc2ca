"""Steps that delete, unwrap or replace clauses and loops."""

import ast
from collections.abc import Sequence

from ratchet_gate.plan import DoubtError, Step
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.text.lexer import mask


def remove(clause: Statement) -> Step:
    require_no_declaration(clause)
    _require_no_lost_variable(clause)
    return _delete(clause)


def _delete(clause: Statement) -> Step:
    if clause.shares_row and not clause.body:
        raise DoubtError
    return Step("delete", clause.position)


def require_no_declaration(clause: Statement) -> None:
    """Even where it never runs, each of these changes what its function is."""
    for line in clause.descendants():
        if line.kind in ("global", "nonlocal"):
            raise DoubtError(
                f"move the `{line.kind}` out of the branch, as it holds for all the function"
            )
    yields = list(filter(_yields, clause.unit.own_lines()))
    if yields and all(map(clause.holds, yields)):
        raise DoubtError("keep the function a generator, as the branch holds its only `yield`")


def _require_no_lost_variable(clause: Statement) -> None:
    """Without its bindings, a local's other uses would mean a global, or be an error."""
    scope = clause.scope
    for name in {name for line in clause.lines() for name in line.own_uses}:
        own = [each for each in scope.bindings(name) if each.scope is scope]
        is_lost = scope.is_local and own and all(clause.holds(each.line) for each in own)
        if is_lost and not all(clause.holds(use.line) for use in scope.uses(name)):
            raise DoubtError(f"give `{name}` a value outside the branch")


def _yields(line: Statement) -> bool:
    parts = nodes.walk(line.node, leaves=(ast.Lambda,))
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in parts)


def unwrap(clause: Statement) -> Step:
    """Keeps its block. A string of several lines could not be moved to the left."""
    code, _ = mask(clause.text)
    if clause.shares_row or code.count("\n") < len(clause.span) - 1:
        raise DoubtError
    return Step("unwrap", clause.position)


def replace(statements: Sequence[Statement], at: Statement, code: str) -> list[Step]:
    """Deletes the statements, and puts one line of code where `at` was."""
    for statement in statements:
        if statement.module.comments_on(statement.span):
            raise DoubtError("move its comments to where they will still make sense")
    if "\n" in code:
        raise DoubtError
    return [Step("insert before", at.position, code), *map(_delete, statements)]
