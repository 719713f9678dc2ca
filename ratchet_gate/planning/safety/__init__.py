"""The one place that calls a fix safe. It goes by a plan's steps, whichever tag made them.

A step is unsafe unless a proof for its kind stands here. What only the files on disk can tell is
left to `fix/conflicts.py`.
"""

import ast
from collections import defaultdict

from ratchet_gate.plan import DoubtError, Plan, Step
from ratchet_gate.planning.old_imports import is_re_export
from ratchet_gate.planning.safety import imports, moves, names
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import subject_on
from ratchet_gate.python.model import Statement


def require_safe(plan: Plan, facts: Facts) -> None:
    for step in plan.steps:
        _require_proof(step, plan, facts)
    for name in plan.names:
        names.require_unquoted(name, plan, facts)
    for name in plan.unpatched:
        imports.require_unreplaced(name, plan, facts)
    for position in plan.moved:
        moves.require_unnoticed(facts.codebase.statement_at(position), plan, facts)
    dropped = defaultdict(list)
    for position, name in plan.old_imports:
        dropped[facts.codebase.statement_at(position)].append(name)
    for line, leaving in dropped.items():
        for name in leaving:
            if not (name.startswith("_") or line.enclosing) or is_re_export(line, name):
                raise DoubtError
            imports.require_not_missed(line, name, leaving, facts)
    for positions in plan.new_imports:
        user, target = map(facts.codebase.statement_at, positions)
        imports.require_harmless(user, target, facts)


def _require_proof(step: Step, plan: Plan, facts: Facts) -> None:
    if step.action == "delete file":
        raise DoubtError
    line = facts.codebase.statement_at(step.position)
    if step.action == "drop" and line.kind == "def":
        raise DoubtError  # a library may read its caller's variables, as DuckDB and pandas do
    if step.action not in ("delete", "unwrap"):
        if not plan.names:  # an edit is proved only as the upkeep of a name's uses
            raise DoubtError
    elif subject := subject_on(line):
        names.require_out_of_reach(subject, facts)
    elif line.kind in ("if", "elif"):
        _require_silent(line.node.test, line)
    elif _guards_import(line):
        imports.require_declared_python(line.module, facts)
    elif not (line.kind in ("else", "except") or line.is_docstring):  # these go with another
        raise DoubtError


def _guards_import(line: Statement) -> bool:
    return line.kind == "try" and any(each.imports for each in line.descendants())


def _require_silent(test: ast.expr, line: Statement) -> None:
    """Only `is` runs no code of the object's own. To test a lazy result is to fetch it."""
    match test:
        case ast.BoolOp(_, [*inner]):
            for part in inner:
                _require_silent(part, line)
        case ast.UnaryOp(ast.Not(), operand):
            _require_silent(operand, line)
        case ast.Compare(ast.Name(), [ast.Is() | ast.IsNot()], [ast.Name() | ast.Constant()]):
            pass
        case _:
            raise DoubtError(f"make sure that to test `{line.source_of(test)}` has no effect")
