"""Hatch's hatch.toml."""

from ratchet_gate.manifests.model import PYTHON, Format, Manifest
from ratchet_gate.text import decode

ARRAYS = ("envs.*.dependencies", "envs.*.extra-dependencies")


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests import python_toml, toml

    document = toml.parse(decode(data))
    return python_toml.manifest_of(document, document.elements(*ARRAYS))


FORMAT = Format(names=("hatch.toml",), ecosystem=PYTHON, parse=_parse)
