"""Run the scans that a change needs. Each is imported only then: loading LibCST takes longer than most checks."""

from dataclasses import replace

from ratchet_gate.manifests import script_block
from ratchet_gate.manifests.formats import may_declare_dependencies
from ratchet_gate.paths import is_python, is_test
from ratchet_gate.pipeline.job import Job, Scan
from ratchet_gate.policy import notes
from ratchet_gate.policy.waivers import WaiverFiles, comment_for


def scan_change(job: Job, stored: WaiverFiles) -> Scan:
    scan = _scan(job, stored)
    for change in job.change.from_other_parents:  # in a merge, what either parent had is not new
        other = _scan(replace(job, change=change), stored)
        also_new = {(finding.tag, finding.path, finding.symbol) for finding in other.findings}
        scan.findings = [f for f in scan.findings if (f.tag, f.path, f.symbol) in also_new]
        scan.skipped = [skipped for skipped in scan.skipped if skipped in other.skipped]
        scan.notes = [note for note in scan.notes if note in other.notes]
    return scan


def _scan(job: Job, stored: WaiverFiles) -> Scan:
    scan, changed = Scan(), job.change.written
    python = [
        path for path in changed if is_python(path) and (job.config.scan_tests or not is_test(path))
    ]
    if any(map(job.inspects, python)):
        after = job.change.after
        with after.repository.reading_ahead(
            after.files[path] for path in after.python_without_tests
        ):
            from ratchet_gate.pipeline.code import add_code
        add_code(job, scan, stored.entries)
    scripts = (data for _, data in job.change.after.stream(filter(is_python, changed)))
    if any(map(may_declare_dependencies, changed)) or any(map(script_block.may_have_one, scripts)):
        from ratchet_gate.pipeline.dependencies import add_dependencies

        add_dependencies(job, scan)
    at_work = (
        None if job.is_audit else {comment_for(finding, scan.ignores) for finding in scan.findings}
    )
    scan.notes += notes.on_ignores(
        scan.ignores, scan.old_ignores, at_work, are_allowed=job.config.ignore_comments
    )
    if not job.is_audit:
        scan.notes += notes.on_marks(stored.added_marks)
        scan.notes += notes.on_baseline(job.change, stored.entries)
        scan.notes += notes.on_generated(job.change, job.after)
    return scan
