"""Pipenv's Pipfile."""

from ratchet_gate.manifests import python_toml, toml
from ratchet_gate.manifests.model import Manifest, lowest_version

# Every other table is a group of packages.
_SETTINGS_TABLES = ("source", "requires", "scripts", "pipenv", "build-system")


def parse(text: str) -> Manifest:
    manifest, document = toml.parse(text)
    for table, content in document.data.items():
        if table in _SETTINGS_TABLES:
            continue
        packages = document.require((table,), content, dict)
        for name, value in packages.items():
            python_toml.add_keyed(manifest, document, (table, name), value)

    pythons = document.string("requires.python_version", "requires.python_full_version")
    manifest.lowest_python = lowest_version(pythons)
    return manifest
