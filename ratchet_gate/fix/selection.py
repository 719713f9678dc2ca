"""Choose fixes that can be applied together. Each was planned as if it were the only one."""

from collections.abc import Iterable, Iterator

from ratchet_gate.plan import Plan, Step, deletions, joined
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.result import Finding

_Plans = dict[Finding, Plan]
_Rows = set[tuple[str, int]]  # lines of files


def compatible(plans: _Plans, codebase: Codebase) -> Iterator[_Plans]:
    """Gives them in groups. All of a group must be applied, or none."""
    changed: _Rows = set()
    kept: _Rows = set()
    rewired: set[str] = set()
    loaded: set[str] = set()
    for group in _groups(plans):
        plan = joined(group.values())
        own_changed = _changed_rows(plan.steps, codebase)
        own_kept = _kept_rows(plan, codebase)
        if not own_changed.isdisjoint(changed) or not own_changed.isdisjoint(kept):
            continue
        if not own_kept.isdisjoint(changed):
            continue
        # Two new imports may clash, or close a cycle that neither does alone.
        if loaded.intersection(plan.rewired) or rewired.intersection(plan.rewired + plan.loaded):
            continue
        changed |= own_changed
        kept |= own_kept
        rewired.update(plan.rewired)
        loaded.update(plan.loaded)
        yield group


def _groups(plans: _Plans) -> list[_Plans]:
    """Unused code that uses other such code is one group, so that a chain takes one round."""
    needed = {position for plan in plans.values() for position in plan.needs}
    linked = {}
    alone = []
    for finding, plan in plans.items():
        if plan.needs or not needed.isdisjoint(deletions(plan)):
            linked[finding] = plan
        else:
            alone.append({finding: plan})
    return [linked, *alone] if linked else alone


def _changed_rows(steps: Iterable[Step], codebase: Codebase) -> _Rows:
    rows: _Rows = set()
    for step in steps:
        path, _ = step.position
        if step.action == "delete file":
            span = range(1, len(codebase.module(path).rows) + 1)
        else:
            statement = codebase.statement_at(step.position)
            last = statement.end if step.action in ("delete", "unwrap") else statement.header_end
            span = range(statement.first_row, last + 1)
        rows.update((path, number) for number in span)
    return rows


def _kept_rows(plan: Plan, codebase: Codebase) -> _Rows:
    statements = map(codebase.statement_at, plan.kept)
    return {(each.path, number) for each in statements for number in each.span}
