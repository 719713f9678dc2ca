"""The comments that a team has left to come back to: ignores, and `# ratchet: ceiling, trigger` shortcuts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ratchet_gate import paths
from ratchet_gate.python.text.lexer import mask
from ratchet_gate.result import Place
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode

_COMMENT = re.compile(
    r"(?:#|//|/\*|--)[ \t]*(ratchet(-ignore(?:\[.*?\])?)?[ \t]*:(.*?))[ \t]*(?:\*/|-->|$)",
    re.I | re.M,
)


@dataclass(frozen=True)
class Promise:
    place: Place
    text: str
    is_shortcut: bool
    lacks_trigger: bool  # a shortcut that does not say when to replace it


def promises_in(sources: Sources) -> Iterator[Promise]:
    snapshot = sources.snapshot
    manifests = (
        path
        for path in snapshot.files
        if sources.is_manifest(path, snapshot) and not paths.is_test(path)
    )
    files = sources.among(snapshot.files) | snapshot.load(filter(sources.is_own, manifests))
    for path, data in sorted(files.items()):
        text = decode(data)
        matches = list(_COMMENT.finditer(text))
        code = mask(text)[0] if matches and paths.is_python(path) else None
        for match in matches:
            if (
                code is None or code[match.start()] == " "
            ):  # in Python, a string is told from a comment
                is_shortcut = not match[2]
                place = Place(path, text.count("\n", 0, match.start()) + 1)
                yield Promise(
                    place,
                    match[1],
                    is_shortcut,
                    is_shortcut and not match[3].partition(",")[2].strip(),
                )
