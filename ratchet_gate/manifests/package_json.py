"""npm's package.json."""

import re

from ratchet_gate.manifests import json_tables
from ratchet_gate.manifests.model import Dependency, Manifest, is_archive, lowest_version

_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# npm:@scope/real-name@1.2, but not Yarn's npm:^1.2 or npm:1.2
_ALIAS = r"(?:npm|jsr):(?!v?\d+(?:\.|$)|latest$)(@?\w[\w./-]*)"
_LOCAL_PLACES = ("workspace:", "link:", "portal:", "file:", ".", "/", "~/")
_OLD_BROWSER = r"(?i)(?<!not )\b(ie|explorer) *[>=]* *\d"  # in a query of Browserslist


def parse(text: str) -> Manifest:
    manifest, entries, document = json_tables.parse(text, _TABLES)
    for entry in entries:
        is_comment = entry.name.startswith("//")  # by convention, since JSON has none
        if is_comment or _is_local(entry.version):
            continue
        alias = re.match(_ALIAS, entry.version)
        name = alias[1] if alias else entry.name
        is_for_development = entry.table == "devDependencies"
        dependency = Dependency(name.lower(), entry.line, is_for_development=is_for_development)
        manifest.dependencies.append(dependency)

    manifest.lowest_node = lowest_version(str(json_tables.value_at(document, "engines", "node")))
    browsers = str(document.get("browserslist"))
    manifest.supports_old_browsers = bool(re.search(_OLD_BROWSER, browsers))
    return manifest


def _is_local(version: str) -> bool:
    return version.startswith(_LOCAL_PLACES) and not is_archive(version)
