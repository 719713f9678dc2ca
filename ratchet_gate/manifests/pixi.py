"""pixi.toml, whose tables also stand under `tool.pixi` in pyproject.toml."""

from collections.abc import Iterator
from typing import Any

from packaging.utils import canonicalize_name

from ratchet_gate.manifests import conda_spec, python_toml, toml
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.manifests.toml import Document
from ratchet_gate.manifests.toml_scan import Key

_PIP_TABLE = "pypi-dependencies"
_PACKAGE_TABLES = (
    _PIP_TABLE,
    "dependencies",
    "host-dependencies",
    "build-dependencies",
    "run-dependencies",
    "additional-dependencies",
)
_CONDITION = "if("  # a key that holds the packages for some platforms


def read_tables(manifest: Manifest, document: Document) -> None:
    for key, value in _packages(document.root, document.data):
        if _PIP_TABLE in key:
            python_toml.add_keyed(manifest, document, key, value)
        elif not python_toml.is_folder(value):
            version = python_toml.version_of(value)
            conda_spec.add_package(manifest, str(key[-1]), version, document.line(key))


def _packages(key: Key, table: object) -> Iterator[tuple[Key, Any]]:
    """Features, environments, targets and the package each have the same tables, in any nesting."""
    if not isinstance(table, dict):
        return
    for name, value in table.items():
        inner = (*key, name)
        if _lists_packages(key) and not name.startswith(_CONDITION):
            yield inner, value
        elif inner[-2:] == ("build", "backend") and isinstance(value, dict) and "name" in value:
            yield (*inner, value["name"]), value
        elif name not in ("tasks", "tool"):
            yield from _packages(inner, value)


def _lists_packages(key: Key) -> bool:
    match key:
        case (*_, "feature" | "environments", _):
            return False  # its name is the user's
        case (*_, "extra-dependencies", _):
            return True
        case (*_, str(name)):
            return name in _PACKAGE_TABLES or name.startswith(_CONDITION)
    return False


def parse(text: str) -> Manifest:
    manifest, document = toml.parse(text)
    read_tables(manifest, document)
    for _, name in document.select("package.name"):
        if isinstance(name, str):  # it may be inherited from the workspace
            manifest.package = canonicalize_name(name)
    return manifest
