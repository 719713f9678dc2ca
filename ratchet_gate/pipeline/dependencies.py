"""Compare the manifests before and after a change."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial

from ratchet_gate import paths
from ratchet_gate.detectors import manifest_detectors
from ratchet_gate.detectors.model import PackageHit, Surroundings
from ratchet_gate.manifests.declarations import Declaration, declarations_in, package_key
from ratchet_gate.manifests.discovery import Manifests, lowest_python, read_manifests
from ratchet_gate.manifests.formats import PYTHON, has_manifest_name
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.policy.ignores import ignores_in
from ratchet_gate.result import Finding, Skipped, digest
from ratchet_gate.sources import Sources
from ratchet_gate.text import listed

# tzdata is the standard library's own data, for systems that have none.
_PART_OF_PYTHON = {(PYTHON, "python"), (PYTHON, "pip"), (PYTHON, "tzdata")}
_MOST_NAMES_IN_A_NOTE = 20


def detect_in_manifests(job: Job) -> Detected:
    detected = Detected()
    after = read_manifests(job.after, scripts=job.change.written)
    touched = set(filter(job.is_wanted, job.change.written))
    if not job.is_audit:
        detected.notes += _notes_on_tests(job, touched, after)
    deleted = job.change.paths - set(job.change.after.files)
    gives_credit = job.gives_credit and not job.is_audit
    may_get_credit = gives_credit and any(map(has_manifest_name, deleted))
    if touched.isdisjoint(after.read.keys() | after.malformed.keys()) and not may_get_credit:
        return detected

    before = read_manifests(job.before, scripts=job.change.before.files)
    changed = {}
    for path, manifest in after.read.items():
        # A file that was there all along becomes a manifest when another starts to include it.
        if job.is_wanted(path) and (_is_edited(path, manifest, job) or path not in before.read):
            changed[path] = manifest
    new, moved = _arrivals(job, changed, before, after)
    detected.findings += _findings(new, after, as_audit=job.is_audit)
    if gives_credit:
        detected.resolved += _resolved(job, before, after)

    for path in touched.union(changed):
        detected.skipped += _faults(job, path, before, after)
    if not job.is_audit:
        detected.notes += _notes_on_moves(moved)
        detected.notes += _notes_on_exports(changed, before, after)
        for path, manifest in changed.items():
            detected.skipped += [Skipped(path, reason) for reason in manifest.unchecked]
    for path, manifest in changed.items():
        detected.ignores[path] = ignores_in(manifest.comments)
    for path in job.change.paths.intersection(before.read):
        detected.old_ignores[path] = ignores_in(before.read[path].comments)
    return detected


def _is_edited(path: str, manifest: Manifest, job: Job) -> bool:
    return path in job.change.paths or manifest.workspace in job.change.paths


def _faults(job: Job, path: str, before: Manifests, after: Manifests) -> list[Skipped]:
    """Only a change that makes a manifest worse is blocked: what was there may be a dialect."""
    faults = after.faults_in(path)
    old_path = job.change.written.get(path) or path
    if job.is_audit or old_path in before.malformed:
        is_worse = False
    else:
        is_worse = path in after.malformed or len(faults) > len(before.faults_in(old_path))
    return [Skipped(path, f"malformed manifest: {fault}", is_worse) for fault in faults]


def _resolved(job: Job, before: Manifests, after: Manifests) -> Iterator[Finding]:
    """What an audit reported of the dependencies that the change removes."""
    changed = {}
    for path, manifest in before.read.items():
        if job.is_wanted(path) and _is_edited(path, manifest, job):
            changed[path] = manifest
    removed, _ = _arrivals(job, changed, after, before)
    return _findings(removed, before, as_audit=True)


def _findings(new: list[Declaration], manifests: Manifests, *, as_audit: bool) -> Iterator[Finding]:
    surroundings = Surroundings(
        lowest_python=partial(lowest_python, manifests.sources),
        declared=_keys(manifests),
        python_mentions=partial(_python_mentions, manifests.sources),
    )
    for detector in manifest_detectors():
        if detector.runs_in_audits or not as_audit:
            for hit in detector.rule(new, surroundings):
                yield _finding(hit, detector.tag)


def _arrivals(
    job: Job, changed: dict[str, Manifest], start: Manifests, end: Manifests
) -> tuple[list[Declaration], dict[str, set[str]]]:
    """What is declared only at the end: the new, and what has moved, by the file that it left."""
    known = _PART_OF_PYTHON | _keys(start) | _own_packages(end)
    unknown = [each for each in declarations_in(changed) if known.isdisjoint(each.all_keys)]
    if not unknown or job.is_audit:
        return unknown, {}
    from ratchet_gate.manifests.moves import Moves

    moves = Moves(job.change.paths, start, end)
    new = []
    moved = defaultdict(set)
    for declared in unknown:
        origin = moves.origin(declared.manifest.ecosystem, declared.dependency.name)
        if origin:
            moved[origin].add(declared.dependency.name)
        else:
            new.append(declared)
    return new, moved


def _keys(manifests: Manifests) -> set[tuple[str, str]]:
    keys = set()
    for declared in declarations_in(manifests.read):
        keys.update(declared.all_keys)
    return keys


def _own_packages(manifests: Manifests) -> set[tuple[str, str]]:
    keys = set()
    for path, manifest in manifests.read.items():
        # An example is often named after the package that it shows.
        if manifest.package and not paths.is_example(path):
            keys.add(package_key(manifest.ecosystem, manifest.package))
    return keys


def _python_mentions(sources: Sources, words: Collection[str]) -> bool:
    pattern = re.compile("|".join(words).encode())
    own_python = filter(sources.is_own, sources.snapshot.python_files)
    return any(pattern.search(data) for _, data in sources.snapshot.stream(own_python))


def _notes_on_moves(moved: dict[str, set[str]]) -> Iterator[str]:
    for origin, names in sorted(moved.items()):
        shown = listed(sorted(names), _MOST_NAMES_IN_A_NOTE)
        yield f"Taken as moved from an unchecked place in {origin}, and not as new: {shown}."


def _notes_on_exports(
    changed: dict[str, Manifest], before: Manifests, after: Manifests
) -> Iterator[str]:
    """An export does not say which pins are direct, so those that it gains are named."""
    known = {name for _, name in _keys(before) | _keys(after) | _own_packages(after)}
    for manifest in before.read.values():
        known.update(pin.name for pin in manifest.exported)
    for path, manifest in sorted(changed.items()):
        names = {pin.name for pin in manifest.exported} - known
        if names:
            shown = listed(sorted(names), _MOST_NAMES_IN_A_NOTE)
            yield f"{path} was written by a tool, so its new pins are taken as transitive: {shown}."


def _notes_on_tests(job: Job, touched: Collection[str], after: Manifests) -> Iterator[str]:
    """Tests are free, and so is what their own manifest gains."""
    for path in sorted(touched):
        is_unread = has_manifest_name(path) and path not in after.read
        if not (is_unread and paths.is_atop_tests(path) and job.after.is_own(path)):
            continue
        from ratchet_gate.manifests.moves import listed_in

        change = job.change
        old = listed_in(path, change.old_content(path), change.after)
        gained = set(listed_in(path, change.after.read(path), change.after)).difference(old)
        names = [name for _, name in sorted(gained - _keys(after))]
        if shown := listed(names, _MOST_NAMES_IN_A_NOTE):
            yield f"{path} is among the tests, so its new packages do not count: {shown}."


def _finding(hit: PackageHit, tag: str) -> Finding:
    """A package gets one finding, however often it is declared."""
    first = hit.declarations[0]
    line = first.dependency.line
    other_places = {declared.place for declared in hit.declarations} - {first.place}
    return Finding(
        tag=tag,
        grade=hit.grade,
        path=first.path,
        line=line,
        end_line=line,
        lines=len(hit.declarations),
        symbol=first.dependency.name,
        message=hit.message,
        advice=hit.advice,
        related=tuple(sorted(other_places)),
        shape=digest(*first.key),
        excerpt=((line, first.manifest.lines[line - 1]),),
        about="package",
    )
