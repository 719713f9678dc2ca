"""Find and read the manifests of a snapshot."""

import posixpath
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.git.change import Snapshot
from ratchet_gate.manifests import requirements, script_block
from ratchet_gate.manifests.formats import FORMATS, format_of
from ratchet_gate.manifests.model import Format, Manifest, Version
from ratchet_gate.sources import Sources

_ASSUMED_PYTHON = (3, 9)  # for a project that does not say
_CONFLICT_MARKER = b"<<<<<<< "


@dataclass(frozen=True)
class Manifests:
    read: dict[str, Manifest] = field(default_factory=dict)
    malformed: dict[str, str] = field(default_factory=dict)  # with the reason


def read_manifests(sources: Sources, scripts: Iterable[str]) -> Manifests:
    """Read the files with a manifest's name, the `scripts` with a block, and all they include."""
    snapshot = sources.snapshot
    named = _named_manifests(sources)
    to_read = _scripts_with_block(sources, scripts) | named
    snapshot.load(named)  # one request to git for all of them

    found = Manifests()
    included: set[str] = set()
    constraints: set[str] = set()
    queue = deque(to_read.items())
    while queue:
        path, file_format = queue.popleft()
        manifest = _read_into(found, snapshot, path, file_format)
        if manifest is None:
            continue
        for name in manifest.constraints:
            constraints.add(_beside(path, name))
        for name in manifest.includes:
            include = _beside(path, name)
            if include not in snapshot.files:
                manifest.unchecked.append(f"includes {name}, which is not a file of the repository")
            elif include not in named and include not in included and _is_in_use(include, sources):
                queue.append((include, requirements.FORMAT))
            included.add(include)

    for path in constraints - included:
        if not requirements.is_installed_directly(path):
            found.read.pop(path, None)
    return found


def lowest_python(sources: Sources, path: str) -> Version:
    """What a script says of itself, else the nearest manifest above it that says."""
    snapshot = sources.snapshot
    for file, file_format in _may_state_python(snapshot, path):
        try:
            manifest = _parse(snapshot.read(file), file_format)
        except UnreadableError:
            break  # what it would have said is unknown; a change that touches it is told
        if manifest.lowest_python:
            return manifest.lowest_python
    return _ASSUMED_PYTHON


def _may_state_python(snapshot: Snapshot, path: str) -> Iterator[tuple[str, Format]]:
    """The files that may state the lowest Python for a path, nearest first."""
    if script_block.may_have_one(snapshot.read(path)):
        yield path, script_block.FORMAT
    for folder in paths.ancestors(path):
        for file_format in FORMATS:
            for name in file_format.lowest_python_files:
                file = paths.join(folder, name)
                if file in snapshot.files and format_of(file, snapshot) is file_format:
                    yield file, file_format


def _named_manifests(sources: Sources) -> dict[str, Format]:
    named = {}
    for path in sources.snapshot.files:
        file_format = format_of(path, sources.snapshot)
        if file_format and _is_in_use(path, sources):
            named[path] = file_format
    return named


def _scripts_with_block(sources: Sources, scripts: Iterable[str]) -> dict[str, Format]:
    candidates = [path for path in scripts if _may_be_script(path) and _is_in_use(path, sources)]
    with_block = {}
    for path, data in sources.snapshot.stream(candidates):
        if script_block.may_have_one(data):
            with_block[path] = script_block.FORMAT
    return with_block


def _read_into(
    found: Manifests, snapshot: Snapshot, path: str, file_format: Format
) -> Manifest | None:
    """Record one file as read or as malformed. Return its manifest if it could be read."""
    data = snapshot.read(path)
    try:
        manifest = _parse(data, file_format)
    except UnreadableError as error:
        if file_format.is_lookalike is None or not file_format.is_lookalike(path, data):
            found.malformed[path] = str(error)
        return None
    if manifest.exported_from and _is_above(manifest.exported_from, path, snapshot):
        manifest.dependencies.clear()
    found.read[path] = manifest
    return manifest


def _parse(data: bytes, file_format: Format) -> Manifest:
    require_readable_size(data)
    _require_no_conflict(data)
    try:
        manifest = file_format.parse(data)
    except (RecursionError, MemoryError):
        raise UnreadableError("nested too deeply to parse") from None
    manifest.ecosystem = file_format.ecosystem
    return manifest


def _require_no_conflict(data: bytes) -> None:
    newline = data.find(b"\n" + _CONFLICT_MARKER)
    if newline >= 0:
        lines_above = data[: newline + 1].splitlines()
        line = len(lines_above) + 1
    elif data.startswith(_CONFLICT_MARKER):
        line = 1
    else:
        return
    raise UnreadableError(f"line {line} starts an unresolved conflict")


def _beside(path: str, name: str) -> str:
    """The path of a file that the manifest at `path` calls `name`."""
    joined = paths.join(paths.parent(path), name.replace("\\", "/"))
    return posixpath.normpath(joined)


def _is_above(name: str, path: str, snapshot: Snapshot) -> bool:
    """Whether a file of this name is in one of the folders above a path."""
    return any(paths.join(folder, name) in snapshot.files for folder in paths.ancestors(path))


def _may_be_script(path: str) -> bool:
    return paths.is_python(path) or "." not in paths.name(path)


def _is_in_use(path: str, sources: Sources) -> bool:
    is_template = "{{" in path or "templates" in path.lower().split("/")
    return sources.is_own(path) and not is_template and not paths.is_test(paths.parent(path) + "/")
