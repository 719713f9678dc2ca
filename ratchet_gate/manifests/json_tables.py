"""What the JSON manifests share: a `name`, and tables from a package's name to its version."""

import json
import re
from bisect import bisect
from typing import Any, NamedTuple

from ratchet_gate.comments import Comment
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests import json_scan
from ratchet_gate.manifests.line_comments import attach_comments
from ratchet_gate.manifests.model import Manifest


class Entry(NamedTuple):
    table: str
    name: str
    version: str
    line: int


def load(text: str) -> tuple[dict[str, Any], str]:
    """An object, and its text as plain JSON. Some tools take comments, and a last comma."""
    plain = json_scan.without_last_commas(json_scan.without_comments(text))
    try:
        document = json.loads(plain)
    except ValueError as error:
        raise UnreadableError(f"is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise UnreadableError("must hold a JSON object")
    return document, plain


def key_lines(plain: str, *path: str) -> dict[str, int]:
    """The line of each key of the object at a path."""
    line_starts = [line.start() for line in re.finditer("(?m)^", plain)]
    members = json_scan.members_of(plain, json_scan.find(plain, path))
    return {str(key): bisect(line_starts, member.start) for key, member in members.items()}


def parse(text: str, tables: tuple[str, ...]) -> tuple[Manifest, list[Entry], dict[str, Any]]:
    """The manifest without its dependencies, the entries of the given tables, and all its data."""
    document, plain = load(text)
    entries = []
    for table in filter(document.get, tables):  # PHP writes an empty object as []
        if not isinstance(document[table], dict):
            raise UnreadableError(f"line {key_lines(plain)[table]}: `{table}` must be an object")
        line_of = key_lines(plain, table)
        for name, version in document[table].items():
            entries.append(Entry(table, name, str(version), line_of[name]))

    package = str(document.get("name", "")).lower()
    manifest = Manifest(lines=text.split("\n"), package=package or None)
    manifest.comments = _comments(manifest.lines, json_scan.without_comments(text).split("\n"))
    return manifest, entries, document


def value_at(document: dict[str, Any], *keys: str) -> object:
    """What stands under these keys, one inside the other. None if nothing does."""
    value: object = document
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _comments(lines: list[str], code_lines: list[str]) -> list[Comment]:
    comment_on = {}
    with_code = []
    for number, (line, code) in enumerate(zip(lines, code_lines, strict=True), 1):
        if line != code:
            comment_on[number] = line[len(code.rstrip()) :].strip()
        if code.strip():
            with_code.append(number)
    return attach_comments(comment_on, with_code)
