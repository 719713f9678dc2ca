"""Find and read the manifests of a snapshot."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.manifests import (
    cargo,
    gemfile,
    go_mod,
    json_formats,
    pyproject,
    requirements,
    script_block,
    setup_cfg,
    setup_py,
)
from ratchet_gate.manifests.formats import kind_of
from ratchet_gate.manifests.model import Manifest, Version
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode

# For a project that does not say.
_ASSUMED_PYTHON = (3, 9)
_STATING_PYTHON = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "environment.yml",
    "environment.yaml",
)


@dataclass(frozen=True)
class Manifests:
    read: dict[str, Manifest] = field(default_factory=dict)
    malformed: dict[str, str] = field(default_factory=dict)  # with the reason


def _parse_conda(data: bytes) -> Manifest:
    from ratchet_gate.manifests import conda  # the YAML library is slow to load

    return conda.parse(data)


_READERS: dict[str, Callable[[bytes], Manifest]] = {
    "cargo.toml": cargo.parse,
    "composer.json": json_formats.parse_composer,
    "conda": _parse_conda,
    "gemfile": gemfile.parse,
    "go.mod": go_mod.parse,
    "hatch.toml": pyproject.parse_hatch,
    "package.json": json_formats.parse_npm,
    "pipfile": pyproject.parse_pipfile,
    "pyproject.toml": pyproject.parse,
    "requirements": requirements.parse,
    "script": pyproject.parse_script,
    "setup.cfg": setup_cfg.parse,
    "setup.py": setup_py.parse,
}


def read_manifests(sources: Sources, scripts: Iterable[str]) -> Manifests:
    """Those with a known name, the files that they include, and those of `scripts` that declare dependencies."""
    snapshot, found = sources.snapshot, Manifests()
    named = {
        path: kind
        for path in snapshot.files
        if (kind := kind_of(path, snapshot)) and _is_in_use(path, sources)
    }
    python = snapshot.load(
        path for path in scripts if _may_be_script(path) and _is_in_use(path, sources)
    )
    queue = list(
        (
            {path: "script" for path, data in python.items() if script_block.may_have_one(data)}
            | named
        ).items()
    )
    snapshot.load(named)
    included: set[str] = set()
    constraints: set[str] = set()
    for path, kind in queue:
        try:
            found.read[path] = manifest = _read(snapshot.read(path), kind)
        except UnreadableError as error:
            if not _is_lookalike(path, kind, snapshot.read(path)):
                found.malformed[path] = str(error)
            continue
        has_poetry_lock = (
            paths.join(folder, "poetry.lock") in snapshot.files for folder in paths.ancestors(path)
        )
        if (
            kind == "requirements"
            and requirements.is_like_poetry_export(manifest)
            and any(has_poetry_lock)
        ):
            manifest.dependencies.clear()
        constraints.update(_beside(path, name) for name in manifest.constraints)
        for name in manifest.includes:
            include = _beside(path, name)
            if include not in snapshot.files:
                manifest.unchecked.append(f"includes {name}, which is not a file of the repository")
            elif include not in named and include not in included and _is_in_use(include, sources):
                queue.append((include, "requirements"))
            included.add(include)
    for path in (
        constraints - included
    ):  # requirements.txt often constrains a development file, and is installed too
        if path in found.read and "requirements" not in paths.name(path).lower():
            del found.read[path]
    return found


def lowest_python(sources: Sources, path: str) -> Version:
    """What a script says of itself, else the nearest manifest above it that says."""
    candidates = (
        [(path, "script")] if script_block.may_have_one(sources.snapshot.read(path)) else []
    )
    files = (
        paths.join(folder, name) for folder in paths.ancestors(path) for name in _STATING_PYTHON
    )
    candidates += [
        (file, kind)
        for file in files
        if file in sources.snapshot.files and (kind := kind_of(file, sources.snapshot))
    ]
    for file, kind in candidates:
        try:
            if lowest := _read(sources.snapshot.read(file), kind).lowest_python:
                return lowest
        except UnreadableError:
            break  # what it would have said is unknown; a change that touches it is told
    return _ASSUMED_PYTHON


def _read(data: bytes, kind: str) -> Manifest:
    require_readable_size(data)
    if (start := data.find(b"\n<<<<<<< ") + 1) or data.startswith(b"<<<<<<< "):
        raise UnreadableError(
            f"line {len(data[:start].splitlines()) + 1} starts an unresolved conflict"
        )
    try:
        return _READERS[kind](data)
    except (RecursionError, MemoryError):
        raise UnreadableError("nested too deeply to parse") from None


def _beside(path: str, name: str) -> str:
    return posixpath.normpath(paths.join(paths.parent(path), name.replace("\\", "/")))


def _is_lookalike(path: str, kind: str, data: bytes) -> bool:
    """Whether a file that does not parse is prose or another tool's template, whose name only came close."""
    name = paths.name(path).lower()
    if kind == "conda":
        return not name.startswith("environment.") and "dependencies" not in decode(data)
    return kind == "requirements" and paths.is_manual(path) and not name.startswith("requirements")


def _may_be_script(path: str) -> bool:
    return paths.is_python(path) or "." not in paths.name(path)


def _is_in_use(path: str, sources: Sources) -> bool:
    is_template = "{{" in path or "templates" in path.lower().split("/")
    return sources.is_own(path) and not is_template and not paths.is_test(paths.parent(path) + "/")
