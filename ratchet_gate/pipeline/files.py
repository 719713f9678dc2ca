"""Run the detectors that judge new files by their names and places."""

from collections.abc import Iterator

from ratchet_gate.detectors import file_detectors
from ratchet_gate.detectors.model import FileHit
from ratchet_gate.pipeline.job import Job
from ratchet_gate.result import Finding, Place, digest


def findings_on_files(job: Job) -> Iterator[Finding]:
    if job.is_audit or job.focus:
        return
    change = job.change
    new = [path for path, old_path in change.written.items() if old_path != path]
    for path in filter(job.is_wanted, new):
        for detector in file_detectors():
            hits = list(detector.rule(path, change))
            old_path = change.written[path]
            was_so = hits and old_path and any(detector.rule(old_path, change))
            if hits and not was_so and job.after.is_own(path):
                yield from (_finding(hit, detector.tag, path) for hit in hits)


def _finding(hit: FileHit, tag: str, path: str) -> Finding:
    return Finding(
        tag=tag,
        grade=hit.grade,
        path=path,
        line=1,
        end_line=1,
        symbol=path,
        message=hit.message,
        advice=hit.advice,
        related=(Place(hit.related, 1),) if hit.related else (),
        shape=digest(path),
        about="file",
    )
