"""`defensive`: a guard or fallback that cannot matter."""

import re
from collections.abc import Iterator

from ratchet_gate.detectors.defensive import branches, imports, probes, settled
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_GUARD = re.compile(r"if\b|try\b|except\b|attr\b|or\b|and\b")


def may_guard(unit: Statement) -> bool:
    return bool(_GUARD.search(unit.own_text))


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in unit.own_lines():
        yield from imports.find(line, unit, facts)
        yield from probes.find(line, unit, facts)
        yield from settled.find(line, unit, facts)
        yield from branches.find(line, unit, facts)


DETECTOR = CodeDetector(tag="defensive", prefilter=may_guard, rule=find)
