"""The list of manifest formats, and which of them a file has.

Every check imports this module, and with it every format. So a format imports its libraries and
slow helpers inside its parser, and leaves its regular expressions for `re` to compile on first use.
"""

from collections.abc import Collection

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
    pixi,
    pyproject,
    requirements,
    script_block,
    setup_cfg,
    setup_py,
)
from ratchet_gate.manifests.model import Format

# If several manifests in a folder state the lowest Python, the one that is first here decides.
# So it does if a path fits several.
FORMATS = (
    pyproject.FORMAT,
    setup_py.FORMAT,
    setup_cfg.FORMAT,
    pipfile.FORMAT,
    pixi.FORMAT,
    conda.FORMAT,
    conda.IN_A_FOLDER,
    hatch.FORMAT,
    requirements.NAMED_AFTER_A_SYSTEM,
    requirements.FORMAT,
    script_block.FORMAT,
    package_json.FORMAT,
    cargo.FORMAT,
    go_mod.FORMAT,
    gemfile.FORMAT,
    gemfile.GEMS_RB,
    composer.FORMAT,
)

# A manifest can include a file of any name. Most commits have one of these, and it is seldom so.
_SELDOM_INCLUDED = (".md", ".rst", ".yml", ".yaml")


_WITH_VARYING_NAMES = [each for each in FORMATS if each.prefixes or each.suffixes]
# These rule out most paths at once.
_BY_NAME = {name: file_format for file_format in FORMATS for name in file_format.names}
_PREFIXES = tuple(prefix for file_format in FORMATS for prefix in file_format.prefixes)
_SUFFIXES = tuple({suffix for file_format in FORMATS for suffix in file_format.suffixes})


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


def may_declare_dependencies(changed: Collection[str], snapshot: Snapshot) -> bool:
    """Whether any of these files may be a manifest, or one that a manifest includes."""
    content_tests = {}
    for path in changed:
        lowered = path.lower()
        if has_manifest_name(path):
            return True
        if paths.is_python(path):
            content_tests[path] = script_block.may_have_one
        elif lowered.endswith(".rb"):
            content_tests[path] = gemfile.may_declare_gems
        elif lowered.endswith(_SELDOM_INCLUDED):
            content_tests[path] = requirements.begins_like_a_list
        elif not paths.is_code(path) and not _is_other_json(lowered):
            return True
    return any(content_tests[path](data) for path, data in snapshot.stream(content_tests))


def _is_other_json(path: str) -> bool:
    """Composer's merge plugin includes files such as composer.local.json."""
    return path.endswith(".json") and "composer" not in paths.name(path)


def _format_by_name(path: str) -> Format | None:
    name = paths.name(path).lower()
    if name in _BY_NAME:
        return _BY_NAME[name]
    if not name.endswith(_SUFFIXES) and not name.startswith(_PREFIXES):
        return None
    for file_format in _WITH_VARYING_NAMES:
        if not name.endswith(file_format.suffixes) and not name.startswith(file_format.prefixes):
            continue
        if file_format.matches_path is None or file_format.matches_path(path.lower()):
            return file_format
    return None
