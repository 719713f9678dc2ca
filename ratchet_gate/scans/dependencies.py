"""Compare the manifests before and after a change."""

import re

from packaging.utils import canonicalize_name

from ratchet_gate.detectors import dep
from ratchet_gate.manifests.discovery import read_manifests
from ratchet_gate.policy.ignores import ignores_in
from ratchet_gate.result import Skipped
from ratchet_gate.scans.model import Job, Scan


def add_dependencies(job: Job, scan: Scan) -> None:
    after = read_manifests(job.after)
    touched = set(filter(job.is_wanted, job.change.old_paths))
    for path in touched.intersection(after.unsupported):
        scan.skipped.append(Skipped(path, "dependencies are read only from pyproject.toml and requirements files"))
    for path in touched.intersection(after.malformed):
        scan.skipped.append(Skipped(path, f"malformed manifest: {after.malformed[path]}"))
        scan.has_malformed_manifest = True
    changed = {path: manifest for path, manifest in after.read.items() if path in touched}
    if not changed:
        return
    before = read_manifests(job.before)
    known = {dependency.name for manifest in before.read.values() for dependency in manifest.dependencies}
    known.update(manifest.package for manifest in after.read.values() if manifest.package)
    # What an unreadable manifest declared is unknown, so any name that it holds is taken as old.
    for path in job.change.paths.intersection([*before.malformed, *before.unsupported]):
        known.update(_words_in(job.change.before.read(path)))
    # A file that was there all along becomes a manifest when another starts to include it.
    changed |= {p: manifest for p, manifest in after.read.items() if p not in before.read and job.is_wanted(p)}
    scan.findings += dep.find(changed, known)
    for path, manifest in changed.items():
        scan.ignores[path] = ignores_in(manifest.comments)
        scan.skipped += [Skipped(path, reason) for reason in manifest.unchecked]
    for path in job.change.paths.intersection(before.read):
        scan.old_ignores += ignores_in(before.read[path].comments)


def _words_in(data: bytes) -> set[str]:
    return {canonicalize_name(word) for word in re.findall(r"\w[\w.-]*", data.decode(errors="replace"))}
