"""`# ratchet-ignore: reason` and `# ratchet-ignore[tag, tag]: reason`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ratchet_gate.comments import Comment
from ratchet_gate.detectors import TAGS

_IGNORE = re.compile(
    r"(?:#|//)\s*ratchet-ignore(?![\w-])\s*(?:\[([^\]]*)\])?\s*(?::(?!\s*#\D)(.*))?", re.IGNORECASE
)


@dataclass(frozen=True)
class Ignore:
    comment: Comment
    tags: tuple[str, ...]  # empty for every tag
    reason: str

    def waives(self, tag: str, line: int) -> bool:
        return (
            bool(self.reason)
            and line in self.comment.covers
            and (not self.tags or tag in self.tags)
        )

    @property
    def fault(self) -> str | None:
        """Why it does not do what its author meant."""
        if not self.reason:
            return "gives no reason, so it waives nothing. Write `# ratchet-ignore: why`."
        if unknown := [tag for tag in self.tags if tag not in TAGS]:
            return f"names the unknown tag {unknown[0]!r}. The tags are: {', '.join(TAGS)}."
        return None


def may_hold_ignores(data: bytes) -> bool:
    return b"ratchet-ignore" in data.lower()


def ignores_in(comments: Iterable[Comment]) -> list[Ignore]:
    found = []
    for comment in comments:
        if match := _IGNORE.search(comment.text):
            tags = tuple(re.findall(r"[^\s,]+", (match[1] or "").lower()))
            found.append(Ignore(comment, tags, (match[2] or "").strip()))
    return found
