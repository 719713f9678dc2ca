"""Find and read the manifests of a snapshot."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.layout import Layout
from ratchet_gate.manifests import pyproject, requirements
from ratchet_gate.manifests.model import Manifest

_Reader = Callable[[bytes], Manifest]


@dataclass(frozen=True)
class Manifests:
    read: dict[str, Manifest] = field(default_factory=dict)
    malformed: dict[str, str] = field(default_factory=dict)  # with the reason
    unsupported: list[str] = field(default_factory=list)


def read_manifests(layout: Layout) -> Manifests:
    """Those with a known name, and the requirements files that they include."""
    snapshot, found = layout.snapshot, Manifests()
    named = [path for path in snapshot.files if paths.is_manifest(path) and _is_in_use(path, layout)]
    snapshot.load(named)
    queue = [(path, _reader(path)) for path in named]
    for path, reader in queue:
        if not reader:
            found.unsupported.append(path)
            continue
        try:
            require_readable_size(snapshot.read(path))
            found.read[path] = manifest = reader(snapshot.read(path))
        except UnreadableError as error:
            found.malformed[path] = str(error)
            continue
        for include in manifest.includes:
            included = posixpath.normpath(paths.join(paths.parent(path), include.replace("\\", "/")))
            if included not in snapshot.files:
                manifest.unchecked.append(f"includes {include}, which is not a file of the repository")
            elif included not in dict(queue) and _is_in_use(included, layout):
                queue.append((included, requirements.parse))
    return found


def _is_in_use(path: str, layout: Layout) -> bool:
    is_template = "{{" in path or "templates" in path.lower().split("/")
    return layout.is_own(path) and not is_template and not paths.is_test(paths.parent(path) + "/")


def _reader(path: str) -> _Reader | None:
    if paths.name(path).lower() == "pyproject.toml":
        return pyproject.parse
    return requirements.parse if paths.is_requirements(path) else None
