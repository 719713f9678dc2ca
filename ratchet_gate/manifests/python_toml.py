"""What the Python manifests in TOML share: the ways to state a dependency, and where it is from."""

from collections.abc import Iterable

from packaging.utils import canonicalize_name

from ratchet_gate.manifests.model import Dependency, Manifest, is_archive, lowest_version
from ratchet_gate.manifests.pep508 import add_requirement, limits_python
from ratchet_gate.manifests.toml import Document
from ratchet_gate.manifests.toml_scan import Key


def add_requirements(
    manifest: Manifest, document: Document, requirements: Iterable[tuple[Key, object]]
) -> None:
    """Add these array elements, each a string such as `"name>=1.2"`."""
    for key, value in requirements:
        requirement = document.require(key, value, str)
        add_requirement(manifest, requirement, document.line(key))


def add_includes(manifest: Manifest, document: Document, *patterns: str) -> None:
    for _, value in document.select(*patterns):
        manifest.includes += [str(file) for file in _one_or_many(value)]


def add_keyed(manifest: Manifest, document: Document, key: Key, value: object) -> None:
    """Poetry, Pipenv and pixi write `name = "version"`, `name = {...}` or a list of such tables."""
    alternatives = _one_or_many(value)
    dependency = Dependency(
        name=canonicalize_name(str(key[-1])),
        line=document.line(key),
        is_backport=all(map(_is_for_older_python, alternatives)),
        lowest=lowest_version("|".join(map(version_of, alternatives))),
    )
    if is_folder(value):
        manifest.local.append(dependency)
    else:
        manifest.dependencies.append(dependency)


def drop_folders(manifest: Manifest, document: Document, *patterns: str) -> None:
    """Take out the dependencies that a table of sources finds in a folder or the workspace."""
    local = set()
    for key, source in document.select(*patterns):
        if isinstance(source, str):  # Hatch's short form
            source = {"path": source}
        is_member = isinstance(source, dict) and source.get("workspace")
        if is_member or is_folder(source):
            local.add(canonicalize_name(str(key[-1])))
    manifest.find_in_folders(local)


def is_folder(value: object) -> bool:
    """Whether an entry's options point to local code, as against a wheel that is kept there."""
    for options in _one_or_many(value):
        if not isinstance(options, dict):
            return False
        path = str(options.get("path", options.get("file", "")))
        is_remote = "://" in path and not path.startswith("file:")
        if not path or is_remote or is_archive(path):
            return False
    return bool(value)


def version_of(options: object) -> str:
    if isinstance(options, dict):
        return str(options.get("version", ""))
    return str(options)


def _one_or_many(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _is_for_older_python(options: object) -> bool:
    if not isinstance(options, dict):
        return False
    pythons = str(options.get("python", options.get("python_version", "*")))
    is_open_ended = pythons.startswith((">", "^", "*")) and "<" not in pythons
    return not is_open_ended or limits_python(str(options.get("markers")))
