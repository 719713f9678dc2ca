"""`defensive`: a guard or fallback that cannot matter."""

from collections.abc import Iterator

from ratchet_gate.detectors.defensive import (
    branches,
    expressions,
    handlers,
    imports,
    probes,
    settled,
)
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in unit.own_lines():
        for kind in (imports, probes, settled, branches, handlers, expressions):
            yield from kind.find(line, facts)


DETECTOR = CodeDetector(tag="defensive", rule=find)
