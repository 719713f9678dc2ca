"""The comments that a team has left to come back to.

They are `# ratchet-ignore: reason` and `# ratchet: a known limitation, when to replace the code`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.policy.ignores import ignores_of_any_file
from ratchet_gate.python.text.lexer import mask
from ratchet_gate.result import Place
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode

_LIMITATION = re.compile(
    r"""
    (?: \# | // | /\* | -- ) [ \t]*  # how a comment opens
    (?P<text> ratchet [ \t]* : .*? )
    [ \t]* (?: \*/ | --> | $ )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


class Reminders(NamedTuple):
    """Each list holds the places and the texts of comments."""

    ignores: list[tuple[Place, str]]
    limitations: list[tuple[Place, str]]


def reminders_in(sources: Sources) -> Reminders:
    snapshot = sources.snapshot
    files = sources.among(snapshot.files) | snapshot.load(_own_manifests(sources))
    found = Reminders([], [])
    for path, data in sorted(files.items()):
        for comment, tags, reason in ignores_of_any_file(path, data):
            label = f"ratchet-ignore[{', '.join(tags)}]" if tags else "ratchet-ignore"
            found.ignores.append((Place(path, comment.line), f"{label}: {reason}"))
        text = decode(data)
        for match in _limitations(path, text):
            line = text.count("\n", 0, match.start()) + 1
            found.limitations.append((Place(path, line), match["text"]))
    return found


def _own_manifests(sources: Sources) -> Iterator[str]:
    for path in sources.snapshot.files:
        is_manifest = sources.is_manifest(path, sources.snapshot)
        if is_manifest and not paths.is_test(path) and sources.is_own(path):
            yield path


def _limitations(path: str, text: str) -> list[re.Match[str]]:
    matches = list(_LIMITATION.finditer(text))
    if not matches or not paths.is_python(path):
        return matches
    # In Python a string can be told from a comment: masking turns only the comment into spaces.
    masked = mask(text)[0]
    return [match for match in matches if masked[match.start()] == " "]
