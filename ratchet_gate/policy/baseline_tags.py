"""The tags that the baseline covers. An audit blocks on no other, so a new tag fails none."""

import json
from collections.abc import Iterable

from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Snapshot

PATH = ".ratchet/baseline-tags.json"
_VERSION = 1
# A baseline without a list was written when there were only these, so they can never change.
FIRST_EIGHT = ("dep", "native", "exists", "wrapper", "yagni", "validation", "stdlib", "budget")


def read(snapshot: Snapshot) -> frozenset[str]:
    """Tags that this release does not know are kept, since a later one may have written them."""
    if PATH not in snapshot.files:
        return frozenset(FIRST_EIGHT)
    try:
        stored = json.loads(snapshot.read(PATH))  # given bytes, it skips a BOM
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"version": int(version)} if version > _VERSION:
            raise GateError(
                f"The list {PATH} has format version {version}. Upgrade ratchet-gate to read it."
            )
        case {"version": version, "tags": list(tags)} if version == _VERSION:
            if all(isinstance(tag, str) for tag in tags):
                return frozenset(tags)
    raise GateError(
        f"The list {PATH} is damaged. "
        "Restore the file from git. After a merge conflict, keep the tags of both sides."
    )


def dump(tags: Iterable[str]) -> bytes:
    stored = {"version": _VERSION, "tags": sorted(tags)}
    return (json.dumps(stored, indent=2) + "\n").encode()


def command_to_add(tags: Iterable[str]) -> str:
    return f"`ratchet-gate baseline --add {' '.join(tags)}`"
