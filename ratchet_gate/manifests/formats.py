"""Which files are manifests."""

import re

from ratchet_gate import paths
from ratchet_gate.git.change import Snapshot
from ratchet_gate.text import decode

_BUILD_TOOL = re.compile(r"\b(setuptools|distutils|skbuild)\b")
_REQUIREMENTS = re.compile(r"/([^/]*requirements[^/]*|requirements/.*)\.(txt|in)$")
_NO_REQUIREMENTS = re.compile(r"constraint|^(readme|licen[cs]e)\.|^(apt|apk|brew|system)[-_.]")
_CONDA = re.compile(r"(.*[-_.])?(environment|conda|env)([-_.].*)?\.ya?ml")
_MANIFEST_NAMES = (
    *("pyproject.toml", "setup.py", "setup.cfg", "hatch.toml", "pipfile"),
    *("package.json", "cargo.toml", "go.mod", "gemfile", "composer.json"),
)


def _named_kind(path: str) -> str | None:
    own_name = paths.name(path).lower()
    if own_name in _MANIFEST_NAMES:
        return own_name
    if own_name.endswith((".txt", ".in")) and _REQUIREMENTS.search("/" + path.lower()):
        return None if _NO_REQUIREMENTS.search(own_name) else "requirements"
    return "conda" if own_name.endswith("ml") and _CONDA.fullmatch(own_name) else None


def kind_of(path: str, snapshot: Snapshot) -> str | None:
    kind = _named_kind(path)
    is_plain_module = kind == "setup.py" and not _BUILD_TOOL.search(decode(snapshot.read(path)))
    return None if is_plain_module else kind


def has_manifest_name(path: str) -> bool:
    return bool(_named_kind(path))


def is_manifest(path: str, snapshot: Snapshot) -> bool:
    return bool(kind_of(path, snapshot))


def may_declare_dependencies(path: str) -> bool:
    """A manifest, or a file that one could include."""
    is_other = paths.is_code(path) or path.lower().endswith(
        (".md", ".rst", ".json", ".yml", ".yaml")
    )
    return has_manifest_name(path) or not is_other
