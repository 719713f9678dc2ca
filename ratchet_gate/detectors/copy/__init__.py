"""`copy`: pasted code, as a run of statements or as a table."""

from collections.abc import Iterator

from ratchet_gate.detectors.copy import blocks, seeds, tables
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    reported: set[int] = set()
    for hit in blocks.find(unit, facts):
        reported.update(hit.span or ())
        yield hit
    for hit in tables.find(unit, facts):
        if reported.isdisjoint(hit.span or ()):
            yield hit


DETECTOR = CodeDetector(
    tag="copy",
    rule=find,
    keys=seeds.starts_by_key,
    hidden_by=["exists"],
)
