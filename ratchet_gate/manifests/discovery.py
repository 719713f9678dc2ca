"""Find and read the manifests of a snapshot."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.change import Snapshot
from ratchet_gate.git.worktree import STAND_IN
from ratchet_gate.manifests import formats, script_block
from ratchet_gate.manifests.formats import PYTHON, Format, format_of, has_manifest_name
from ratchet_gate.manifests.model import Manifest, Version
from ratchet_gate.manifests.parsing import parse
from ratchet_gate.sources import Sources

_ASSUMED_PYTHON = (3, 9)  # for a project that does not say
# If several in a folder state the lowest Python, the first decides. Here letter case matters.
_STATING_PYTHON = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "pixi.toml",
    "environment.yml",
    "environment.yaml",
)
_OWN_FOLDER = r"^(file:|\{root(:uri)?\}/)"  # as conda's users and Hatch's begin a relative path
_TAKEN_FOR_DATA = "is taken for data by its name or size, so it is read only once it is staged"
# A file that setup.py seems to read is a list of requirements only if it parses as one.
_GUESSED_LIST = formats.REQUIREMENTS._replace(is_lookalike=lambda _path, _data: True)


@dataclass(frozen=True)
class Manifests:
    sources: Sources
    read: dict[str, Manifest] = field(default_factory=dict)
    malformed: dict[str, str] = field(default_factory=dict)  # with the reason

    def faults_in(self, path: str) -> list[str]:
        """Why a file, or each of its entries, is malformed."""
        if path in self.malformed:
            return [self.malformed[path]]
        if path in self.read:
            return self.read[path].faults
        return []


def read_manifests(sources: Sources, scripts: Iterable[str]) -> Manifests:
    """Read the files with a manifest's name, the `scripts` with a block, and all they include."""
    snapshot = sources.snapshot
    found = Manifests(sources)
    included: set[str] = set()
    constraints: set[str] = set()
    to_read = _scripts_with_block(sources, scripts) | _named_manifests(sources)
    seen = set(to_read)
    while to_read:
        includes: dict[str, Format] = {}
        for path, data in snapshot.stream(to_read):  # one request to git for all of them
            manifest = _read_into(found, path, data, to_read[path])
            if manifest:
                _set_exported_aside(manifest, path, snapshot)
                constraints.update(_beside(path, name) for name in manifest.constraints)
                includes |= _includes(manifest, path, to_read[path], snapshot)
        included.update(includes)
        to_read = {path: includes[path] for path in includes if path not in seen}
        seen.update(to_read)

    for path in constraints - included:
        # requirements.txt often constrains a development file, and is installed too.
        if "requirements" not in paths.name(path).lower():
            found.read.pop(path, None)
    for path, manifest in found.read.items():
        if any(each.catalog for each in manifest.dependencies):
            _look_up_catalogs(manifest, path, found)
    return found


def lowest_python(sources: Sources, path: str) -> Version:
    return declared_python(sources, path) or _ASSUMED_PYTHON


def declared_python(sources: Sources, path: str) -> Version | None:
    """What a script says of itself, else the nearest manifest above it that says."""
    for file, file_format in _may_state_python(sources.snapshot, path):
        try:
            version = _stated_python(sources.snapshot, file, file_format)
        except UnreadableError:
            return None  # what it would say is unknown; a change that touches it is told
        if version:
            return version
    return None


@lru_cache(maxsize=32)  # many files lie under one manifest
def _stated_python(snapshot: Snapshot, path: str, file_format: Format) -> Version | None:
    return parse(snapshot.read(path), file_format).lowest_python


def _may_state_python(snapshot: Snapshot, path: str) -> Iterator[tuple[str, Format]]:
    """The files that may state the lowest Python for a path, nearest first."""
    if _may_be_script(path) and script_block.may_have_one(snapshot.read(path)):
        yield path, formats.SCRIPT
    for folder in paths.ancestors(path):
        for name in _STATING_PYTHON:
            file = paths.join(folder, name)
            if file in snapshot.files and (file_format := format_of(file, snapshot)):
                yield file, file_format


def _named_manifests(sources: Sources) -> dict[str, Format]:
    snapshot = sources.snapshot
    candidates = [path for path in snapshot.files if has_manifest_name(path)]
    in_use = [path for path in candidates if _is_in_use(path, sources)]
    snapshot.load(in_use)  # at once, since some are told by their content
    named = {}
    for path in in_use:
        file_format = format_of(path, snapshot)
        if file_format:
            named[path] = file_format
    return named


