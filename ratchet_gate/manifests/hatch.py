"""hatch.toml, whose tables also stand under `tool.hatch` in pyproject.toml."""

from ratchet_gate.manifests import python_toml, toml
from ratchet_gate.manifests.model import Manifest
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


def read_tables(manifest: Manifest, document: Document) -> None:
    requirements = list(document.elements(*_ARRAYS))
    for key, value in document.elements(_EXTRAS_OF_A_HOOK):
        if _FILES_HOOK not in key:
            requirements.append((key, value))
    for key, value in document.elements(*_OVERRIDES):
        if isinstance(value, dict):  # { value = "name", if = [...] }
            value = value.get("value")
        requirements.append((key, value))
    python_toml.add_requirements(manifest, document, requirements)
    python_toml.add_includes(manifest, document, *_INCLUDES)
    python_toml.drop_folders(manifest, document, *_SOURCES)


def parse(text: str) -> Manifest:
    manifest, document = toml.parse(text)
    read_tables(manifest, document)
    return manifest
