"""Weigh the findings of the touched code against those that it had before the change.

An old finding excuses one new one. An old one that is left over is resolved.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from ratchet_gate.detectors.model import CodeDetector
from ratchet_gate.pipeline.code_change import CodeChange
from ratchet_gate.pipeline.runner import Found, run_detectors
from ratchet_gate.python.facts.lineage import Lineage, Novelty
from ratchet_gate.python.model import Statement
from ratchet_gate.result import Finding, at_least


@dataclass(frozen=True, eq=False)
class _Debt:
    """A finding, with the unit that it was made for."""

    unit: Statement
    finding: Finding


def new_and_resolved(
    found: list[Found], detectors: Sequence[CodeDetector], code: CodeChange
) -> tuple[list[Finding], list[Finding]]:
    lineage = code.lineage
    if not (found or code.job.gives_credit) or not lineage.old_touched:
        return [finding for _, finding in found], []
    # Sorted, so that it makes no difference which batch found what.
    found = sorted(found, key=lambda each: (each.position, each.finding.tag))
    news = [_Debt(code.after.statement_at(position), finding) for position, finding in found]
    undone = lineage.undone
    olds = _old_debts(news, detectors, code, undone)
    if news and olds:
        _excuse_all(news, olds, lineage.predecessors)
    resolved = _not_just_moved(olds, undone) if code.job.gives_credit else []
    return _not_just_moved(news, lineage), resolved


def _not_just_moved(debts: list[_Debt], lineage: Lineage) -> list[Finding]:
    return [debt.finding for debt in debts if lineage.novelty(debt.unit) > Novelty.MOVED]


def _old_debts(
    news: list[_Debt], detectors: Sequence[CodeDetector], code: CodeChange, undone: Lineage
) -> list[_Debt]:
    """What the detectors say of the touched code as it was."""
    old_touched = code.lineage.old_touched
    blamed_now = {code.lineage.predecessors.get(new.unit) for new in news}

    def newness(unit: Statement, _tag: str, _line: int) -> tuple[bool, int]:
        """Of a pair, blame the copy that is blamed now, or else the one that is removed."""
        return unit in blamed_now, undone.novelty(unit)

    if not code.job.gives_credit:
        tags = {new.finding.tag for new in news}
        detectors = [detector for detector in detectors if detector.tag in tags]
    found = run_detectors(detectors, old_touched, code.old_facts(newness))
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

    def named_function_as_it_was(debt: _Debt) -> Statement:
        """A finding that is named for the outermost function may move anywhere within it."""
        outermost = debt.unit.outermost
        if debt.finding.symbol != outermost.symbol:
            return unit_as_it_was(debt)
        return predecessors.get(outermost, outermost)

    def is_no_worse(new: _Debt, old: _Debt) -> bool:
        return at_least(old.finding.grade, new.finding.grade)

    def is_renamed_with_its_evidence(new: _Debt, old: _Debt) -> bool:
        """As when a search and replace renames both `load` and its wrapper `_load`."""
        if new.unit in paired or old.unit in paired:
            return False
        return any(old_places.get(place) in old.finding.related for place in new.finding.related)

    def word_for_word(debt: _Debt) -> Hashable:
        return unit_as_it_was(debt), debt.finding.shape, *(row for _, row in debt.finding.excerpt)

    _excuse(news, olds, key=word_for_word)
    _excuse(news, olds, key=lambda debt: (unit_as_it_was(debt), debt.finding.shape))  # reformatted
    _excuse(news, olds, key=named_function_as_it_was, is_same=is_no_worse)  # edited
    _excuse(news, olds, key=lambda debt: debt.finding.shape)  # moved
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
