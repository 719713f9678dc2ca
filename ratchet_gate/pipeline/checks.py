"""Run the detectors that compare a project's checks before and after a change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ratchet_gate import paths
from ratchet_gate.detectors import check_detectors
from ratchet_gate.detectors.model import CheckHit, SettingsDetector, SuiteDetector
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.policy.ignores import ignores_of_any_file
from ratchet_gate.result import Finding, Skipped, digest
from ratchet_gate.suite import files
from ratchet_gate.suite.settings import tools_of

if TYPE_CHECKING:
    from ratchet_gate.pipeline.code_change import CodeChange


def findings_on_tests(code: CodeChange) -> Iterator[Finding]:
    job = code.job
    for detector in () if job.is_audit else check_detectors(SuiteDetector, job.config.disable):
        hits = detector.rule(job.change, code.old_facts(), code.facts())
        yield from _findings(hits, detector.tag, job)


def detect_in_settings(job: Job, changed: list[str]) -> Detected:
    change = job.change
    detected = Detected()
    changed = [path for path in changed if job.after.is_own(path) and not files.is_data(path)]
    for detector in check_detectors(SettingsDetector, job.config.disable):
        detected.findings += _findings(detector.rule(changed, change), detector.tag, job)
    for side, ignores in ((change.before, detected.old_ignores), (change.after, detected.ignores)):
        for path, data in side.stream(changed):
            ignores[path] = ignores_of_any_file(path, data)
    faults = {path: f"formerly, {why}" for path, why in tools_of(change.before).faults.items()}
    for path, fault in (faults | tools_of(change.after).faults).items():
        is_compared = files.is_kept(paths.parent(path), change)
        if job.is_wanted(path) and is_compared:
            detected.skipped.append(Skipped(path, f"its checks were not compared: {fault}"))
    return detected


def _findings(hits: Iterable[CheckHit], tag: str, job: Job) -> Iterator[Finding]:
    for hit in hits:
        if job.is_wanted(hit.place.path):
            yield Finding(
                tag=tag,
                grade=hit.grade,
                path=hit.place.path,
                line=hit.place.line,
                end_line=hit.place.line,
                symbol=hit.symbol,
                message=hit.message,
                advice=hit.advice,
                shape=digest(hit.symbol, hit.loss),
                about="removed check" if hit.is_removed else "check",
            )
