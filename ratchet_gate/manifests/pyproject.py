"""pyproject.toml: the standard tables, and those of the tools that keep dependencies there."""

from collections.abc import Iterator

from packaging.utils import canonicalize_name

from ratchet_gate.manifests import hatch, pixi, python_toml, toml
from ratchet_gate.manifests.model import Manifest, lowest_version
from ratchet_gate.manifests.toml import Document
from ratchet_gate.manifests.toml_scan import Key

_ARRAYS = (
    "build-system.requires",
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "tool.flit.metadata.requires",
    "tool.flit.metadata.requires-extra.*",
    "tool.pdm.dev-dependencies.*",
    "tool.pdm.plugins",
    "tool.uv.dev-dependencies",
    "tool.rye.dev-dependencies",
)
_POETRY_MAIN = "tool.poetry.dependencies.*"
_POETRY_OTHERS = (
    "tool.poetry.dev-dependencies.*",
    "tool.poetry.group.*.dependencies.*",
    "tool.poetry.requires-plugins.*",
)
_INCLUDES = (
    "tool.setuptools.dynamic.dependencies.file",
    "tool.setuptools.dynamic.optional-dependencies.*.file",
)
_DYNAMIC_DEPENDENCIES = ("dependencies", "optional-dependencies")
_HOOKS = ("tool.hatch.metadata.hooks.custom", "tool.scikit-build.metadata.dependencies")


def read_tools(manifest: Manifest, document: Document) -> None:
    """Add what the tables under `tool` say. A script's block may have them too."""
    _read_poetry(manifest, document)
    for tables in document.parts("tool.hatch"):
        hatch.read_tables(manifest, tables)
    for tables in document.parts("tool.pixi"):
        pixi.read_tables(manifest, tables)
    python_toml.add_includes(manifest, document, *_INCLUDES)
    python_toml.drop_folders(manifest, document, "tool.uv.sources.*")


def parse(text: str) -> Manifest:
    manifest, document = toml.parse(text)
    python_toml.add_requirements(manifest, document, _requirements(document))
    read_tools(manifest, document)
    _note_hooks(manifest, document)

    name = document.string("project.name", "tool.poetry.name")
    manifest.package = canonicalize_name(name) or None
    pythons = document.string("project.requires-python", "tool.poetry.dependencies.python")
    manifest.lowest_python = lowest_version(pythons) or manifest.lowest_python
    return manifest


def _requirements(document: Document) -> Iterator[tuple[Key, object]]:
    for key, value in document.elements(*_ARRAYS):
        includes_another_group = key[0] == "dependency-groups" and isinstance(value, dict)
        if not includes_another_group:
            yield key, value
    for key, value in document.elements("tool.uv.extra-build-dependencies.*"):
        if isinstance(value, dict):  # { requirement = "name", match-runtime = true }
            value = value.get("requirement")
        yield key, value


def _read_poetry(manifest: Manifest, document: Document) -> None:
    """An entry of the main table only refines one of the same name in `project`."""
    declared = {dependency.name for dependency in manifest.dependencies}
    for key, value in document.select(_POETRY_MAIN):
        if canonicalize_name(str(key[-1])) not in declared:
            python_toml.add_keyed(manifest, document, key, value)
    for key, value in document.select(*_POETRY_OTHERS):
        python_toml.add_keyed(manifest, document, key, value)

    folders = set()
    for key, value in document.select(_POETRY_MAIN, *_POETRY_OTHERS):
        if python_toml.is_folder(value):
            folders.add(canonicalize_name(str(key[-1])))
    manifest.find_in_folders(folders)


def _note_hooks(manifest: Manifest, document: Document) -> None:
    dynamic = [value for _, value in document.elements("project.dynamic")]
    if not any(field in dynamic for field in _DYNAMIC_DEPENDENCIES):
        return
    for key, _ in document.select(*_HOOKS):
        line = document.line(key)
        manifest.unchecked.append(f"line {line} has a hook for dependencies, which is never run")
