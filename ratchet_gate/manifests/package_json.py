"""npm's package.json."""

import re

from ratchet_gate.manifests.model import Dependency, Format, Manifest

_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_ALIAS = r"npm:(@?[^@]+)"  # npm:@scope/real-name@1.2
_LOCAL_PROTOCOLS = ("workspace:", "link:", "portal:", "file:")


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests import json_tables

    manifest, entries = json_tables.parse(data, _TABLES)
    for entry in entries:
        is_comment = entry.name.startswith("//")  # by convention, since JSON has none
        if is_comment or _is_local(entry.version):
            continue
        alias = re.match(_ALIAS, entry.version)
        name = alias[1] if alias else entry.name
        manifest.dependencies.append(Dependency(name.lower(), entry.line))
    return manifest


def _is_local(version: str) -> bool:
    return version.startswith(_LOCAL_PROTOCOLS) and not version.endswith(".tgz")


FORMAT = Format(names=("package.json",), ecosystem="npm", parse=_parse)
