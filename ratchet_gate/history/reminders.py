"""The comments that a team has left to come back to.

They are `# ratchet-ignore: reason` and `# ratchet: a known limitation, when to replace the code`.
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
    place: Place
    text: str
    is_ignore: bool
    says_when: bool  # to replace the code


def reminders_in(sources: Sources) -> Iterator[Reminder]:
    snapshot = sources.snapshot
    files = sources.among(snapshot.files) | snapshot.load(_own_manifests(sources))
    for path, data in sorted(files.items()):
        text = decode(data)
        for comment in _comments(path, text):
            line = text.count("\n", 0, comment.start()) + 1
            _, _, when = comment["body"].partition(",")
            is_ignore = bool(comment["ignore"])
            yield Reminder(Place(path, line), comment["text"], is_ignore, bool(when.strip()))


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
