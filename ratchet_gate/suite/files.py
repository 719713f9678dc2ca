"""Where each tool finds its settings. Every check imports this file."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.text import decode

# In order of precedence. Each file has the tables or sections that may hold the tool's settings.
SETTINGS: dict[str, dict[str, list[str]]] = {
    "pytest": {
        "pytest.toml": ["pytest"],
        ".pytest.toml": ["pytest"],
        "pytest.ini": ["pytest"],
        ".pytest.ini": ["pytest"],
        "pyproject.toml": ["tool.pytest.ini_options", "tool.pytest"],
        "tox.ini": ["pytest"],
        "setup.cfg": ["tool.pytest"],
    },
    "coverage": {
        ".coveragerc": ["coverage", ""],
        ".coveragerc.toml": ["tool.coverage", ""],
        "setup.cfg": ["coverage"],
        "tox.ini": ["coverage"],
        "pyproject.toml": ["tool.coverage"],
    },
    "ruff": {".ruff.toml": [""], "ruff.toml": [""], "pyproject.toml": ["tool.ruff"]},
    "mypy": {
        "mypy.ini": ["mypy"],
        ".mypy.ini": ["mypy"],
        "pyproject.toml": ["tool.mypy"],
        "setup.cfg": ["mypy"],
    },
    "pyright": {
        "pyrightconfig.json": [""],
        "pyproject.toml": ["tool.pyright", "tool.basedpyright"],
    },
    "tox": {
        "tox.ini": ["tox", "testenv"],
        "setup.cfg": ["tox.tox", "testenv"],
        "pyproject.toml": ["tool.tox"],
        "tox.toml": [""],
    },
}
# These count for a tool only if they have a section for it. Any other file does even when empty.
SHARED = ("pyproject.toml", "setup.cfg", "tox.ini")
HOOKS = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")
GITLAB = ".gitlab-ci.yml"
_CI = r"(\.github/(workflows/[^/]*|actions/.*)|.*\.gitlab-ci|\.gitlab[/-].*)\.ya?ml"


def setting_up_checks(change: Change) -> list[str]:
    return [path for path in sorted(change.paths) if sets_up_checks(path, change)]


def sets_up_checks(path: str, change: Change) -> bool:
    return holds_settings(path) or holds_steps(path, change)


def holds_settings(path: str) -> bool:
    return any(paths.name(path) in files for files in SETTINGS.values())


def holds_steps(path: str, change: Change) -> bool:
    """GitLab's file may include any other, by its name or with its folder."""
    if not path.endswith(("yml", "yaml")) or path in HOOKS:
        return path in HOOKS
    including = decode(change.before.read(GITLAB) + change.after.read(GITLAB))
    is_included = path in including or ("/" in path and f"{paths.parent(path)}/*" in including)
    return is_included or bool(re.fullmatch(_CI, path))


def is_kept(folder: str, change: Change) -> bool:
    """A project that is new, or is gone, has nothing to compare."""
    sides = (change.before, change.after)
    return all(any(paths.is_within(path, folder) for path in side.files) for side in sides)


def folders_to_compare(changed: Iterable[str], change: Change) -> list[tuple[str, str]]:
    """Each as it was and as it is, since a whole project may move."""
    moves = {}
    for new, old in change.written.items():
        if old and holds_settings(new) and paths.parent(old) != paths.parent(new):
            code = (path for path in change.written if paths.is_python(path))
            if any(paths.is_within(path, paths.parent(new)) for path in code):
                moves[paths.parent(old)] = paths.parent(new)
    folders = {paths.parent(path) if holds_settings(path) else "" for path in changed}
    folders -= set(moves.values())
    kept = [each for each in folders if each in moves or is_kept(each, change)]
    return [(folder, moves.get(folder, folder)) for folder in sorted(kept)]


def is_data(path: str) -> bool:
    """The projects and tests that a tool's own tests are run on."""
    return not {"fixtures", "testdata"}.isdisjoint(path.lower().split("/"))


def is_test(path: str, change: Change) -> bool:
    """By the usual names, or by the project's own on either side of a change."""
    if paths.is_test(path):
        return not is_data(path)
    if not _names_own_tests(change):
        return False
    from ratchet_gate.suite.patterns import is_made_a_test  # slow to load

    return is_made_a_test(path, change.before) or is_made_a_test(path, change.after)


@lru_cache(maxsize=1)
def _names_own_tests(change: Change) -> bool:
    for side in (change.before, change.after):
        for _, data in side.stream(SETTINGS["pytest"]):
            if b"python_files" in data:
                return True
    return False
