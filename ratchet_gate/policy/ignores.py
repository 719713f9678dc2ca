"""`# ratchet-ignore: reason` and `# ratchet-ignore[tag, tag]: reason`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ratchet_gate.comments import Comment
from ratchet_gate.detectors import TAGS
from ratchet_gate.policy.tags import split_tags

_IGNORE = re.compile(
    r"""(?: \# | // ) \s* ratchet-ignore (?![\w-])
        \s* (?: \[ (?P<tags> [^\]]* ) \] )?
        # A further comment, such as "# noqa", is no reason. A ticket, such as "#12", is one.
        \s* (?: : (?! \s* \# \D )
            # A formatter may join the comments of several lines, with two spaces between them.
            (?P<reason> \s* .*? ) (?= \s\s\# | \#\s*ratchet-ignore | $ ) )?""",
    re.IGNORECASE | re.VERBOSE,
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
