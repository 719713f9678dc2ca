"""Find what a change causes in code that it does not touch."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ratchet_gate.detectors.model import CodeDetector
from ratchet_gate.pipeline.code_change import CodeChange
from ratchet_gate.pipeline.runner import run_detectors
from ratchet_gate.python.model import Statement
from ratchet_gate.result import Finding


def caused_elsewhere(detectors: Iterable[CodeDetector], code: CodeChange) -> list[Finding]:
    if not code.lineage.old_touched:
        return []
    findings = []
    for detector in detectors:
        if detector.affected:
            units = []
            for unit in detector.affected(code.facts()):
                if code.job.judges_code_in(unit.path) and not code.lineage.is_touched(unit):
                    units.append(unit)
            findings += _new_findings(detector, units, code)
    return findings


def _new_findings(
    detector: CodeDetector, units: list[Statement], code: CodeChange
) -> list[Finding]:
    """Those that the same units did not have before the change."""
    old_facts = code.old_facts()

    @cache
    def old_units_by_text(path: str) -> dict[str, list[Statement]]:
        by_text = defaultdict(list)
        for unit in code.before.module(path).units:
            by_text[unit.text].append(unit)
        return by_text

    findings = []
    for position, finding in run_detectors([detector], units, code.facts()):
        text = code.after.statement_at(position).text
        old_path = code.job.change.written.get(finding.path) or finding.path
        old_units = old_units_by_text(old_path).get(text, [])
        olds = run_detectors([detector], old_units, old_facts)
        if all(old.symbol != finding.symbol for _, old in olds):
            findings.append(finding)
    return findings
