"""What the JSON manifests share: a `name`, and tables from a package's name to its version."""

import json
import re
from bisect import bisect
from dataclasses import dataclass
from typing import Any

from ratchet_gate.comments import Comment
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests import json_scan
from ratchet_gate.manifests.line_comments import attach_comments
from ratchet_gate.manifests.model import Manifest


@dataclass(frozen=True)
class Entry:
    table: str
    name: str
    version: str
    line: int


def parse(written: str, tables: tuple[str, ...]) -> tuple[Manifest, list[Entry], dict[str, Any]]:
    """The manifest without its dependencies, the entries of the given tables, and all its data."""
    # Bun and Deno take comments, and a comma after the last item.
    without_comments = json_scan.without_comments(written)
    text = json_scan.without_last_commas(without_comments)
    try:
        document = json.loads(text)
    except ValueError as error:
        raise UnreadableError(f"is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise UnreadableError("must hold a JSON object")

    line_starts = [line.start() for line in re.finditer("(?m)^", text)]
    places = json_scan.members_of(text, json_scan.find(text, []))
    entries = []
    for table in filter(document.get, tables):  # PHP writes an empty object as []
        if not isinstance(document[table], dict):
            line = bisect(line_starts, places[table].start)
            raise UnreadableError(f"line {line}: `{table}` must be an object")
        members = json_scan.members_of(text, places[table])
        for name, version in document[table].items():
            line = bisect(line_starts, members[name].start)
            entries.append(Entry(table, name, str(version), line))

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


def _comments(lines: list[str], code_lines: list[str]) -> list[Comment]:
    comment_on = {}
    with_code = []
    for number, (line, code) in enumerate(zip(lines, code_lines, strict=True), 1):
        if line != code:
            comment_on[number] = line[len(code.rstrip()) :].strip()
        if code.strip():
            with_code.append(number)
    return attach_comments(comment_on, with_code)
