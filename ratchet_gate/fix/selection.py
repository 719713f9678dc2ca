"""Choose fixes that can be applied together. Each was planned as if it were the only one."""

from collections.abc import Iterable, Iterator

from ratchet_gate.plan import Plan, Step
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.result import Finding

_Rows = set[tuple[str, int]]  # lines of files


def compatible(findings: Iterable[Finding], codebase: Codebase) -> Iterator[Finding]:
    steps: set[Step] = set()
    changed: _Rows = set()
    kept: _Rows = set()
    rewired: set[str] = set()
    loaded: set[str] = set()
    for finding in findings:
        plan = finding.plan
        assert plan
        # Two plans may share a deletion, as when one unused function uses two others.
        own_steps = [step for step in plan.steps if step.action != "delete" or step not in steps]
        own_changed = _changed_rows(own_steps, codebase)
        own_kept = _kept_rows(plan, codebase)
        if not own_changed.isdisjoint(changed) or not own_changed.isdisjoint(kept):
            continue
        if not own_kept.isdisjoint(changed):
            continue
        # Two new imports may clash, or close a cycle that neither does alone.
        if loaded.intersection(plan.rewired) or rewired.intersection(plan.rewired + plan.loaded):
            continue
        steps.update(plan.steps)
        changed |= own_changed
        kept |= own_kept
        rewired.update(plan.rewired)
        loaded.update(plan.loaded)
        yield finding


def _changed_rows(steps: Iterable[Step], codebase: Codebase) -> _Rows:
    rows: _Rows = set()
    for step in steps:
        path, _ = step.position
        if step.action == "delete file":
            module = codebase.module(path)
            span = module.lines_between(0, len(module.text))
        elif step.action in ("delete", "unwrap"):
            statement = codebase.statement_at(step.position)
            span = statement.module.lines_between(statement.text_start, statement.end)
        else:
            span = codebase.statement_at(step.position).line_span
        rows.update((path, number) for number in span)
    return rows


def _kept_rows(plan: Plan, codebase: Codebase) -> _Rows:
    statements = map(codebase.statement_at, plan.kept)
    return {(each.path, number) for each in statements for number in each.span}
