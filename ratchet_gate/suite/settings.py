"""The settings that are in force for a tool in a folder, whichever file holds them."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.git.change import Snapshot
from ratchet_gate.manifests import ini, json_tables, toml
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.toml_scan import Key
from ratchet_gate.result import Place
from ratchet_gate.suite import files
from ratchet_gate.text import decode

# An option of pytest's with its value, which may be quoted.
_OPTION = r"""(?<!\S)(--[\w-]+|-\w)(?:[=\s]*("[^"]*"|'[^']*'|[^\s-]\S*))?"""
FILE = "<file>"  # the key under which settings have the path of their file
_MOST_BASES = 6  # of a file that extends another
_Entry = tuple[str, Any, int]  # a dotted key, its value and its line


class Setting(NamedTuple):
    key: str  # dotted, from the tool's own table on
    value: Any
    place: Place

    def items(self, separator: str = r"\n|,(?![^{]*\})") -> list[str]:
        """A list is one in TOML and JSON, and text in an INI file."""
        values = self.value
        if not isinstance(values, list):
            values = re.split(separator, str(values))
        return [text for each in values if (text := str(each).strip())]


Settings = dict[str, Setting]  # by their keys, with `_` for each `-`


class Tools:
    """Those of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.faults: dict[str, str] = {}
        self.read = cache(self._read)
        self.in_force = cache(self._in_force)

    def _read(self, path: str, parse: Callable[[str, str], Iterable[Any]]) -> list[Any]:
        """What `parse` finds in a file. One that cannot be read is added to the faults."""
        try:
            data = self.snapshot.read(path)
            require_readable_size(data)
            return list(parse(path, decode(data)))
        except (UnreadableError, RecursionError) as error:
            self.faults[path] = str(error)
            return []

    def _in_force(self, tool: str, folder: str) -> Settings | None:
        """None if a file that may hold them cannot be read."""
        for name in files.SETTINGS[tool]:
            path = paths.join(folder, name)
            if path in self.snapshot.files:
                settings = self._in_file(tool, path, depth=0)
                if settings is None:
                    return None
                if settings or name not in files.SHARED:
                    return settings | {FILE: Setting(FILE, path, Place(path, 1))}
        return self.in_force(tool, paths.parent(folder)) if folder else {}

    def _in_file(self, tool: str, path: str, depth: int) -> Settings | None:
        """With those of the files that it extends, of which there may be a circle."""
        sections = files.SETTINGS[tool].get(paths.name(path), [""])
        found: Settings = {}
        for key, value, line in self.read(path, _entries_of):
            section = next((s for s in sections if not s or f"{key}.".startswith(f"{s}.")), None)
            if section is not None:
                own = key.removeprefix(section).lstrip(".")
                found[own.replace("-", "_")] = Setting(own, value, Place(path, line))
        if path in self.faults:
            return None
        if addopts := found.get("addopts"):
            found |= _options_in(addopts)
        base = found.get("extend") or found.get("extends")
        if not base or depth > _MOST_BASES:
            return found
        base_path = posixpath.normpath(paths.join(paths.parent(path), str(base.value)))
        inherited = self._in_file(tool, base_path, depth + 1)
        return None if inherited is None else inherited | found


tools_of = lru_cache(maxsize=2)(Tools)  # for both sides of a change


def _options_in(addopts: Setting) -> Settings:
    """Each becomes a setting of its own, with the list of its values."""
    words = addopts.value if isinstance(addopts.value, list) else []
    quoted = [each if each.startswith("-") else f'"{each}"' for each in map(str, words)]
    found: Settings = {}
    for name, value in re.findall(_OPTION, " ".join(quoted) or str(addopts.value)):
        option = found.setdefault(name.replace("-", "_"), Setting(name, [], addopts.place))
        option.value.append((value or "true").strip("'\""))
    return found


def _entries_of(path: str, text: str) -> Iterator[_Entry]:
    if path.endswith(".toml"):
        return _in_toml(text)
    return _in_json(text) if path.endswith(".json") else _in_ini(text, paths.name(path))


def _in_toml(text: str) -> Iterator[_Entry]:
    _, document = toml.parse(text)

    def below(dotted: str, key: Key, value: Any) -> Iterator[_Entry]:
        if dotted == ".tool.mypy.overrides" and isinstance(value, list):
            for number, table in enumerate(value):
                modules = document.require((*key, number), table, dict).get("module", [])
                for module in modules if isinstance(modules, list) else [modules]:
                    yield from below(f".tool.mypy.{module}".lower(), (*key, number), table)
        elif dotted == ".tool.tox.legacy_tox_ini":
            for name, text, line in _in_ini(str(value), "legacy_tox_ini"):
                yield f"tool.tox.{name}", text, document.line(key) + line
        elif isinstance(value, dict) and value:
            for name, inner in value.items():
                yield from below(f"{dotted}.{name}", (*key, name), inner)
        else:
            yield dotted[1:], value, document.line(key)

    return below("", (), document.data)


def _in_json(text: str) -> Iterator[_Entry]:
    values, plain = json_tables.load(text)
    for key, line in json_tables.key_lines(plain).items():
        yield key, values[key], line


def _in_ini(text: str, name: str) -> Iterator[_Entry]:
    code_lines, _ = split_comments(text.split("\n"))
    for section, key, rows in ini.options(code_lines, name):
        value = "\n".join(row for row, _ in rows)
        modules = section.removeprefix("mypy-")
        names = [f"mypy.{each.strip()}" for each in modules.split(",")]
        for dotted in [section.replace(":", ".")] if modules == section else names:
            yield f"{dotted}.{key}", value, rows[0][1]
