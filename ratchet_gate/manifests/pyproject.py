"""pyproject.toml: the standard tables, and those of Poetry, PDM, uv, Rye, Hatch and setuptools."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ratchet_gate.manifests import hatch
from ratchet_gate.manifests.model import PYTHON, Format, Manifest, lowest_version
from ratchet_gate.text import decode

if TYPE_CHECKING:
    from ratchet_gate.manifests.toml import Document
    from ratchet_gate.manifests.toml_scan import Key

_ARRAYS = (
    "build-system.requires",
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "tool.pdm.dev-dependencies.*",
    "tool.uv.dev-dependencies",
    "tool.rye.dev-dependencies",
)
_POETRY_MAIN = "tool.poetry.dependencies.*"
_POETRY_GROUPS = ("tool.poetry.dev-dependencies.*", "tool.poetry.group.*.dependencies.*")
_INCLUDES = (
    "tool.setuptools.dynamic.dependencies.file",
    "tool.setuptools.dynamic.optional-dependencies.*.file",
    "tool.hatch.metadata.hooks.requirements_txt.files",
)


def _parse(data: bytes) -> Manifest:
    from packaging.utils import canonicalize_name

    from ratchet_gate.manifests import python_toml, toml

    document = toml.parse(decode(data))
    manifest = python_toml.manifest_of(document, _requirements(document))
    for key, value in _poetry_entries(document):
        manifest.dependencies.append(python_toml.keyed_dependency(document, key, value))
    for _, value in document.select(*_INCLUDES):
        files = value if isinstance(value, list) else [value]
        manifest.includes += [str(file) for file in files]

    name = document.string("project.name", "tool.poetry.name")
    manifest.package = canonicalize_name(name) or None
    pythons = document.string("project.requires-python", "tool.poetry.dependencies.python")
    manifest.lowest_python = lowest_version(pythons)
    return manifest


def _requirements(document: Document) -> Iterator[tuple[Key, object]]:
    hatch_arrays = [f"tool.hatch.{array}" for array in hatch.ARRAYS]
    for key, value in document.elements(*_ARRAYS, *hatch_arrays):
        includes_another_group = key[0] == "dependency-groups" and isinstance(value, dict)
        if not includes_another_group:
            yield key, value


def _poetry_entries(document: Document) -> list[tuple[Key, object]]:
    if document.select("project.dependencies"):
        return document.select(*_POETRY_GROUPS)  # the main table then only refines those
    return document.select(_POETRY_MAIN, *_POETRY_GROUPS)


FORMAT = Format(
    names=("pyproject.toml",),
    ecosystem=PYTHON,
    parse=_parse,
    lowest_python_files=("pyproject.toml",),
)
