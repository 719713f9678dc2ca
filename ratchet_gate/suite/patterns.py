"""The patterns by which pytest chooses files and names."""

import posixpath
from fnmatch import fnmatchcase

from ratchet_gate import paths
from ratchet_gate.git.change import Snapshot
from ratchet_gate.suite.settings import Setting, Settings, tools_of

_DEFAULTS = {
    "python_files": ["test_*.py", "*_test.py", "tests.py"],  # the last is run by its name
    "python_classes": ["Test"],
    "python_functions": ["test"],
}


def is_made_a_test(path: str, snapshot: Snapshot) -> bool:
    """By the project's own `python_files`. One that takes every file tells nothing."""
    settings = tools_of(snapshot).in_force("pytest", paths.parent(path)) or {}
    if "python_files" not in settings:
        return False
    own = [each for each in patterns_of("python_files", settings) if each != "*.py"]
    return any(matches(path, each) for each in own)


def patterns_of(key: str, settings: Settings) -> list[str]:
    return settings[key].items(r"\s") if key in settings else _DEFAULTS[key]


def matches(path: str, pattern: str) -> bool:
    if "/" in pattern:
        return fnmatchcase(f"/{path}", f"*/{pattern.removeprefix('./')}")
    return fnmatchcase(paths.name(path), pattern)


def covers(setting: Setting, path: str) -> bool:
    """Whether one of its paths or globs, which start at its own file, holds a path."""
    for item in setting.items(r"\s"):
        glob = posixpath.normpath(paths.join(paths.parent(setting.place.path), item))
        if glob == "." or fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*"):
            return True
    return False
