"""hatch.toml, whose tables also stand under `tool.hatch` in pyproject.toml."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ratchet_gate.manifests.model import PYTHON, Format, Manifest
from ratchet_gate.text import decode

if TYPE_CHECKING:
    from ratchet_gate.manifests.toml import Document

_ARRAYS = (
    "env.requires",
    "envs.*.dependencies",
    "envs.*.extra-dependencies",
    "build.dependencies",
    "build.hooks.*.dependencies",
    "build.targets.*.dependencies",
    "build.targets.*.hooks.*.dependencies",
    "metadata.hooks.*.dependencies",
)
_OVERRIDES = (
    "envs.*.overrides.*.*.dependencies",
    "envs.*.overrides.*.*.extra-dependencies",
    "envs.*.overrides.*.*.set-dependencies",
    "envs.*.overrides.*.*.set-extra-dependencies",
)
_EXTRAS_OF_A_HOOK = "metadata.hooks.*.optional-dependencies.*"
_FILES_HOOK = "requirements_txt"  # its extras are lists of files
_INCLUDES = (
    f"metadata.hooks.{_FILES_HOOK}.files",
    f"metadata.hooks.{_FILES_HOOK}.filename",
    f"metadata.hooks.{_FILES_HOOK}.optional-dependencies.*",
)
_SOURCES = ("sources.*", "envs.*.sources.*")


def read_tables(manifest: Manifest, document: Document, prefix: str) -> None:
    from ratchet_gate.manifests import python_toml

    def under_prefix(*patterns: str) -> list[str]:
        return [prefix + pattern for pattern in patterns]

    requirements = list(document.elements(*under_prefix(*_ARRAYS)))
    for key, value in document.elements(*under_prefix(_EXTRAS_OF_A_HOOK)):
        if _FILES_HOOK not in key:
            requirements.append((key, value))
    for key, value in document.elements(*under_prefix(*_OVERRIDES)):
        if isinstance(value, dict):  # { value = "name", if = [...] }
            value = value.get("value")
        requirements.append((key, value))
    python_toml.add_requirements(manifest, document, requirements)
    python_toml.add_includes(manifest, document, *under_prefix(*_INCLUDES))
    python_toml.drop_folders(manifest, document, *under_prefix(*_SOURCES))


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests import toml

    manifest, document = toml.parse(decode(data))
    read_tables(manifest, document, prefix="")
    return manifest


FORMAT = Format(names=("hatch.toml",), ecosystem=PYTHON, parse=_parse)
