"""npm's package.json."""

import re

from ratchet_gate.manifests import json_tables
from ratchet_gate.manifests.model import Dependency, Manifest, is_archive, lowest_version

DEFAULT_CATALOG = "default"
_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# npm:@scope/real-name@1.2, but not Yarn's npm:^1.2 or npm:1.2
_ALIAS = r"(?:npm|jsr):(?!v?\d+(?:\.|$)|latest$)(@?\w[\w./-]*)"
_LOCAL_PLACES = ("workspace:", "link:", "portal:", "file:", ".", "/", "~/")
_OLD_BROWSER = r"(?i)(?<!not )\b(ie|explorer) *[>=]* *\d"  # in a query of Browserslist


def parse(text: str) -> Manifest:
    manifest, entries, document = json_tables.parse(text, _TABLES)
    for entry in entries:
        name = package_of(entry.name, entry.version)
        is_comment = entry.name.startswith("//")  # by convention, since JSON has none
        if name is not None and not is_comment:
            dependency = Dependency(
                name,
                entry.line,
                is_for_development=entry.table == "devDependencies",
                catalog=_catalog_in(entry.version),
            )
            manifest.dependencies.append(dependency)

    manifest.lowest_node = lowest_version(str(json_tables.value_at(document, "engines", "node")))
    browsers = str(document.get("browserslist"))
    manifest.supports_old_browsers = bool(re.search(_OLD_BROWSER, browsers))
    return manifest


def package_of(name: str, version: str) -> str | None:
    """What an entry installs. None for a local folder."""
    if version.startswith(_LOCAL_PLACES) and not is_archive(version):
        return None
    alias = re.match(_ALIAS, version)
    return (alias[1] if alias else name).lower()


def _catalog_in(version: str) -> str:
    if not version.startswith("catalog:"):
        return ""
    return version.removeprefix("catalog:").strip() or DEFAULT_CATALOG
