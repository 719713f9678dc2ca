"""Compare the manifests before and after a change."""

import re
from functools import partial

from packaging.utils import canonicalize_name

from ratchet_gate.detectors import dep, native
from ratchet_gate.git.change import Change
from ratchet_gate.manifests.discovery import Manifests, lowest_python, read_manifests
from ratchet_gate.pipeline.job import Job, Scan
from ratchet_gate.policy.ignores import ignores_in
from ratchet_gate.result import Skipped
from ratchet_gate.text import decode


def add_dependencies(job: Job, scan: Scan) -> None:
    """In an audit every dependency is new: it may be `native`, but is not reported as a `dep`."""
    after = read_manifests(job.after, scripts=job.change.written)
    touched = set(filter(job.is_wanted, job.change.written))
    for path in touched.intersection(after.malformed):
        reason = f"malformed manifest: {after.malformed[path]}"
        scan.skipped.append(
            Skipped(path, reason, is_malformed_manifest=not job.is_audit)
        )  # an audit changes none
    if touched.isdisjoint(after.read):
        return
    before = read_manifests(job.before, scripts=job.change.before.files)
    # A file that was there all along becomes a manifest when another starts to include it.
    changed = {
        p: m
        for p, m in after.read.items()
        if p in touched or (p not in before.read and job.is_wanted(p))
    }
    known = dep.ALWAYS_THERE | {declared.key for declared in dep.declarations_in(before.read)}
    # An example is often named after the package that it shows.
    ours = (own for path, own in after.read.items() if not re.search(r"(^|/)examples?/", path))
    known |= {dep.package_key(own.ecosystem, own.package) for own in ours if own.package}
    words = _perhaps_declared(job.change, before)
    declared = dep.declarations_in(changed)
    new = [
        each
        for each in declared
        if each.key not in known and canonicalize_name(each.dependency.name) not in words
    ]
    scan.findings += native.find(new, partial(lowest_python, job.after))
    if not job.is_audit:
        scan.findings += dep.find(new)
    for path, manifest in changed.items():
        scan.ignores.setdefault(path, []).extend(ignores_in(manifest.comments))
        scan.skipped += [Skipped(path, reason) for reason in manifest.unchecked if not job.is_audit]
    for path in job.change.paths.intersection(before.read):
        scan.old_ignores += ignores_in(before.read[path].comments)


def _perhaps_declared(change: Change, before: Manifests) -> set[str]:
    """Names that may have been dependencies: any in a malformed manifest, and any that leave a computed one."""
    words: set[str] = set()
    for path in change.paths:
        if path in before.malformed:
            words |= _words_in(change.before.read(path))
        elif path in before.read and before.read[path].unchecked:
            words |= _words_in(change.before.read(path)) - _words_in(change.after.read(path))
    return words


def _words_in(data: bytes) -> set[str]:
    code = re.sub(r"(?m)(^|\s)#.*", "", decode(data))
    return {canonicalize_name(word) for word in re.findall(r"@?\w[\w./-]*", code)}
