"""Links to the checked code on GitHub."""

import os
import re
from urllib.parse import quote

from ratchet_gate.result import Finding, Result

# As in https://github.com/owner/name. Nothing in it can end a link or begin markup.
_REPOSITORY_URL = re.compile(r"https?://[\w.:-]+/[\w.-]+/[\w.-]+", re.ASCII)


def to_original(finding: Finding, result: Result) -> str | None:
    """The address of what a copy repeats, if one is known to be right."""
    original = finding.original
    if not original or not result.github_commit:
        return None
    server = os.environ.get("GITHUB_SERVER_URL", "").rstrip("/")
    repository = os.environ.get("GITHUB_REPOSITORY", "")
    home = f"{server}/{repository}"
    if not _REPOSITORY_URL.fullmatch(home):
        return None
    path = quote(os.fsencode(original.path))
    return f"{home}/blob/{result.github_commit}/{path}#L{original.line}"
