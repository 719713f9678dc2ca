"""Which of a repository's Python projects depend on which others."""

import re

from ratchet_gate import paths
from ratchet_gate.manifests.discovery import read_manifests
from ratchet_gate.manifests.model import PYTHON, Dependency, Manifest
from ratchet_gate.sources import Sources

_HEADING = re.compile(r"^\s*\[[\w.\"-]+\]|\b(install_requires|extras_require|tests_require)\b")
_NOT_ALWAYS_INSTALLED = re.compile(r"optional|extra|group|dev|test|build|env")


def libraries_by_project(sources: Sources) -> dict[str, set[str]]:
    """For each project's folder, those of the projects that are always installed with it."""
    manifests = {}
    for path, manifest in read_manifests(sources, scripts=()).read.items():
        is_at_root = paths.parent(path) == sources.project(path)
        if manifest.ecosystem == PYTHON and is_at_root and not _is_for_development(path):
            manifests[path] = manifest
    folders = {each.package: paths.parent(path) for path, each in manifests.items()}
    libraries: dict[str, set[str]] = {}
    for path, manifest in manifests.items():
        for dependency in manifest.dependencies:
            if dependency.name in folders and _is_required(dependency, manifest):
                libraries.setdefault(paths.parent(path), set()).add(folders[dependency.name])
    return libraries


def _is_for_development(path: str) -> bool:
    return bool(_NOT_ALWAYS_INSTALLED.search(paths.name(path)))


def _is_required(dependency: Dependency, manifest: Manifest) -> bool:
    if "optional" in manifest.lines[dependency.line - 1]:
        return False
    for line in reversed(manifest.lines[: dependency.line]):
        heading = _HEADING.search(line)
        if heading:
            return not _NOT_ALWAYS_INSTALLED.search(heading[0])
    return True
