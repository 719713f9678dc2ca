"""The comments that a team has left to come back to.

An ignore comment is `# ratchet-ignore: reason`, and a shortcut is `# ratchet: ceiling, trigger`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ratchet_gate import paths
from ratchet_gate.python.text.lexer import mask
from ratchet_gate.result import Place
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode

_COMMENT = re.compile(
    r"""
    (?: \# | // | /\* | -- ) [ \t]*            # how a comment opens, in any language
    (?P<text>
        ratchet
        (?P<ignore> -ignore (?: \[.*?\] )? )?  # perhaps with its tags
        [ \t]* :
        (?P<body> .*? )
    )
    [ \t]* (?: \*/ | --> | $ )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Reminder:
    """An ignore comment or a shortcut comment."""

    place: Place
    text: str
    is_shortcut: bool
    lacks_trigger: bool  # a shortcut that does not say when to replace it


def reminders_in(sources: Sources) -> Iterator[Reminder]:
    snapshot = sources.snapshot
    files = sources.among(snapshot.files) | snapshot.load(_own_manifests(sources))
    for path, data in sorted(files.items()):
        text = decode(data)
        for comment in _comments(path, text):
            line = text.count("\n", 0, comment.start()) + 1
            is_shortcut = not comment["ignore"]
            _, _, trigger = comment["body"].partition(",")
            yield Reminder(
                place=Place(path, line),
                text=comment["text"],
                is_shortcut=is_shortcut,
                lacks_trigger=is_shortcut and not trigger.strip(),
            )


def _own_manifests(sources: Sources) -> Iterator[str]:
    for path in sources.snapshot.files:
        is_manifest = sources.is_manifest(path, sources.snapshot)
        if is_manifest and not paths.is_test(path) and sources.is_own(path):
            yield path


def _comments(path: str, text: str) -> list[re.Match[str]]:
    matches = list(_COMMENT.finditer(text))
    if not matches or not paths.is_python(path):
        return matches
    # In Python a string can be told from a comment: masking turns only the comment into spaces.
    masked = mask(text)[0]
    return [match for match in matches if masked[match.start()] == " "]
