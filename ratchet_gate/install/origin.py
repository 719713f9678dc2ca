"""Where this copy of the gate was installed from."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ratchet_gate.git.repository import find_repository


def installed_from() -> tuple[str, str]:
    """A git repository and commit, as pip recorded them (PEP 610). Both are empty for a wheel or an archive."""
    record = json.loads(metadata.distribution("ratchet-gate").read_text("direct_url.json") or "{}")
    match record:
        case {"url": url, "vcs_info": {"vcs": "git", "commit_id": commit}}:
            return url, commit
        case {"url": url, "dir_info": _}:
            folder = Path(url2pathname(urlsplit(url).path))
            if (folder / ".git").exists() and (commit := find_repository(folder).commit("HEAD")):
                return str(folder), commit
    return "", ""
