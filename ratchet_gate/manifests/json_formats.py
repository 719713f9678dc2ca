"""package.json and composer.json."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import Dependency, Manifest
from ratchet_gate.text import decode

_NPM_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_NPM_ALIAS = re.compile(r"npm:(@?[^@]+)")
_NPM_LOCAL = ("workspace:", "link:", "portal:", "file:")
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?|[][{}]')


def parse_npm(data: bytes) -> Manifest:
    manifest, entries = _read("npm", data, _NPM_SECTIONS)
    for name, version, line in entries:
        alias = _NPM_ALIAS.match(version)
        is_local = version.startswith(_NPM_LOCAL) and not version.endswith(".tgz")
        if not is_local and not name.startswith("//"):  # which stands in for a comment
            manifest.dependencies.append(Dependency((alias[1] if alias else name).lower(), line))
    return manifest


def parse_composer(data: bytes) -> Manifest:
    manifest, entries = _read("composer", data, ("require", "require-dev"))
    # PHP itself and its extensions have no vendor.
    manifest.dependencies += [
        Dependency(name.lower(), line) for name, _, line in entries if "/" in name
    ]
    return manifest


def _read(
    ecosystem: str, data: bytes, sections: tuple[str, ...]
) -> tuple[Manifest, list[tuple[str, str, int]]]:
    """The manifest without its dependencies, and the name, version and line of each entry."""
    text = decode(data)
    try:
        document: Any = json.loads(text)
    except ValueError as error:
        raise UnreadableError(f"is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise UnreadableError("must hold a JSON object")
    line_of, entries = dict(_keys(text)), []
    for section in sections:
        table = document.get(section) or {}  # PHP writes an empty object as []
        if not isinstance(table, dict):
            raise UnreadableError(f"line {line_of[section,]}: `{section}` must be an object")
        entries += [(name, str(version), line_of[section, name]) for name, version in table.items()]
    package = str(document.get("name", "")).lower() or None
    return Manifest(ecosystem=ecosystem, lines=text.split("\n"), package=package), entries


def _keys(text: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """The path and line of each key in valid JSON."""
    path: list[str] = []
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        if token[2]:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            path[-1] = json.loads(token[1])
            yield tuple(path), line
        elif token[0] in "[{":
            path.append("")
        elif token[0] in "]}":
            path.pop()
