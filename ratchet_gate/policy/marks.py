"""Marks: a written reason that raises the limits of the one change that adds it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields

from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change, Snapshot

FOLDER = ".ratchet/marks/"
_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Mark:
    reason: str
    date: str
    lines: int
    files: int
    deps: list[str]
    repo_lines: int
    repo_files: int


def dump(mark: Mark) -> bytes:
    return (json.dumps({"version": _VERSION, **asdict(mark)}, indent=2) + "\n").encode()


def read(snapshot: Snapshot, wanted: Iterable[str]) -> dict[str, Mark]:
    found = snapshot.load(
        sorted(path for path in wanted if path.startswith(FOLDER) and path.endswith(".json"))
    )
    return {path: _parse(path, data) for path, data in found.items()}


def added_by(change: Change) -> dict[str, Mark]:
    """An old mark that is edited, renamed or copied pays for nothing, and nor does one that a merge brings in."""
    marks = read(change.after, change.written)
    for side in [change, *change.from_other_parents] if marks else []:
        old = {path: blob for path, blob in side.before.files.items() if path.startswith(FOLDER)}
        marks = {
            p: mark
            for p, mark in marks.items()
            if p not in old and change.after.files[p] not in old.values()
        }
    return marks


def _parse(path: str, data: bytes) -> Mark:
    try:
        row = dict(json.loads(data))
        version = row.pop("version")
        if version > _VERSION:
            raise GateError(
                f"The mark {path} has format version {version}. Upgrade ratchet-gate to read it."
            )
        mark = Mark(**row)
        is_sound = (
            all(
                type(row[field.name]) is field.type
                for field in fields(Mark)
                if field.name != "deps"
            )
            and mark.deps == list(map(str, mark.deps))
            and mark.reason.strip()
            and min(mark.lines, mark.files) >= 0
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        is_sound = False
    if not is_sound:
        raise GateError(
            f"The mark {path} is damaged. Restore it from git, or delete it and run `accept` again."
        )
    return mark
