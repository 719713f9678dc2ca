"""Pipenv's Pipfile."""

from ratchet_gate.manifests.model import PYTHON, Format, Manifest, lowest_version
from ratchet_gate.text import decode

# Every other table is a group of packages.
_SETTINGS_TABLES = ("source", "requires", "scripts", "pipenv", "build-system")


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests import python_toml, toml

    manifest, document = toml.parse(decode(data))
    for table, content in document.data.items():
        if table in _SETTINGS_TABLES:
            continue
        packages = document.require((table,), content, dict)
        for name, value in packages.items():
            python_toml.add_keyed(manifest, document, (table, name), value)

    pythons = document.string("requires.python_version", "requires.python_full_version")
    manifest.lowest_python = lowest_version(pythons)
    return manifest


FORMAT = Format(
    names=("pipfile",),
    ecosystem=PYTHON,
    parse=_parse,
    lowest_python_files=("Pipfile",),
)
