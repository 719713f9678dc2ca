"""Run the detectors that a change needs.

Each kind is imported only when it is needed, since loading is a large part of most checks.
"""

from collections.abc import Iterable
from dataclasses import replace

from ratchet_gate import paths
from ratchet_gate.detectors import TAGS_READING_TESTS, rule
from ratchet_gate.git.blobs import BLOBS_AHEAD
from ratchet_gate.git.change import Snapshot
from ratchet_gate.manifests.formats import may_declare_dependencies
from ratchet_gate.pipeline.files import findings_on_files
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.policy import notes
from ratchet_gate.policy.waivers import WaiverFiles, by_place, comment_for
from ratchet_gate.result import Finding
from ratchet_gate.suite import files


def detect(job: Job, waiver_files: WaiverFiles) -> Detected:
    detected = _detect_against_one_parent(job, waiver_files)
    for change in job.change.from_other_parents:  # in a merge, what either parent had is not new
        other = _detect_against_one_parent(replace(job, change=change), waiver_files)
        also_new = set(map(_subject, other.findings))
        detected.findings = [each for each in detected.findings if _subject(each) in also_new]
        also_resolved = set(map(_subject, other.resolved))
        detected.resolved = [each for each in detected.resolved if _subject(each) in also_resolved]
        detected.skipped = [skipped for skipped in detected.skipped if skipped in other.skipped]
        detected.notes = [note for note in detected.notes if note in other.notes]
    return detected


def _subject(finding: Finding) -> tuple[str, str, str]:
    return finding.tag, finding.path, finding.symbol


def _detect_against_one_parent(job: Job, waiver_files: WaiverFiles) -> Detected:
    detected = Detected()
    if may_declare_dependencies(job.changed_paths, job.change.after):
        from ratchet_gate.pipeline.dependencies import detect_in_manifests

        detected.add(detect_in_manifests(job))
    detected.add(_in_code(job, waiver_files))
    if not job.is_audit and (changed := files.setting_up_checks(job.change)):
        from ratchet_gate.pipeline.checks import detect_in_settings

        detected.add(detect_in_settings(job, changed))
    if (job.config.rules or job.config.code_rules) and rule.TAG not in job.config.disable:
        from ratchet_gate.pipeline.rules import detect_by_rules

        detected.add(detect_by_rules(job, waiver_files.entries))
    detected.findings += findings_on_files(job)
    detected.notes += _notes_on_waivers(job, detected, waiver_files)
    return detected


def _in_code(job: Job, waiver_files: WaiverFiles) -> Detected:
    has_source = _has_python_to_judge(job)
    has_tests = _has_tests_to_judge(job)
    if not has_source and not has_tests:
        return Detected()
    blobs = _evidence(job.change.after)
    with job.repository.reading_ahead(blobs):  # git works meanwhile
        from ratchet_gate.pipeline.code import detect_in_code, prepared

        code = prepared(job, of_tests=not has_source)
    return detect_in_code(code, waiver_files.entries, then_tests=has_source and has_tests)


def _evidence(snapshot: Snapshot) -> list[str]:
    """The blobs of the source. If git has time for them, also those that may be searched next."""
    wanted = snapshot.python_without_tests
    if len(snapshot.python_files) <= BLOBS_AHEAD and not snapshot.repository.is_partial_clone:
        manual = filter(paths.is_manual, snapshot.files)
        wanted = [*snapshot.python_files, *manual][:BLOBS_AHEAD]
    return [snapshot.files[path] for path in wanted]


def _has_python_to_judge(job: Job) -> bool:
    """A file that is deleted counts too, since other code may have been there only for it."""
    judged = list(filter(job.chooser(False), filter(job.judges_code_in, job.change.paths)))
    if any(map(paths.is_python, judged)):
        return True
    bare = [path for path in judged if not paths.has_suffix(path)]
    sides = (job.change.after, job.change.before) if bare else ()
    return any(side.python_among(bare) for side in sides)


def _has_tests_to_judge(job: Job) -> bool:
    """A setting may leave some out."""
    if set(TAGS_READING_TESTS) <= set(job.config.disable):
        return False
    for path in filter(job.judges_code_in, job.change.paths):
        if paths.is_python(path) and files.is_test(path, job.change):
            return True
        if paths.name(path) in files.SETTINGS["pytest"] and not job.is_audit:
            return True
    return False


def _notes_on_waivers(job: Job, detected: Detected, waiver_files: WaiverFiles) -> list[str]:
    ignores = detected.ignores
    old = [ignore for in_file in detected.old_ignores.values() for ignore in in_file]
    are_allowed = job.config.ignore_comments
    covered = {}
    if not job.is_audit:
        covering = by_place(ignores)
        for finding in detected.findings:
            if ignore := comment_for(finding, covering):
                covered[finding] = ignore
    at_work = None if job.is_audit else set(covered.values())
    found = list(notes.on_ignores(ignores, old, at_work, are_allowed=are_allowed))
    if are_allowed:
        found += notes.on_older_ignores(ignores, old, covered)
    if not job.is_audit:
        found += notes.on_justifications(detected.findings)
        found += notes.on_marks(waiver_files.added_marks)
        found += notes.on_baseline(job.change)
        found += notes.on_generated(job.change, job.before, job.after)
        found += _on_free_imports(job)
    return found


def _on_free_imports(job: Job) -> Iterable[str]:
    if not any(map(paths.is_python, job.change.written)):
        return ()
    from ratchet_gate.policy.free_imports import on_free_imports

    return on_free_imports(job.change, job.after)
