"""Run the detectors that judge source and tests at once."""

from dataclasses import replace

from ratchet_gate.detectors import check_detectors
from ratchet_gate.detectors.model import ChangeDetector
from ratchet_gate.pipeline.code_change import CodeChange
from ratchet_gate.pipeline.runner import finding_of
from ratchet_gate.result import Finding, Place


def with_those_of_change(findings: list[Finding], code: CodeChange) -> list[Finding]:
    """A finding that one of theirs explains loses its fix, even if their tag is disabled."""
    job = code.job
    for detector in () if job.is_audit or job.focus else check_detectors(ChangeDetector, ()):
        may_explain = any(each.tag == detector.explains for each in findings)
        if detector.tag in job.config.disable and not may_explain:
            continue
        hits = detector.rule(job.change, code.old_facts(), code.facts())
        own = [finding_of(hit, detector.tag, hit.at) for hit in hits if hit.at]
        findings = [
            _explained(each, own) if each.tag == detector.explains else each for each in findings
        ]
        findings += [each for each in own if job.is_wanted(each.path)]
    return findings


def _explained(finding: Finding, causes: list[Finding]) -> Finding:
    place = Place(finding.path, finding.line)
    cause = next((each for each in causes if place in each.related), None)
    if not cause:
        return finding
    advice = (
        f"{cause.path}:{cause.line} still asks for `{cause.symbol}`, which is gone. "
        "If this has taken its place, use it there."
    )
    return replace(finding, advice=advice, fix=None, plan=None)
