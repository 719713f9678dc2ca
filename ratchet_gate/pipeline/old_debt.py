"""Drop each finding that the touched code had before the change. An old finding excuses one new one."""

from collections.abc import Callable

from ratchet_gate.pipeline.detection import Found, detect
from ratchet_gate.pipeline.inspector import Inspector
from ratchet_gate.pipeline.lineage import Novelty
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import Finding, at_least


def without_old_debt(found: Found, inspector: Inspector) -> list[Finding]:
    lineage, before = inspector.lineage, inspector.before
    if not found or not lineage.old_touched:
        return [finding for _, finding in found]
    # Sorted, so that it makes no difference which batch found what.
    news = [
        (inspector.after.statement_at(at), finding)
        for at, finding in sorted(found, key=lambda pair: pair[0])
    ]
    earlier = lineage.predecessors
    suspects = {earlier.get(unit) for unit, _ in news}

    def newness(unit: Statement) -> tuple[bool, bool]:
        """Of a pair, blame the copy that is blamed now."""
        return unit in suspects, unit in lineage.old_touched

    olds = detect(lineage.old_touched, before, {finding.tag for _, finding in found}, newness)
    debts = [(before.statement_at(at), finding) for at, finding in olds]
    old_places = {unit.place: old.place for unit, old in earlier.items() if unit.name != old.name}
    paired = set(earlier.values())

    def is_renamed_with_its_evidence(
        unit: Statement, new: Finding, old_unit: Statement, old: Finding
    ) -> bool:
        """As when a search and replace renames both `load` and its wrapper `_load`."""
        is_unpaired = unit not in earlier and old_unit not in paired
        return is_unpaired and any(old_places.get(place) in old.related for place in new.related)

    tests: list[Callable[[Statement, Finding, Statement, Finding], bool]] = [
        lambda unit, new, old_unit, old: earlier.get(unit) is old_unit and old.shape == new.shape,
        lambda unit, new, old_unit, old: (
            earlier.get(unit) is old_unit and at_least(old.grade, new.grade)
        ),
        lambda unit, new, old_unit, old: old.shape == new.shape,
        is_renamed_with_its_evidence,
    ]
    for is_same in tests:
        for pair in list(news):
            if debt := next(
                (d for d in debts if d[1].tag == pair[1].tag and is_same(*pair, *d)), None
            ):
                debts.remove(debt)
                news.remove(pair)
    return [finding for unit, finding in news if lineage.novelty(unit) > Novelty.MOVED]
