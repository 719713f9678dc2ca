"""`# ratchet-ignore: reason` and `# ratchet-ignore[tag, tag]: reason`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.comments import Comment
from ratchet_gate.detectors import TAGS
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.policy.tags import split_tags
from ratchet_gate.text import decode

_IGNORE = re.compile(
    r"""(?: \# | // ) \s* ratchet-ignore (?![\w-])
        \s* (?: \[ (?P<tags> [^\]]* ) \] )?
        # A further comment, such as "# noqa", is no reason. A ticket, such as "#12", is one.
        \s* (?: : (?! \s* \# \D )
            # A formatter may join the comments of several lines, with two spaces between them.
            (?P<reason> \s* .*? ) (?= \s\s\# | \#\s*ratchet-ignore | $ ) )?""",
    re.IGNORECASE | re.VERBOSE,
)
_IN_ANY_LANGUAGE = (
    r"(?i)(?:#+|//+|/\*+|<!--|--|;+|%+|\{#|\{/\*|^\s*(?:'|rem|\.\.))\s*(ratchet-ignore.*?)\s*"
    r"(?:-->|\*/\}?|#\})?\s*$"
)


class Ignore(NamedTuple):
    comment: Comment
    tags: tuple[str, ...]  # empty for every tag
    reason: str

    def waives(self, tag: str, line: int) -> bool:
        if not self.reason or line not in self.comment.covers:
            return False
        return not self.tags or tag in self.tags

    @property
    def fault(self) -> str | None:
        """Why it does not do what its author meant, if it does not."""
        if not self.reason:
            return "gives no reason, so it waives nothing. Write `# ratchet-ignore: why`."
        for tag in self.tags:
            if tag not in TAGS:
                return f"names the unknown tag {tag!r}. The tags are: {', '.join(TAGS)}."
        return None


def may_hold_ignores(data: bytes) -> bool:
    return b"ratchet-ignore" in data.lower()


def ignores_in(comments: Iterable[Comment]) -> list[Ignore]:
    found = []
    for comment in comments:
        for match in _IGNORE.finditer(comment.text):
            tags = split_tags(match["tags"] or "")
            reason = match["reason"] or ""
            found.append(Ignore(comment, tuple(tags), reason.strip()))
    return found


def ignores_of_any_file(path: str, data: bytes) -> list[Ignore]:
    """Only in Python is a comment told from a string that holds one."""
    text = decode(data)
    if "ratchet-ignore" not in text.lower():
        return []
    if paths.is_python(path):
        from ratchet_gate.python.model import Module  # slow to load

        return ignores_in(Module(path, text).comments())
    _, comments = split_comments(text.split("\n"), _IN_ANY_LANGUAGE)
    return ignores_in(each._replace(text=f"# {each.text}") for each in comments)
