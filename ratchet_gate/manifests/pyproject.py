"""pyproject.toml: PEP 621, dependency groups (PEP 735), Poetry, PDM, uv and Hatch."""

from collections.abc import Iterator

from packaging.utils import canonicalize_name

from ratchet_gate.manifests import toml
from ratchet_gate.manifests.model import Dependency, Manifest
from ratchet_gate.manifests.requirements import is_unnamed_url, name_in

_ARRAYS = (
    "build-system.requires",
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "tool.hatch.envs.*.dependencies",
    "tool.hatch.envs.*.extra-dependencies",
    "tool.pdm.dev-dependencies.*",
    "tool.uv.dev-dependencies",
)
_POETRY_MAIN = "tool.poetry.dependencies.*"
_POETRY_GROUPS = ("tool.poetry.dev-dependencies.*", "tool.poetry.group.*.dependencies.*")
_FILES = ("tool.setuptools.dynamic.dependencies.file", "tool.setuptools.dynamic.optional-dependencies.*.file")


def parse(data: bytes) -> Manifest:
    document = toml.parse(data)
    dependencies, unchecked = [], []
    for requirement, line in _requirements(document):
        if name := name_in(requirement, line):
            dependencies.append(Dependency(name, line))
        elif is_unnamed_url(requirement):
            unchecked.append(f"line {line} is a URL with no package name; write `name @ URL`")
    # Beside project.dependencies, Poetry's main table only refines them.
    tables = _POETRY_GROUPS if document.select("project.dependencies") else (_POETRY_MAIN, *_POETRY_GROUPS)
    for key, _ in document.select(*tables):
        dependencies.append(Dependency(canonicalize_name(str(key[-1])), document.line(key)))
    files = (value if isinstance(value, list) else [value] for _, value in document.select(*_FILES))
    names = [document.require(key, name, str) for key, name in document.select("project.name", "tool.poetry.name")]
    return Manifest(
        lines=document.text.split("\n"),
        dependencies=dependencies,
        comments=document.comments,
        includes=[str(path) for group in files for path in group],
        unchecked=unchecked,
        package=canonicalize_name(names[0]) if names else None,
    )


def _requirements(document: toml.Document) -> Iterator[tuple[str, int]]:
    for key, array in document.select(*_ARRAYS):
        for index, item in enumerate(document.require(key, array, list)):
            if not (key[0] == "dependency-groups" and isinstance(item, dict)):  # which includes another group
                yield document.require((*key, index), item, str), document.line((*key, index))
