"""Find what is new in the Python that a change touches."""

from collections.abc import Iterator, Sequence

from ratchet_gate.git.repository import Edit
from ratchet_gate.paths import is_python
from ratchet_gate.pipeline.batches import inspect_in_batches
from ratchet_gate.pipeline.detection import TAGS, are_many, detect
from ratchet_gate.pipeline.inspector import Inspection, Inspector, ignores_of
from ratchet_gate.pipeline.job import Job, Scan
from ratchet_gate.pipeline.old_debt import without_old_debt
from ratchet_gate.policy.baseline import Entry
from ratchet_gate.python.facts.faults import as_skipped
from ratchet_gate.result import Finding

_MANY_BYTES = 3_000_000  # of changed files


def add_code(job: Job, scan: Scan, entries: Sequence[Entry]) -> None:
    inspector = Inspector(job, list(_source_edits(job)))
    inspection = _inspect(inspector)
    scan.findings += (findings := without_old_debt(inspection.found, inspector))
    if job.only or not job.is_audit:
        scan.standing += _standing(findings, entries, inspector)
    scan.ignores |= inspection.ignores | {
        finding.path: inspector.ignores(finding.path) for finding in scan.standing
    }
    scan.old_ignores += [
        each
        for edit in inspector.edits
        if edit.old
        for each in ignores_of(edit.old, inspector.before)
    ]
    scan.skipped += as_skipped(
        f for f in inspection.faults | inspector.after.faults if job.is_wanted(f.path)
    )


def _source_edits(job: Job) -> Iterator[Edit]:
    """A free file counts as absent. A file that is only renamed has nothing to be read for."""
    change, with_tests = job.change, job.config.scan_tests
    old = job.before.among(
        (e.old for e in change.edits if e.old and is_python(e.old)), with_tests=with_tests
    )
    new = job.after.among(filter(is_python, change.written), with_tests=with_tests)
    for edit in change.edits:
        if old.get(edit.old or "") != new.get(edit.new or ""):
            yield Edit(edit.old if edit.old in old else None, edit.new if edit.new in new else None)


def _inspect(inspector: Inspector) -> Inspection:
    files = list(inspector.judged)
    size = sum(len(data) for _, data in inspector.job.change.after.stream(files))
    if size > _MANY_BYTES or are_many(
        unit for path in files for unit in inspector.lineage.touched(path)
    ):
        return inspect_in_batches(inspector)
    return inspector.inspect(files, with_exists=True)


def _standing(
    findings: Sequence[Finding], entries: Sequence[Entry], inspector: Inspector
) -> list[Finding]:
    """Other findings that may own the baseline entries which these could take."""
    codebase = inspector.after
    shapes = {(finding.tag, finding.shape) for finding in findings} & {
        (entry.tag, entry.shape) for entry in entries
    }
    files = {
        other.path
        for finding in findings
        if (finding.tag, finding.shape) in shapes
        for other in finding.related
    }
    for entry in entries:
        if (entry.tag, entry.shape) in shapes:
            name = entry.symbol.rpartition(".")[2]
            files |= {
                entry.path,
                *(module.path for module in codebase.modules_mentioning(name, sources_only=True)),
            }
    units = [
        unit
        for path in codebase.sources_among(sorted(files))
        for unit in codebase.module(path).units
    ]
    found, reported = (
        detect(units, codebase, TAGS.intersection(dict(shapes)), inspector.newness),
        set(findings),
    )
    return [finding for _, finding in found if finding not in reported]
