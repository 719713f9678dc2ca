"""The one place that calls a fix safe. It goes by a plan's steps, whichever tag made them.

A step is unsafe unless a proof for its kind stands here. What only the files on disk can tell is
left to `fix/conflicts.py`.
"""

from collections import defaultdict

import libcst as cst

from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.planning.old_imports import is_re_export
from ratchet_gate.detectors.planning.steps import DoubtError
from ratchet_gate.detectors.safety import imports, names
from ratchet_gate.detectors.unused.subjects import subject_on
from ratchet_gate.errors import UnreadableError
from ratchet_gate.plan import Plan, Step
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement


def judged(hit: Hit, facts: Facts) -> Hit:
    """The hit as safe, or with a word on the risk that its advice runs."""
    if not hit.plan or hit.grade != "likely":
        return hit
    try:
        _require_safe(hit.plan, facts)
    except UnreadableError:
        return hit
    except DoubtError as risk:
        return hit._replace(advice=f"{hit.advice} But first {risk}.") if risk.args else hit
    return hit._replace(is_safe=True)


def _require_safe(plan: Plan, facts: Facts) -> None:
    for step in plan.steps:
        _require_proof(step, plan, facts)
    for name in plan.names:
        names.require_unquoted(name, plan, facts)
    for position in plan.moved:
        names.require_movable(facts.codebase.statement_at(position), plan, facts)
    dropped = defaultdict(list)
    for position, name in plan.old_imports:
        dropped[facts.codebase.statement_at(position)].append(name)
    for line, leaving in dropped.items():
        for name in leaving:
            if not (name.startswith("_") or line.scope) or is_re_export(line, name):
                raise DoubtError
            imports.require_not_missed(line, name, leaving, facts)
    for positions in plan.new_imports:
        user, target = map(facts.codebase.statement_at, positions)
        imports.require_harmless(user, target, facts)


def _require_proof(step: Step, plan: Plan, facts: Facts) -> None:
    if step.action == "delete file":
        raise DoubtError
    line = facts.codebase.statement_at(step.position)
    if step.action == "drop" and line.keyword == "def":
        raise DoubtError  # a library may read its caller's variables, as DuckDB and pandas do
    if step.action not in ("delete", "unwrap"):
        if not plan.names:  # an edit is proved only as the upkeep of a name's uses
            raise DoubtError
    elif subject := subject_on(line):
        names.require_out_of_reach(subject, facts)
    elif line.first_word in ("if", "elif"):
        _require_silent(cst.ensure_type(fragments.clause_of(line), cst.If).test)
    elif _guards_import(line):
        imports.require_declared_python(line.module, facts)
    elif not (line.first_word in ("else", "except") or line.is_docstring):  # these go with another
        raise DoubtError


def _guards_import(line: Statement) -> bool:
    return line.first_word == "try" and any(map(imports_of, line.descendants()))


def _require_silent(test: cst.BaseExpression) -> None:
    """Only `is` runs no code of the object's own. To test a lazy result is to fetch it."""
    match test:
        case cst.BooleanOperation(left, _, right):
            _require_silent(left)
            _require_silent(right)
        case cst.UnaryOperation(cst.Not(), inner):
            _require_silent(inner)
        case cst.Comparison(cst.Name(), [cst.ComparisonTarget(cst.Is() | cst.IsNot(), cst.Name())]):
            pass
        case _:
            raise DoubtError(f"make sure that to test `{syntax.bare_line(test)}` has no effect")
