"""PHP's composer.json."""

from ratchet_gate.manifests.model import Dependency, Format, Manifest

_TABLES = ("require", "require-dev")


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests import json_tables

    manifest, entries, document = json_tables.parse(data, _TABLES)
    for entry in entries:
        has_vendor = "/" in entry.name  # PHP itself and its extensions have none
        if has_vendor:
            manifest.dependencies.append(Dependency(entry.name.lower(), entry.line))
    for key in ("include", "require"):
        files = json_tables.value_at(document, "extra", "merge-plugin", key) or []
        manifest.includes += map(str, files if isinstance(files, list) else [files])
    return manifest


FORMAT = Format(names=("composer.json",), ecosystem="composer", parse=_parse)
