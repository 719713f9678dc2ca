"""Drop each finding that the touched code had before. An old finding excuses one new one."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ratchet_gate.pipeline.code_change import CodeChange
from ratchet_gate.pipeline.runner import Found, Side, run_detectors
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import Finding, at_least


@dataclass(frozen=True, eq=False)
class _Debt:
    """A finding, with the unit that it was made for."""

    unit: Statement
    finding: Finding


def without_old_debt(found: list[Found], code: CodeChange) -> list[Finding]:
    lineage = code.lineage
    if not found or not lineage.old_touched:
        return [finding for _, finding in found]
    # Sorted, so that it makes no difference which batch found what.
    found = sorted(found, key=lambda each: each.position)
    news = [_Debt(code.after.statement_at(position), finding) for position, finding in found]
    olds = _old_debts(news, code)
    _excuse_all(news, olds, lineage.predecessors)
    return [new.finding for new in news if lineage.novelty(new.unit) > Novelty.MOVED]


def _old_debts(news: list[_Debt], code: CodeChange) -> list[_Debt]:
    """What the same detectors say of the touched code as it was."""
    old_touched = code.lineage.old_touched
    blamed_now = {code.lineage.predecessors.get(new.unit) for new in news}

    def newness(unit: Statement, _tag: str, _line: int) -> tuple[bool, bool]:
        """Of a pair, blame the copy that is blamed now."""
        return unit in blamed_now, unit in old_touched

    tags = {new.finding.tag for new in news}
    detectors = [detector for detector in code.detectors if detector.tag in tags]
    found = run_detectors(detectors, old_touched, Side(code.before, code.lineage.undone(), newness))
    return [_Debt(code.before.statement_at(position), finding) for position, finding in found]


def _excuse_all(
    news: list[_Debt], olds: list[_Debt], predecessors: dict[Statement, Statement]
) -> None:
    """Take the pairs that are one finding out of both lists, the surest pairs first."""
    old_places = {}
    for unit, old_unit in predecessors.items():
        if unit.name != old_unit.name:
            old_places[unit.place] = old_unit.place
    paired = set(predecessors) | set(predecessors.values())

    def unit_as_it_was(debt: _Debt) -> Statement:
        return predecessors.get(debt.unit, debt.unit)

    def is_no_worse(new: _Debt, old: _Debt) -> bool:
        return at_least(old.finding.grade, new.finding.grade)

    def is_renamed_with_its_evidence(new: _Debt, old: _Debt) -> bool:
        """As when a search and replace renames both `load` and its wrapper `_load`."""
        if new.unit in paired or old.unit in paired:
            return False
        return any(old_places.get(place) in old.finding.related for place in new.finding.related)

    _excuse(news, olds, key=lambda debt: (unit_as_it_was(debt), debt.finding.shape))
    _excuse(news, olds, key=unit_as_it_was, is_same=is_no_worse)
    _excuse(news, olds, key=lambda debt: debt.finding.shape)
    if old_places:
        _excuse(news, olds, key=lambda debt: None, is_same=is_renamed_with_its_evidence)


def _excuse(
    news: list[_Debt],
    olds: list[_Debt],
    key: Callable[[_Debt], Hashable],
    is_same: Callable[[_Debt, _Debt], bool] | None = None,
) -> None:
    """Pair findings of one tag and key, one to one, and take them out of both lists."""
    waiting = defaultdict(list)
    for old in olds:
        waiting[old.finding.tag, key(old)].append(old)
    paired = set()
    for new in news:
        candidates = waiting[new.finding.tag, key(new)]
        for old in candidates:
            if is_same is None or is_same(new, old):
                candidates.remove(old)
                paired.update([new, old])
                break
    news[:] = [new for new in news if new not in paired]
    olds[:] = [old for old in olds if old not in paired]
