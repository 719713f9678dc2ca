"""Write the gate's own settings, into the file from which they are read."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.repository import Repository
from ratchet_gate.install import toml_lists
from ratchet_gate.install.splicing import checked
from ratchet_gate.manifests import toml
from ratchet_gate.text import decode

OWN_FILE = ".ratchet/config.toml"
_PYPROJECT = "pyproject.toml"
_TABLE_IN = {OWN_FILE: (), _PYPROJECT: ("tool", "ratchet-gate")}
_HEADER = re.compile(r"\s*\[")
_VALUE = re.compile(r"=[^#]*[^#\s]")  # the settings that are replaced hold no `#`


def path_in(root: Path) -> str:
    """A new file of its own would hide the settings in pyproject.toml."""
    if (root / OWN_FILE).exists():
        return OWN_FILE
    with suppress(FileNotFoundError, UnreadableError):
        match toml.values(decode((root / _PYPROJECT).read_bytes())):
            case {"tool": {"ratchet-gate": _}}:
                return _PYPROJECT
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
    for key, value in values.items():
        text = _with_value(text, _TABLE_IN[path], key, value)
    return text


def _with_value(text: str, table: tuple[str, ...], key: str, value: object) -> str:
    document = toml.parse(text)
    expected = document.data
    settings: Any = expected
    for name in table:
        settings = settings[name]
    if settings.get(key) == value:
        return text

    lines = document.lines
    pair = toml_lists.dump({key: value}).rstrip()
    if key in settings:
        index = document.line((*table, key)) - 1
        lines[index] = _VALUE.sub(pair.removeprefix(f"{key} "), lines[index], count=1)
    elif not table:
        lines.insert(_end_of_table(lines, 0), pair)
    else:
        _add_under_header(lines, table, pair)
    settings[key] = value
    return checked("\n".join(lines), toml_lists.load, expected)


def _add_under_header(lines: list[str], table: tuple[str, ...], pair: str) -> None:
    header = f"[{'.'.join(table)}]"
    for number, line in enumerate(lines, 1):
        if re.sub(r"""[\s"']""", "", line).startswith(header):
            lines.insert(_end_of_table(lines, number), pair)
            return
    lines += [header, pair, ""]  # only a table within ours had a header


def _end_of_table(lines: list[str], start: int) -> int:
    """The index after its last value. Comments below that are about the next table."""
    end = start
    for index in range(start, len(lines)):
        if _HEADER.match(lines[index]):
            break
        if lines[index].partition("#")[0].strip():
            end = index + 1
    return end
