"""What is always installed with each Python project of a repository."""

import re
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.manifests.discovery import read_manifests
from ratchet_gate.manifests.formats import PYTHON
from ratchet_gate.manifests.model import Dependency, Manifest
from ratchet_gate.sources import Sources

_HEADING = re.compile(r"^\s*\[[\w.\"-]+\]|\b(install_requires|extras_require|tests_require)\b")
_NOT_ALWAYS_INSTALLED = re.compile(r"optional|extra|group|dev|test|build|env")
_HAS_CONDITION = re.compile(r";|markers|platform|\bpython\s*=")
_AROUND_IMPORT_NAME = re.compile(r"^python-|^py(?=.)|-python$|-py$")
_UNLIKE_THEIR_PACKAGE = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "opencv-python": "cv2",
    "pillow": "pil",
    "scikit-learn": "sklearn",
}


class Required(NamedTuple):
    libraries: set[str]  # the folders of other projects of the repository
    modules: set[str]  # in lower case; the names by which its packages seem to be imported


def required_by_project(sources: Sources) -> dict[str, Required]:
    """By each project's folder."""
    manifests = {}
    for path, manifest in read_manifests(sources, scripts=()).read.items():
        is_at_root = paths.parent(path) == sources.project(path)
        if manifest.ecosystem == PYTHON and is_at_root and not _is_for_development(path):
            manifests[path] = manifest
    folders = {each.package: paths.parent(path) for path, each in manifests.items()}
    packaged = {paths.parent(path) for path, each in manifests.items() if each.package}
    found: dict[str, Required] = {}
    for path, manifest in manifests.items():
        required = found.setdefault(paths.parent(path), Required(set(), set()))
        # Beside a package's own list, a requirements.txt is often that of its developers.
        is_own_list = manifest.package or paths.parent(path) not in packaged
        declared = (*manifest.dependencies, *manifest.local)
        for dependency in (each for each in declared if _is_required(each, manifest)):
            if dependency.name in folders:
                required.libraries.add(folders[dependency.name])
            elif is_own_list and not _HAS_CONDITION.search(manifest.lines[dependency.line - 1]):
                required.modules.update(_import_names(dependency.name))
    return found


def is_at_run_time(dependency: Dependency, manifest: Manifest, path: str) -> bool:
    return not _is_for_development(path) and _is_required(dependency, manifest)


def _import_names(package: str) -> list[str]:
    names = [package, _AROUND_IMPORT_NAME.sub("", package), _UNLIKE_THEIR_PACKAGE.get(package, "")]
    return [name.replace("-", "_") for name in names if name]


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
