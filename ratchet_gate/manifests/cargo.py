"""Cargo.toml."""

from ratchet_gate.manifests import toml
from ratchet_gate.manifests.model import Dependency, Manifest
from ratchet_gate.text import decode

_KINDS = (
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
)
_TABLES = (
    "workspace.dependencies.*",
    *(f"{target}{kind}.*" for target in ("", "target.*.") for kind in _KINDS),
)


def parse(data: bytes) -> Manifest:
    document = toml.parse(decode(data))
    manifest = Manifest(
        ecosystem="cargo", lines=document.text.split("\n"), comments=document.comments
    )
    manifest.package = document.string("package.name").lower() or None
    for key, value in document.select(*_TABLES):
        options = value if isinstance(value, dict) else {}
        if not options.get("workspace"):  # inherited, so declared in the workspace's table
            manifest.dependencies.append(
                Dependency(str(options.get("package", key[-1])).lower(), document.line(key))
            )
    return manifest
