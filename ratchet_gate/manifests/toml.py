"""TOML values together with their line numbers and comments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import tomli

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.manifests.toml_scan import Key, Span, scan

_TYPE_NAMES: dict[type, str] = {dict: "a table", list: "an array", str: "a string"}


@dataclass(frozen=True)
class Document:
    data: dict[str, Any]
    line_of: dict[Key, int]  # of each table, key and array element
    root: Key = ()  # where `data` stands in the file

    def select(self, *patterns: str) -> list[tuple[Key, Any]]:
        """The values at dotted paths, in which `*` stands for every key of a table."""
        selected = []
        for pattern in patterns:
            found: list[tuple[Key, Any]] = [(self.root, self.data)]
            for name in pattern.split("."):
                found = self._children(found, name)
            selected += found
        return selected

    def parts(self, pattern: str) -> list["Document"]:
        """The tables at a path, each as if it were a file of its own."""
        return [Document(table, self.line_of, key) for key, table in self.select(pattern)]

    def elements(self, *patterns: str) -> Iterator[tuple[Key, Any]]:
        """The elements of the arrays at these paths."""
        for key, value in self.select(*patterns):
            array = self.require(key, value, list)
            for index, element in enumerate(array):
                yield (*key, index), element

    def string(self, *patterns: str) -> str:
        """The first of these values that is there, else an empty string."""
        selected = self.select(*patterns)
        if not selected:
            return ""
        key, value = selected[0]
        return str(self.require(key, value, str))

    def require(self, key: Key, value: Any, kind: type) -> Any:
        """Return the value at a key. The file is malformed if it has another type."""
        if not isinstance(value, kind):
            dotted = ".".join(str(part) for part in key)
            raise UnreadableError(f"line {self.line(key)}: `{dotted}` must be {_TYPE_NAMES[kind]}")
        return value

    def line(self, key: Key) -> int:
        """The line of a key, or else of the nearest table or array that holds it."""
        while key:
            if key in self.line_of:
                return self.line_of[key]
            key = key[:-1]
        return 1

    def _children(self, tables: list[tuple[Key, Any]], wanted: str) -> list[tuple[Key, Any]]:
        children = []
        for key, value in tables:
            table = self.require(key, value, dict)
            for name, child in table.items():
                if wanted in ("*", name):
                    children.append(((*key, name), child))
        return children


def values(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise UnreadableError(f"is not valid TOML: {error}") from None


def parse(text: str) -> tuple[Manifest, Document]:
    """The manifest without its dependencies, and the values in which to find those."""
    data = values(text)  # first, so that the scan sees only valid TOML
    spans, comments = scan(text)
    return Manifest(lines=text.split("\n"), comments=comments), Document(data, _first_lines(spans))


def _first_lines(spans: list[Span]) -> dict[Key, int]:
    """A table that has no header starts where its first key does."""
    line_of: dict[Key, int] = {}
    for span in spans:
        for depth in range(1, len(span.key) + 1):
            key = span.key[:depth]
            if key not in line_of or span.first < line_of[key]:
                line_of[key] = span.first
    return line_of
