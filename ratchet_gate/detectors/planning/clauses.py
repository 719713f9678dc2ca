"""Steps that delete, unwrap or replace clauses and loops."""

from collections.abc import Sequence

import libcst as cst

from ratchet_gate.detectors.planning.steps import DoubtError
from ratchet_gate.plan import Step
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.text.statement import Statement


def remove(clause: Statement) -> Step:
    require_no_declaration(clause)
    _require_whole_lines(clause)
    return Step("delete", clause.position)


def require_no_declaration(clause: Statement) -> None:
    """Even where it never runs, each of these changes what its function is."""
    for word in ("global", "nonlocal"):
        if any(line.first_word == word for line in clause.mentioning(word)):
            raise DoubtError(
                f"move the `{word}` out of the branch, as it holds for all the function"
            )
    yields = [line for line in clause.unit.mentioning("yield") if _yields(line, clause.unit)]
    if yields and all(map(clause.holds, yields)):
        raise DoubtError("keep the function a generator, as the branch holds its only `yield`")


def _yields(line: Statement, function: Statement) -> bool:
    nodes = syntax.walk(fragments.parse_line(line), leaves=(cst.Lambda,))
    return line.unit is function and any(isinstance(node, cst.Yield) for node in nodes)


def unwrap(clause: Statement) -> Step:
    """Keeps its block. A string of several lines could not be moved to the left."""
    has_long_string = any(
        len(line.line_span) > line.code.count("\n") + 1 for line in clause.descendants()
    )
    if clause.shares_line or has_long_string:
        raise DoubtError
    return Step("unwrap", clause.position)


def replace(statements: Sequence[Statement], at: Statement, code: str) -> list[Step]:
    """Deletes the statements, and puts one line of code where `at` was."""
    for statement in statements:
        if statement.module.comments_between(statement.start, statement.end):
            raise DoubtError("move its comments to where they will still make sense")
    if "\n" in code:
        raise DoubtError
    return [Step("insert before", at.position, code), *map(remove, statements)]


def _require_whole_lines(statement: Statement) -> None:
    code = statement.module.code
    starts_line = statement.start == 0 or code[statement.start - 1] == "\n"
    if not starts_line or code[statement.end : statement.end + 1] not in ("", "\n"):
        raise DoubtError
