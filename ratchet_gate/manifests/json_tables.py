"""What the JSON manifests share: a `name`, and tables from a package's name to its version."""

import json
import re
from dataclasses import dataclass

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.text import decode

_TOKEN = re.compile(
    r"""(?P<string> " (?: [^"\\] | \\. )* " ) (?P<colon> \s*: )?
      | (?P<opening> [{\[] )
      | (?P<closing> [}\]] )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Entry:
    name: str
    version: str
    line: int


def parse(data: bytes, tables: tuple[str, ...]) -> tuple[Manifest, list[Entry]]:
    """The manifest without its dependencies, and the entries of the given tables."""
    text = decode(data)
    try:
        document = json.loads(text)
    except ValueError as error:
        raise UnreadableError(f"is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise UnreadableError("must hold a JSON object")

    line_of = _lines_of_keys(text)
    entries = []
    for table in tables:
        versions = document.get(table) or {}  # PHP writes an empty object as []
        if not isinstance(versions, dict):
            raise UnreadableError(f"line {line_of[(table,)]}: `{table}` must be an object")
        for name, version in versions.items():
            entries.append(Entry(name, str(version), line_of[table, name]))

    package = str(document.get("name", "")).lower()
    return Manifest(lines=text.split("\n"), package=package or None), entries


def _lines_of_keys(text: str) -> dict[tuple[str, ...], int]:
    """The line of each key in valid JSON, by the path of keys that leads to it."""
    line_of = {}
    path: list[str] = []
    line = 1
    counted_to = 0
    for token in _TOKEN.finditer(text):
        if token["colon"]:
            line += text.count("\n", counted_to, token.start())
            counted_to = token.start()
            path[-1] = json.loads(token["string"])
            line_of[tuple(path)] = line
        elif token["opening"]:
            path.append("")
        elif token["closing"]:
            path.pop()
    return line_of
