"""`rule`: a breach of one of the team's own rules. Only a repository with rules imports more."""

from collections.abc import Sequence
from typing import NamedTuple

from ratchet_gate import globs

TAG = "rule"
KINDS = ("code", "text", "frozen", "no-new-files", "also")


class Rule(NamedTuple):
    id: str
    why: str
    kind: str
    pattern: str = ""  # of `code` or `text`
    also: Sequence[str] = ()
    paths: Sequence[str] = ()
    exceptions: Sequence[str] = ()
    language: str = "python"
    selector: str = ""
    example: str | None = None
    warn: bool = False

    def covers(self, path: str) -> bool:
        """One without `paths` covers only source, which takes more than a path to tell."""
        is_named = not self.paths or globs.matches(self.paths, path)
        return is_named and not globs.matches(self.exceptions, path)
