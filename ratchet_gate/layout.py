"""Which files of a snapshot are source, and which are free of the budget and the detectors."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.change import Snapshot
from ratchet_gate.manifests.model import text_of

_ATTRIBUTES = ("linguist-generated", "linguist-vendored", "linguist-documentation")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_BUILD_TOOL = re.compile(r"\b(setuptools|distutils|skbuild)\b")
_HEADER_BYTES = 2000
# Comments, blank lines and a docstring, before any code.
_HEADER = re.compile(
    rb"""(?:\xef\xbb\xbf)? (?: \s | (?:\#|//|--|;|<\?php).* | /\*[\s\S]*?(?:\*/|\Z) | <!--[\s\S]*?(?:-->|\Z)
                             | \"\"\"[\s\S]*?(?:\"\"\"|\Z) )*""",
    re.VERBOSE,
)
_SAYS_GENERATED = re.compile(
    rb"""@generated | \A(?=[\s\S]*generated)[\s\S]*do\ not\ (?:edit|modify)
    | ^[^\w\n]* (?:\#|//|\*|--|;|\"\"\") [^\w\n]* (?:(?:this\ )?(?:file|code|module)\ (?:is\ |was\ |has\ been\ )?)?
      (?: auto(?:matically)?[-\ ]?generated (?:\ (?:by|from|with|using|file|code)\b|\W*$)
        | generated\ (?:by|from|with|automatically)\b )""",
    re.MULTILINE | re.VERBOSE,
)


def has_generated_header(data: bytes) -> bool:
    start = data[:_HEADER_BYTES].lower()
    header = _HEADER.match(start) if b"generated" in start else None
    return bool(header and _SAYS_GENERATED.search(header[0]))


@dataclass(frozen=True, eq=False)
class Layout:
    snapshot: Snapshot
    exclude: Collection[str]

    def sources(self, candidates: Iterable[str], *, with_tests: bool = False) -> dict[str, bytes]:
        """The content of those candidates that are the team's own code."""
        named = [path for path in candidates if self._may_be_source(path, with_tests)]
        return {
            path: data
            for path, data in self.snapshot.load(named).items()
            if (paths.is_code(path) or data.startswith(b"#!")) and not has_generated_header(data)
        }

    def is_own(self, path: str) -> bool:
        """Neither excluded, generated nor vendored, by its path and attributes."""
        return not (
            paths.is_generated_or_vendored(path)
            or path in self._marked_by_attribute
            or any(pattern.match(path) for pattern in self._excluded)
        )

    def manifest_kind(self, path: str) -> str | None:
        kind = paths.manifest_kind(path)
        is_plain_module = kind == "setup.py" and not _BUILD_TOOL.search(text_of(self.snapshot.read(path)))
        return None if is_plain_module else kind

    def project(self, path: str) -> str:
        """The folder of the nearest Python project above a path."""
        files = (paths.join(folder, name) for folder in paths.ancestors(path) for name in _PROJECT_FILES)
        return next(
            (paths.parent(file) for file in files if file in self.snapshot.files and self.manifest_kind(file)), ""
        )

    @cached_property
    def _marked_by_attribute(self) -> set[str]:
        snapshot = self.snapshot
        attribute_files = snapshot.load(path for path in snapshot.files if path.endswith(".gitattributes"))
        if not any(b"linguist-" in data for data in attribute_files.values()):
            return set()
        return snapshot.repository.paths_with(_ATTRIBUTES, snapshot.tree, snapshot.files)

    @cached_property
    def _excluded(self) -> list[re.Pattern[str]]:
        return [paths.glob_pattern(glob) for glob in self.exclude]

    def _may_be_source(self, path: str, with_tests: bool) -> bool:
        return (
            paths.may_be_code(path)
            and (with_tests or not paths.is_test(path))
            and not (self.manifest_kind(path) or paths.is_tool_settings(path) or self._is_docs(path))
            and self.is_own(path)
        )

    def _is_docs(self, path: str) -> bool:
        folder = paths.docs_folder(path)
        # Inside a Python package, `docs` is a feature's name.
        is_feature = folder and "/" in folder and f"{folder}/__init__.py" in self.snapshot.files
        return folder is not None and not is_feature
