"""What the JSON manifests share: a `name`, and tables from a package's name to its version."""

import json
import re
from dataclasses import dataclass
from typing import Any

from ratchet_gate.comments import Comment
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.line_comments import attach_comments
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.text import decode

_TOKEN = re.compile(
    r"""(?P<string> " (?: [^"\\] | \\. )* " ) (?P<colon> \s*: )?
      | (?P<opening> [{\[] )
      | (?P<closing> [}\]] )""",
    re.VERBOSE,
)
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(?P<extra>//.*|/\*[\s\S]*?(?:\*/|\Z))")
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|(?P<extra>,(?=\s*[}}\]]))")


@dataclass(frozen=True)
class Entry:
    table: str
    name: str
    version: str
    line: int


def parse(data: bytes, tables: tuple[str, ...]) -> tuple[Manifest, list[Entry], dict[str, Any]]:
    """The manifest without its dependencies, the entries of the given tables, and all its data."""
    written = decode(data)
    # Bun and Deno take comments, and a comma after the last item.
    without_comments = _STRING_OR_COMMENT.sub(_blank_extra, written)
    text = _STRING_OR_LAST_COMMA.sub(_blank_extra, without_comments)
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
            entries.append(Entry(table, name, str(version), line_of[table, name]))

    package = str(document.get("name", "")).lower()
    manifest = Manifest(lines=written.split("\n"), package=package or None)
    manifest.comments = _comments(manifest.lines, without_comments.split("\n"))
    return manifest, entries, document


def value_at(document: dict[str, Any], *keys: str) -> object:
    """What stands under these keys, one inside the other. None if nothing does."""
    value: object = document
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _blank_extra(token: re.Match[str]) -> str:
    """Spaces take its place, so that every position holds."""
    if token["extra"]:
        return re.sub(r".", " ", token[0])
    return token[0]


def _comments(lines: list[str], code_lines: list[str]) -> list[Comment]:
    comment_on = {}
    with_code = []
    for number, (line, code) in enumerate(zip(lines, code_lines, strict=True), 1):
        if line != code:
            comment_on[number] = line[len(code.rstrip()) :].strip()
        if code.strip():
            with_code.append(number)
    return attach_comments(comment_on, with_code)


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
