"""Rust's Cargo.toml."""

from ratchet_gate.manifests import toml
from ratchet_gate.manifests.model import Dependency, Manifest

_KINDS = (
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
)


def parse(text: str) -> Manifest:
    manifest, document = toml.parse(text)
    manifest.package = document.string("package.name").lower() or None

    patterns = ["workspace.dependencies.*"]
    patterns += [f"{kind}.*" for kind in _KINDS]
    patterns += [f"target.*.{kind}.*" for kind in _KINDS]
    for key, value in document.select(*patterns):
        options = value if isinstance(value, dict) else {}
        if options.get("workspace"):
            continue  # it is inherited, so the workspace's table declares it
        if "path" in options:
            continue
        name = str(options.get("package", key[-1]))
        manifest.dependencies.append(Dependency(name.lower(), document.line(key)))
    return manifest
