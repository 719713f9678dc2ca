"""What the Python manifests that are written in TOML share: two ways to state a dependency."""

from collections.abc import Iterable

from packaging.utils import canonicalize_name

from ratchet_gate.manifests import toml
from ratchet_gate.manifests.model import Dependency, Manifest
from ratchet_gate.manifests.pep508 import add_requirement, limits_python
from ratchet_gate.manifests.toml_scan import Key


def manifest_of(document: toml.Document, requirements: Iterable[tuple[Key, object]]) -> Manifest:
    """The manifest that declares these array elements, each a string such as `"name>=1.2"`."""
    manifest = Manifest(lines=document.lines, comments=document.comments)
    for key, value in requirements:
        requirement = document.require(key, value, str)
        add_requirement(manifest, requirement, document.line(key))
    return manifest


def keyed_dependency(document: toml.Document, key: Key, value: object) -> Dependency:
    """Poetry and Pipenv write `name = "version"`, `name = {...}` or a list of such tables."""
    name = canonicalize_name(str(key[-1]))
    alternatives = value if isinstance(value, list) else [value]
    is_backport = all(_is_for_older_python(alternative) for alternative in alternatives)
    return Dependency(name, document.line(key), is_backport)


def _is_for_older_python(options: object) -> bool:
    if not isinstance(options, dict):
        return False
    pythons = str(options.get("python", options.get("python_version", "*")))
    is_open_ended = pythons.startswith((">", "^", "*")) and "<" not in pythons
    return not is_open_ended or limits_python(str(options.get("markers")))
