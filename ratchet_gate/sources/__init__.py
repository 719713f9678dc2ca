"""Which files of a snapshot are source, and which are free of the budget and the detectors."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from ratchet_gate import globs, paths
from ratchet_gate.git.change import Snapshot
from ratchet_gate.sources.generated import has_generated_header
from ratchet_gate.text import decode

_ATTRIBUTES = ("linguist-generated", "linguist-vendored", "linguist-documentation")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
SCRIPT_PROBE_BYTES = 12  # `#!` after a byte order mark
_ENVIRONMENT_SCRIPTS = ("bin", "Scripts")


def is_script(data: bytes) -> bool:
    return decode(data[:SCRIPT_PROBE_BYTES]).startswith("#!")


@dataclass(frozen=True, eq=False)
class Sources:
    snapshot: Snapshot
    exclude: Collection[str]
    is_manifest: Callable[[str, Snapshot], bool]  # each format knows its own file names

    def among(self, candidates: Iterable[str], *, with_tests: bool = False) -> dict[str, bytes]:
        """The content of those candidates that are the team's own code."""
        named = [path for path in candidates if self._may_be_source(path, with_tests)]
        found = {}
        for path, data in self.snapshot.stream(named):
            is_code = paths.is_code(path) or is_script(data)
            if is_code and not has_generated_header(data):
                found[path] = data
        return found

    def is_own(self, path: str) -> bool:
        """Neither excluded, generated nor vendored, by its path and attributes."""
        return not (
            paths.is_generated_or_vendored(path)
            or path.startswith(self._environment_folders)
            or path in self.marked_by_attribute
            or globs.matches(self.exclude, path)
        )

    def would_mark(self, candidates: Iterable[str]) -> set[str]:
        """Those that the snapshot's attributes free, whether or not it has them."""
        return self.snapshot.repository.paths_with(_ATTRIBUTES, self.snapshot.tree, candidates)

    def project(self, path: str) -> str:
        """The folder of the nearest Python project above a path."""
        for folder in paths.ancestors(path):
            for name in _PROJECT_FILES:
                file = paths.join(folder, name)
                if file in self.snapshot.files and self.is_manifest(file, self.snapshot):
                    return folder
        return ""

    @cached_property
    def has_inner_projects(self) -> bool:
        endings = tuple(f"/{name}" for name in _PROJECT_FILES)
        return any(path.endswith(endings) for path in self.snapshot.files)

    @cached_property
    def environments(self) -> list[str]:
        """The folders that hold a virtual environment, of Python's own kind or of conda's."""
        folders = []
        for path in self.snapshot.files:
            if path == "pyvenv.cfg" or path.endswith(("/pyvenv.cfg", "/conda-meta/history")):
                folders.append(paths.parent(path).removesuffix("/conda-meta"))
        return folders

    @cached_property
    def _environment_folders(self) -> tuple[str, ...]:
        """Each ends in a slash."""
        folders: list[str] = []
        for root in self.environments:
            if not root or self._holds_project(root):  # as after `python -m venv .`
                folders += [paths.join(root, name) for name in _ENVIRONMENT_SCRIPTS]
            else:
                folders.append(root)
        return tuple(f"{folder}/" for folder in folders)

    def _holds_project(self, folder: str) -> bool:
        """Whether a manifest or a Python package stands directly in it."""
        for path in self.snapshot.files:
            if not path.startswith(folder):
                continue
            parent = paths.parent(path)
            if paths.name(path) == "__init__.py" and folder in (parent, paths.parent(parent)):
                return True
            if parent == folder and self.is_manifest(path, self.snapshot):
                return True
        return False

    @cached_property
    def marked_by_attribute(self) -> set[str]:
        snapshot = self.snapshot
        attribute_files = [path for path in snapshot.files if path.endswith(".gitattributes")]
        for _, data in snapshot.stream(attribute_files):
            if b"linguist-" in data:
                return self.would_mark(snapshot.files)
        return set()

    def _may_be_source(self, path: str, with_tests: bool) -> bool:
        if not paths.may_be_code(path) or paths.is_tool_settings(path):
            return False
        if paths.is_test(path) and not with_tests:
            return False
        if self.is_manifest(path, self.snapshot) or self._is_docs(path):
            return False
        return self.is_own(path)

    def _is_docs(self, path: str) -> bool:
        folder = paths.docs_folder(path)
        if folder is None:
            return False
        # Inside a Python package, `docs` is a feature's name.
        is_feature = "/" in folder and f"{folder}/__init__.py" in self.snapshot.files
        return not is_feature
