"""PHP's composer.json."""

from ratchet_gate.manifests.model import Dependency, Format, Manifest

_TABLES = ("require", "require-dev")


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests import json_tables

    manifest, entries = json_tables.parse(data, _TABLES)
    for entry in entries:
        has_vendor = "/" in entry.name  # PHP itself and its extensions have none
        if has_vendor:
            manifest.dependencies.append(Dependency(entry.name.lower(), entry.line))
    return manifest


FORMAT = Format(names=("composer.json",), ecosystem="composer", parse=_parse)
