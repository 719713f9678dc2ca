"""pnpm-workspace.yaml, whose catalogs say what `"name": "catalog:"` in a package.json installs."""

from collections.abc import Mapping
from typing import Any

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests import yaml
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.manifests.package_json import DEFAULT_CATALOG, package_of


def parse(text: str) -> Manifest:
    """It declares nothing itself, since an entry that is not used installs nothing."""
    manifest = Manifest(lines=text.split("\n"))
    for document in yaml.values(text):
        settings = _mapping(document, "its content")
        catalogs = [(DEFAULT_CATALOG, settings.get("catalog"))]
        catalogs += _mapping(settings.get("catalogs"), "`catalogs`").items()
        for catalog, entries in catalogs:
            for name, version in _mapping(entries, f"the catalog `{catalog}`").items():
                if isinstance(version, str):  # a number is no alias
                    key = (str(catalog), str(name).lower())
                    manifest.catalogs[key] = package_of(str(name), version)
    return manifest


def _mapping(value: Any, what: str) -> Mapping[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise UnreadableError(f"{what} must be a mapping")
    return value or {}
