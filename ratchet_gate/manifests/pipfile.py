"""Pipenv's Pipfile."""

from ratchet_gate.manifests.model import PYTHON, Format, Manifest, lowest_version
from ratchet_gate.text import decode

# Every other table is a group of packages.
_SETTINGS_TABLES = ("source", "requires", "scripts", "pipenv", "build-system")


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests import python_toml, toml

    document = toml.parse(decode(data))
    manifest = Manifest(lines=document.lines, comments=document.comments)
    for table, content in document.data.items():
        if table in _SETTINGS_TABLES:
            continue
        packages = document.require((table,), content, dict)
        for name, value in packages.items():
            if isinstance(value, dict) and "path" in value:
                continue  # a local folder, under a made-up name
            dependency = python_toml.keyed_dependency(document, (table, name), value)
            manifest.dependencies.append(dependency)

    pythons = document.string("requires.python_version", "requires.python_full_version")
    manifest.lowest_python = lowest_version(pythons)
    return manifest


FORMAT = Format(
    names=("pipfile",),
    ecosystem=PYTHON,
    parse=_parse,
    lowest_python_files=("Pipfile",),
)
