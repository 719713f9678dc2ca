"""The list of manifest formats, and which of them a file has.

Every check imports this module, and with it every format. So a format imports its libraries and
slow helpers inside its parser, and leaves its regular expressions for `re` to compile on first use.
"""

from ratchet_gate import paths
from ratchet_gate.git.change import Snapshot
from ratchet_gate.manifests import (
    cargo,
    composer,
    conda,
    gemfile,
    go_mod,
    hatch,
    package_json,
    pipfile,
    pyproject,
    requirements,
    script_block,
    setup_cfg,
    setup_py,
)
from ratchet_gate.manifests.model import Format

# If several manifests in a folder state the lowest Python, the one that is first here decides.
FORMATS = (
    pyproject.FORMAT,
    setup_py.FORMAT,
    setup_cfg.FORMAT,
    pipfile.FORMAT,
    conda.FORMAT,
    hatch.FORMAT,
    requirements.FORMAT,
    script_block.FORMAT,
    package_json.FORMAT,
    cargo.FORMAT,
    go_mod.FORMAT,
    gemfile.FORMAT,
    composer.FORMAT,
)

_NEVER_INCLUDED = (".md", ".rst", ".json", ".yml", ".yaml")


def _index_formats() -> tuple[dict[str, Format], tuple[str, ...]]:
    """The formats by file name, and all their suffixes. These rule out most paths at once."""
    by_name = {}
    suffixes: list[str] = []
    for file_format in FORMATS:
        for name in file_format.names:
            by_name[name] = file_format
        suffixes += file_format.suffixes
    return by_name, tuple(suffixes)


_BY_NAME, _SUFFIXES = _index_formats()
_WITH_SUFFIXES = [file_format for file_format in FORMATS if file_format.suffixes]


def format_of(path: str, snapshot: Snapshot) -> Format | None:
    """The format of a manifest, or None for any other file."""
    file_format = _format_by_name(path)
    if file_format is None or file_format.matches_content is None:
        return file_format
    if file_format.matches_content(snapshot.read(path)):
        return file_format
    return None


def has_manifest_name(path: str) -> bool:
    return _format_by_name(path) is not None


def is_manifest(path: str, snapshot: Snapshot) -> bool:
    return format_of(path, snapshot) is not None


def may_declare_dependencies(path: str) -> bool:
    """Whether a file is named like a manifest, or is one that a manifest could include."""
    if has_manifest_name(path):
        return True
    return not paths.is_code(path) and not path.lower().endswith(_NEVER_INCLUDED)


def _format_by_name(path: str) -> Format | None:
    name = paths.name(path).lower()
    if name in _BY_NAME:
        return _BY_NAME[name]
    if not name.endswith(_SUFFIXES):
        return None
    for file_format in _WITH_SUFFIXES:
        if not name.endswith(file_format.suffixes):
            continue
        if file_format.matches_path is None or file_format.matches_path(path.lower()):
            return file_format
    return None
