"""Find what is new in the Python that a change touches."""

from collections.abc import Iterator, Sequence

from ratchet_gate import paths
from ratchet_gate.detectors import TAGS
from ratchet_gate.git.renames import Edit
from ratchet_gate.pipeline.affected import caused_elsewhere
from ratchet_gate.pipeline.code_change import CodeChange, StepResult
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.pipeline.old_debt import new_and_resolved
from ratchet_gate.pipeline.runner import are_many, run_detectors
from ratchet_gate.pipeline.whole_change import with_those_of_change
from ratchet_gate.policy.baseline import Entry
from ratchet_gate.python.facts.faults import as_skipped
from ratchet_gate.python.model import Statement
from ratchet_gate.result import Finding

_MANY_BYTES = 3_000_000  # of changed files
_MANY_FILES = 100
_MANY_UNITS = 10  # each leads to a few searches


def prepared(job: Job, of_tests: bool, earlier: CodeChange | None = None) -> CodeChange:
    """All that can be done before the rest of the repository has been read."""
    code = CodeChange(job, list(_source_edits(job, of_tests)), of_tests)
    if earlier:  # it has parsed many of the same files
        code.before.modules = earlier.before.modules
        code.after.modules = earlier.after.modules
    code.detectors(TAGS)
    if not job.is_audit and len(code.judged_files) <= _MANY_FILES:
        _touched(code)
    return code


def detect_in_code(code: CodeChange, baseline: Sequence[Entry], *, is_first: bool) -> Detected:
    """If source and tests are both judged, one of the two `is_first`."""
    job = code.job
    detectors = code.detectors(TAGS)
    step = _detect(code)
    findings, resolved = new_and_resolved(step.found, detectors, code)
    findings += caused_elsewhere(detectors, code)
    if code.of_tests:
        from ratchet_gate.pipeline.checks import findings_on_tests  # slow to load

        findings += findings_on_tests(code)
    if is_first:
        findings = with_those_of_change(findings, code)
    ignores = step.ignores
    detected = Detected(findings, ignores=dict(ignores))

    is_whole_audit = job.is_audit and not job.only
    if not is_whole_audit:
        for finding in _other_owners_of_entries(findings, baseline, code):
            detected.unreported.append(finding)
    for path in _files_that_may_waive([*findings, *detected.unreported]) - ignores.keys():
        detected.ignores[path] = code.ignores(path)
        if path not in job.change.written:  # so its comments are not named as new
            detected.old_ignores[path] = code.ignores(path)
    for edit in code.edits:
        if edit.old:
            detected.old_ignores[edit.old] = code.ignores(edit.old, code.before)
    faults = code.after.faults | step.faults
    detected.skipped += as_skipped(fault for fault in faults if job.is_wanted(fault.path))

    # Code that can no longer be read has not been removed.
    unread = {fault.path for fault in faults if not fault.is_in_evidence}
    unread_before = {edit.old for edit in code.edits if edit.new in unread}
    for finding in resolved:
        if job.is_wanted(finding.path) and finding.path not in unread_before:
            detected.resolved.append(finding)
    return detected


def _detect(code: CodeChange) -> StepResult:
    size = sum(len(data) for _, data in code.after.snapshot.stream(code.judged_files))
    if size > _MANY_BYTES or are_many(_touched(code)):
        from ratchet_gate.pipeline.batches import detect_in_batches  # slow to load

        return detect_in_batches(code)
    if len(_touched(code)) > _MANY_UNITS and not code.of_tests:
        code.after.texts.in_main.expect_many()
    return code.detect(code.judged_files, code.detectors(TAGS))


def _files_that_may_waive(findings: Sequence[Finding]) -> set[str]:
    originals = {finding.original.path for finding in findings if finding.original}
    return originals | {finding.path for finding in findings if paths.may_be_code(finding.path)}


def _source_edits(job: Job, of_tests: bool) -> Iterator[Edit]:
    """A free file counts as absent. A file that is only renamed has nothing to be read for."""
    change = job.change
    is_chosen = job.chooser(of_tests)
    old_paths = [edit.old for edit in change.edits if edit.old and is_chosen(edit.old)]
    new_paths = list(filter(is_chosen, change.written))
    old_sources = job.before.among(change.before.python_among(old_paths), with_tests=True)
    new_sources = job.after.among(change.after.python_among(new_paths), with_tests=True)
    for edit in change.edits:
        old = old_sources.get(edit.old or "")
        new = new_sources.get(edit.new or "")
        if old != new:
            yield Edit(None if old is None else edit.old, None if new is None else edit.new)


def _touched(code: CodeChange) -> list[Statement]:
    return [unit for path in code.judged_files for unit in code.lineage.touched(path)]


def _other_owners_of_entries(
    findings: Sequence[Finding], baseline: Sequence[Entry], code: CodeChange
) -> list[Finding]:
    """The old findings that have the shape of a new one, and an entry in the baseline.

    An entry goes to the first finding of its shape, so a new copy would take that of an old one.
    """
    shapes = {(finding.tag, finding.shape) for finding in findings}
    entries = [entry for entry in baseline if (entry.tag, entry.shape) in shapes]
    contested = {(entry.tag, entry.shape) for entry in entries}
    files = set()
    for entry in entries:
        files.add(entry.path)
        name = entry.symbol.rpartition(".")[2]
        files.update(code.after.sources_mentioning(name))  # it may have moved
    for finding in findings:
        if (finding.tag, finding.shape) in contested:
            files.update(place.path for place in finding.related)

    detectors = code.detectors({entry.tag for entry in entries})
    units = list(code.after.units_in(code.after.sources_among(sorted(files))))
    found = run_detectors(detectors, units, code.facts(wants_old=True))
    reported = set(findings)
    return [finding for _, finding in found if finding not in reported]
