"""`defensive`: a guard or fallback that cannot matter."""

from collections.abc import Iterator

from ratchet_gate.detectors.defensive import branches, imports, probes, settled
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in unit.own_lines():
        yield from imports.find(line, facts)
        yield from probes.find(line, facts)
        yield from settled.find(line, facts)
        yield from branches.find(line, facts)


DETECTOR = CodeDetector(tag="defensive", rule=find)
