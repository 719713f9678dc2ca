"""Weigh the findings of the touched code against those that it had before the change.

An old finding cancels one new one. An old one that is left over is resolved.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from ratchet_gate.detectors.model import CodeDetector
from ratchet_gate.pipeline.code_change import CodeChange
from ratchet_gate.pipeline.runner import Found, run_detectors
from ratchet_gate.python.facts.lineage import Lineage, Novelty
from ratchet_gate.python.facts.pairing import Pairing
from ratchet_gate.python.model import Statement
from ratchet_gate.result import Finding, at_least


@dataclass(frozen=True, eq=False)
class _InUnit:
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
    news = [_InUnit(code.after.statement_at(position), finding) for position, finding in found]
    pairing = Pairing(_old_findings(news, detectors, code), news)
    if pairing.news and pairing.olds:
        _pair(pairing, lineage.predecessors)
    resolved = _not_just_moved(pairing.olds, lineage.undone) if code.job.gives_credit else []
    return _not_just_moved(pairing.news, lineage), resolved


def _not_just_moved(found: Iterable[_InUnit], lineage: Lineage) -> list[Finding]:
    return [each.finding for each in found if lineage.novelty(each.unit) > Novelty.MOVED]


def _old_findings(
    news: list[_InUnit], detectors: Sequence[CodeDetector], code: CodeChange
) -> list[_InUnit]:
    """What the detectors say of the touched code as it was."""
    blamed_now = {code.lineage.predecessors.get(new.unit) for new in news}

    def newness(unit: Statement, _tag: str, _line: int) -> tuple[bool, int]:
        """Of a pair, blame the copy that is blamed now, or else the one that is removed."""
        return unit in blamed_now, code.lineage.undone.novelty(unit)

    if not code.job.gives_credit:
        tags = {new.finding.tag for new in news}
        detectors = [detector for detector in detectors if detector.tag in tags]
    found = run_detectors(detectors, code.lineage.old_touched, code.old_facts(newness))
    return [_InUnit(code.before.statement_at(position), finding) for position, finding in found]


def _pair(pairing: Pairing[_InUnit], predecessors: dict[Statement, Statement]) -> None:
    """Pair those that are one finding, the surest first."""
    old_places = {}
    for unit, old_unit in predecessors.items():
        if unit.name != old_unit.name:
            old_places[unit.place] = old_unit.place
    paired = set(predecessors) | set(predecessors.values())

    def tag_and_shape(each: _InUnit) -> Hashable:
        return each.finding.tag, each.finding.shape

    def shape_in_unit(each: _InUnit) -> Hashable:
        return tag_and_shape(each), predecessors.get(each.unit, each.unit)

    def word_for_word(each: _InUnit) -> Hashable:
        return shape_in_unit(each), *(row for _, row in each.finding.excerpt)

    def tag_in_function(each: _InUnit) -> Hashable:
        """A finding that is named for the outermost function may move anywhere within it."""
        outermost = each.unit.outermost
        function = outermost if each.finding.symbol == outermost.symbol else each.unit
        return each.finding.tag, predecessors.get(function, function)

    def is_no_worse(new: _InUnit, old: _InUnit) -> bool:
        return at_least(old.finding.grade, new.finding.grade)

    def is_renamed_with_its_evidence(new: _InUnit, old: _InUnit) -> bool:
        """As when a search and replace renames both `load` and its wrapper `_load`."""
        if new.unit in paired or old.unit in paired:
            return False
        return any(old_places.get(place) in old.finding.related for place in new.finding.related)

    pairing.pair_by(word_for_word)
    pairing.pair_by(shape_in_unit)  # reformatted
    pairing.pair_by(tag_in_function, is_no_worse)  # edited
    pairing.pair_by(tag_and_shape)  # moved
    if old_places:
        pairing.pair_by(lambda each: each.finding.tag, is_renamed_with_its_evidence)
