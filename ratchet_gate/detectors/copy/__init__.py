"""`copy`: pasted code, as a run of statements, a table, a value or a method."""

from collections.abc import Iterator

from ratchet_gate.detectors.copy import blocks, literals, methods, seeds, tables
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement


def keys(unit: Statement) -> list[int]:
    return [*seeds.starts_by_key(unit), *literals.keys(unit), *methods.keys(unit)]


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    """No kind reports what an earlier one has."""
    reported: set[int] = set()
    for kind in (blocks, tables, methods, literals):
        hits = [hit for hit in kind.find(unit, facts) if reported.isdisjoint(hit.span or unit.span)]
        for hit in hits:
            reported.update(hit.span or unit.span)
            yield hit


DETECTOR = CodeDetector(tag="copy", rule=find, keys=keys, hidden_by=["exists"])
