"""PHP's composer.json."""

from ratchet_gate.manifests import json_tables
from ratchet_gate.manifests.model import Dependency, Manifest

_TABLES = ("require", "require-dev")


def parse(text: str) -> Manifest:
    manifest, entries, document = json_tables.parse(text, _TABLES)
    for entry in entries:
        has_vendor = "/" in entry.name  # PHP itself and its extensions have none
        if has_vendor:
            manifest.dependencies.append(Dependency(entry.name.lower(), entry.line))
    for key in ("include", "require"):
        files = json_tables.value_at(document, "extra", "merge-plugin", key) or []
        manifest.includes += map(str, files if isinstance(files, list) else [files])
    return manifest
