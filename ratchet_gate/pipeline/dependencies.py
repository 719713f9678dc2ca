"""Compare the manifests before and after a change."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from packaging.utils import canonicalize_name

from ratchet_gate.detectors import manifest_detectors
from ratchet_gate.detectors.model import PackageHit
from ratchet_gate.git.change import Snapshot
from ratchet_gate.manifests.declarations import Declaration, declarations_in, package_key
from ratchet_gate.manifests.discovery import Manifests, lowest_python, read_manifests
from ratchet_gate.manifests.formats import has_manifest_name
from ratchet_gate.manifests.model import PYTHON, Manifest
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.policy.ignores import ignores_in
from ratchet_gate.result import Finding, Skipped, digest
from ratchet_gate.text import decode

_ALWAYS_THERE = {(PYTHON, "python"), (PYTHON, "pip")}
_EXAMPLE = re.compile(r"(^|/)examples?/")
_COMMENT = re.compile(r"(^|\s)#.*", re.MULTILINE)
_PACKAGE_NAME = re.compile(r"@?\w[\w./-]*")


def detect_in_manifests(job: Job, detected: Detected) -> None:
    after = read_manifests(job.after, scripts=job.change.written)
    touched = set(filter(job.is_wanted, job.change.written))
    for path in touched.intersection(after.malformed):
        reason = f"malformed manifest: {after.malformed[path]}"
        # An audit changes no manifest, so none blocks it.
        detected.skipped.append(Skipped(path, reason, is_malformed_manifest=not job.is_audit))
    deleted = job.change.paths - set(job.change.after.files)
    gives_credit = job.gives_credit and not job.is_audit
    if touched.isdisjoint(after.read) and not (
        gives_credit and any(map(has_manifest_name, deleted))
    ):
        return

    before = read_manifests(job.before, scripts=job.change.before.files)
    changed = {}
    for path, manifest in after.read.items():
        # A file that was there all along becomes a manifest when another starts to include it.
        if path in touched or (path not in before.read and job.is_wanted(path)):
            changed[path] = manifest
    perhaps_known = _perhaps_declared(job.change.paths, before, job.change.before, job.change.after)
    new = _new_declarations(changed, before, after, perhaps_known)
    for detector in manifest_detectors():
        if detector.runs_in_audits or not job.is_audit:
            for hit in detector.rule(new, partial(lowest_python, job.after)):
                detected.findings.append(_finding(hit, detector.tag))

    if gives_credit:
        detected.resolved += _resolved(job, before, after)

    for path, manifest in changed.items():
        detected.ignores.setdefault(path, []).extend(ignores_in(manifest.comments))
        if not job.is_audit:
            detected.skipped += [Skipped(path, reason) for reason in manifest.unchecked]
    for path in job.change.paths.intersection(before.read):
        detected.old_ignores += ignores_in(before.read[path].comments)


def _resolved(job: Job, before: Manifests, after: Manifests) -> Iterator[Finding]:
    """What an audit reported of the dependencies that the change removes."""
    changed = {}
    for path in filter(job.is_wanted, job.change.paths.intersection(before.read)):
        changed[path] = before.read[path]
    perhaps_kept = _perhaps_declared(job.change.paths, after, job.change.after, job.change.before)
    removed = _new_declarations(changed, after, before, perhaps_kept)
    for detector in manifest_detectors():
        if detector.runs_in_audits:
            for hit in detector.rule(removed, partial(lowest_python, job.before)):
                yield _finding(hit, detector.tag)


def _new_declarations(
    changed: dict[str, Manifest], before: Manifests, after: Manifests, perhaps_known: set[str]
) -> list[Declaration]:
    known = _ALWAYS_THERE | {declared.key for declared in declarations_in(before.read)}
    for path, manifest in after.read.items():
        # An example is often named after the package that it shows.
        if manifest.package and not _EXAMPLE.search(path):
            known.add(package_key(manifest.ecosystem, manifest.package))
    new = []
    for declared in declarations_in(changed):
        name = canonicalize_name(declared.dependency.name)
        if declared.key not in known and name not in perhaps_known:
            new.append(declared)
    return new


def _perhaps_declared(
    paths: Iterable[str], manifests: Manifests, own: Snapshot, other: Snapshot
) -> set[str]:
    """Any name in a malformed manifest, and any that leaves a manifest with computed entries."""
    words: set[str] = set()
    for path in paths:
        if path in manifests.malformed:
            words |= _words_in(own.read(path))
        elif path in manifests.read and manifests.read[path].unchecked:
            words |= _words_in(own.read(path)) - _words_in(other.read(path))
    return words


def _words_in(data: bytes) -> set[str]:
    code = _COMMENT.sub("", decode(data))
    return {canonicalize_name(word) for word in _PACKAGE_NAME.findall(code)}


def _finding(hit: PackageHit, tag: str) -> Finding:
    """A package gets one finding, however often it is declared."""
    first = hit.declarations[0]
    line = first.dependency.line
    other_places = {declared.place for declared in hit.declarations} - {first.place}
    return Finding(
        tag=tag,
        grade="certain",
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
