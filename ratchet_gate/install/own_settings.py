"""Write the gate's own settings, into the file from which they are read."""

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.repository import Repository
from ratchet_gate.install import toml_text
from ratchet_gate.install.splicing import checked
from ratchet_gate.policy.config import OWN_FILE, PYPROJECT
from ratchet_gate.text import decode

_TABLE_IN = {OWN_FILE: (), PYPROJECT: ("tool", "ratchet-gate")}


def path_in(root: Path) -> str:
    """A new file of its own would hide the settings in pyproject.toml."""
    if (root / OWN_FILE).exists():
        return OWN_FILE
    with suppress(FileNotFoundError, UnreadableError):
        match toml_text.load(decode((root / PYPROJECT).read_bytes())):
            case {"tool": {"ratchet-gate": _}}:
                return PYPROJECT
    return OWN_FILE


def default_branch(repository: Repository) -> str:
    """Such as `origin/main`, or empty. Only a clone records it, so the usual names count too."""
    branches = repository.remote_branches()
    for remote in sorted(repository.remotes(), key=lambda name: name != "origin"):
        if f"{remote}/HEAD" in branches:
            return repository.line("symbolic-ref", "--short", f"refs/remotes/{remote}/HEAD")
        for name in (f"{remote}/main", f"{remote}/master"):
            if name in branches:
                return name
    return ""


def with_values(text: str, path: str, values: Mapping[str, object]) -> str:
    """All other lines stay as they are."""
    table = _TABLE_IN[path]
    expected = toml_text.load(text)
    settings = reduce(getitem, table, expected)
    for key, value in values.items():
        if settings.get(key) != value:
            settings[key] = value
            edited = toml_text.with_value(text, table, key, value)
            text = checked(edited, toml_text.load, expected)
    return text
