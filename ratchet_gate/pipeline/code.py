"""Find what is new in the Python that a change touches."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from ratchet_gate import paths
from ratchet_gate.detectors import COMPARING_TAGS, OTHER_TAGS, TAGS
from ratchet_gate.detectors.model import CodeDetector
from ratchet_gate.git.renames import Edit
from ratchet_gate.pipeline.affected import caused_elsewhere
from ratchet_gate.pipeline.code_change import CodeChange, StepResult
from ratchet_gate.pipeline.forks import side_by_side
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.pipeline.old_findings import new_and_resolved
from ratchet_gate.pipeline.runner import run_detectors
from ratchet_gate.pipeline.whole_change import with_those_of_change
from ratchet_gate.policy.baseline import Entry
from ratchet_gate.python.facts.faults import as_skipped
from ratchet_gate.result import Finding

_MANY_FILES = 100
_MANY_UNITS = 10  # each leads to a few searches


def prepared(job: Job, of_tests: bool) -> CodeChange:
    """All that can be done before the rest of the repository has been read."""
    code = _code_change(job, of_tests)
    if not job.is_audit and len(code.judged_files) <= _MANY_FILES:
        code.touched()
    return code


def detect_in_code(code: CodeChange, baseline: Sequence[Entry], *, then_tests: bool) -> Detected:
    job = code.job
    is_small = not code.of_tests and not job.is_audit and not code.is_large
    parts = [partial(_detect_tags, TAGS, code, baseline, with_whole_change=True)]
    if is_small:  # the search for copies is nearly half of the work
        parts = [
            partial(_detect_tags, COMPARING_TAGS, code, baseline),
            partial(_detect_tags, OTHER_TAGS, code, baseline, with_whole_change=True),
        ]
    if then_tests:
        parts.append(partial(_detect_in_tests, code, baseline))
    detected = Detected()
    for each in side_by_side(parts) if is_small else [part() for part in parts]:
        detected.add(each)
    detected.skipped += as_skipped(each for each in detected.faults if job.is_wanted(each.path))
    return detected


def _detect_in_tests(source: CodeChange, baseline: Sequence[Entry]) -> Detected:
    code = _code_change(source.job, of_tests=True)
    if not code.job.is_audit:  # many of the same files are parsed already
        code.before.modules = source.before.modules
        code.after.modules = source.after.modules
    return _detect_tags(TAGS, code, baseline)


def _code_change(job: Job, of_tests: bool) -> CodeChange:
    return CodeChange(job, list(_source_edits(job, of_tests)), of_tests)


def _detect_tags(
    tags: Collection[str],
    code: CodeChange,
    baseline: Sequence[Entry],
    with_whole_change: bool = False,
) -> Detected:
    job = code.job
    detectors = code.detectors(tags)
    step = _detect(code, detectors)
    findings, resolved = new_and_resolved(step.found, detectors, code)
    findings += caused_elsewhere(detectors, code)
    if code.of_tests:
        from ratchet_gate.pipeline.checks import findings_on_tests  # slow to load

        findings += findings_on_tests(code)
    if with_whole_change:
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
    detected.faults = code.after.faults | step.faults

    # Code that can no longer be read has not been removed.
    unread = {fault.path for fault in detected.faults if not fault.is_in_evidence}
    unread_before = {edit.old for edit in code.edits if edit.new in unread}
    for finding in resolved:
        if job.is_wanted(finding.path) and finding.path not in unread_before:
            detected.resolved.append(finding)
    return detected


def _detect(code: CodeChange, detectors: Sequence[CodeDetector]) -> StepResult:
    if code.is_large:
        from ratchet_gate.pipeline.batches import detect_in_batches  # slow to load

        return detect_in_batches(code)
    if len(code.touched()) > _MANY_UNITS and not code.of_tests:
        code.after.texts.in_main.expect_many()
    return code.detect(code.judged_files, detectors)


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
