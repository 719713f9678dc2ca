"""Where this copy of the gate was installed from."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ratchet_gate.git.repository import find_repository
from ratchet_gate.install.pre_commit import Origin

_UNKNOWN = Origin(repo="", rev="")


def installed_from() -> Origin:
    """Read what pip recorded (PEP 610). Both parts are empty for a wheel or an archive."""
    record = metadata.distribution("ratchet-gate").read_text("direct_url.json")
    match json.loads(record or "{}"):
        case {"url": url, "vcs_info": {"vcs": "git", "commit_id": commit}}:
            return Origin(url, commit)
        case {"url": url, "dir_info": _}:
            folder = Path(url2pathname(urlsplit(url).path))
            return _checkout_in(folder)
    return _UNKNOWN


def _checkout_in(folder: Path) -> Origin:
    if not (folder / ".git").exists():
        return _UNKNOWN
    commit = find_repository(folder).commit("HEAD")
    if not commit:
        return _UNKNOWN
    return Origin(str(folder), commit)