def _scripts_with_block(sources: Sources, scripts: Iterable[str]) -> dict[str, Format]:
    candidates = [path for path in scripts if _may_be_script(path) and _is_in_use(path, sources)]
    with_block = {}
    for path, data in sources.snapshot.stream(candidates):
        if script_block.may_have_one(data):
            with_block[path] = formats.SCRIPT
    return with_block


def _read_into(found: Manifests, path: str, data: bytes, file_format: Format) -> Manifest | None:
    """Record one file as read or as malformed. Return its manifest if it could be read."""
    if data == STAND_IN and file_format is not _GUESSED_LIST:
        found.read[path] = Manifest(lines=[], unchecked=[_TAKEN_FOR_DATA])
        return None
    try:
        manifest = parse(data, file_format)
    except UnreadableError as error:
        if not file_format.is_lookalike(path, data):
            found.malformed[path] = str(error)
        return None
    if manifest.faults and file_format.is_lookalike(path, data):
        return None
    found.read[path] = manifest
    return manifest


def _set_exported_aside(manifest: Manifest, path: str, snapshot: Snapshot) -> None:
    """Some exports have no header, and are known by their form and by a source close to them."""
    if not manifest.is_all_pins:
        return
    has_input = path.endswith(".txt") and path.removesuffix(".txt") + ".in" in snapshot.files
    if has_input or any(_is_above(name, path, snapshot) for name in manifest.exported_from):
        manifest.exported += manifest.dependencies
        manifest.dependencies = []


def _look_up_catalogs(manifest: Manifest, path: str, found: Manifests) -> None:
    """An entry of the nearest workspace may be an alias of another package, or a local folder."""
    files = (paths.join(folder, formats.PNPM_WORKSPACE) for folder in paths.ancestors(path))
    workspace = next((file for file in files if file in found.read or file in found.malformed), "")
    if workspace in found.malformed:
        manifest.unchecked.append(f"uses the catalogs of {workspace}, which cannot be read")
        manifest.guesses += [each.name for each in manifest.dependencies if each.catalog]
        manifest.dependencies = [each for each in manifest.dependencies if not each.catalog]
    elif workspace:
        manifest.workspace = workspace
        catalogs = found.read[workspace].catalogs
        resolved = []
        for each in manifest.dependencies:
            if name := catalogs.get((each.catalog, each.name), each.name):
                resolved.append(each._replace(name=name))
        manifest.dependencies = resolved


def _includes(
    manifest: Manifest, path: str, own_format: Format, snapshot: Snapshot
) -> dict[str, Format]:
    """The files that a manifest includes, wherever they lie, each with its format."""
    includes = {}
    for name in manifest.guessed_includes:
        includes[_beside(path, name)] = _GUESSED_LIST
    usual_format = formats.REQUIREMENTS if manifest.ecosystem == PYTHON else own_format
    for name in manifest.includes:
        include = _beside(path, name)
        if include in snapshot.files:
            file_format = format_of(include, snapshot) or usual_format
            includes[include] = file_format._replace(is_lookalike=lambda _path, _data: False)
        else:
            manifest.unchecked.append(f"includes {name}, which is not a file of the repository")
    return includes


def _beside(path: str, name: str) -> str:
    """The path of a file that the manifest at `path` calls `name`."""
    name = re.sub(_OWN_FOLDER, "", name.replace("\\", "/"))
    return posixpath.normpath(paths.join(paths.parent(path), name))


def _is_above(name: str, path: str, snapshot: Snapshot) -> bool:
    """Whether a file of this name is in one of the folders above a path."""
    return any(paths.join(folder, name) in snapshot.files for folder in paths.ancestors(path))


def _may_be_script(path: str) -> bool:
    return paths.is_python(path) or not paths.has_suffix(path)


def _is_in_use(path: str, sources: Sources) -> bool:
    lowered = path.lower()
    is_template = "{{" in path or "templates" in lowered.split("/")
    # Under requirements/, a folder named `test` holds what the tests need, and no fixtures.
    folder = f"/{paths.parent(lowered)}/".partition("/requirements/")[0]
    return sources.is_own(path) and not is_template and not paths.is_test(folder + "/")
