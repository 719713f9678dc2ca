"""Where each tool finds its settings. Every check imports this file."""

import re
from functools import lru_cache

from ratchet_gate import paths
from ratchet_gate.git.change import Change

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
_CI = r"\.github/(workflows/[^/]*|actions/.*)\.ya?ml|(.*\.gitlab-ci|\.gitlab[/-].*)\.ya?ml"


def sets_up_checks(path: str) -> bool:
    is_of_tool = any(paths.name(path) in files for files in SETTINGS.values())
    return is_of_tool or holds_steps(path)


def holds_steps(path: str) -> bool:
    return path in HOOKS or (path.endswith(("yml", "yaml")) and bool(re.fullmatch(_CI, path)))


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
