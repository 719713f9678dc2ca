"""Marks: a written reason that raises limits and waives findings, for the change that adds it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, field

from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.policy.baseline import Entry

FOLDER = ".ratchet/marks/"
_VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Mark:
    reason: str
    date: str
    lines: int
    files: int
    deps: list[str]
    repo_lines: int
    repo_files: int
    findings: list[Entry] = field(default_factory=list)


def dump(mark: Mark) -> bytes:
    """Only a mark that waives findings needs version 2, which earlier releases cannot read."""
    row = {"version": _VERSION if mark.findings else 1, **asdict(mark)}
    if not mark.findings:
        del row["findings"]
    return (json.dumps(row, indent=2) + "\n").encode()


def read(snapshot: Snapshot, wanted: Iterable[str]) -> dict[str, Mark]:
    """Gives the marks among the wanted paths, sorted by path."""
    mark_paths = [path for path in wanted if path.startswith(FOLDER) and path.endswith(".json")]
    files = snapshot.load(sorted(mark_paths))
    return {path: _parse(path, data) for path, data in files.items()}


def added_by(change: Change) -> dict[str, Mark]:
    """Gives the marks that are new in a change.

    An old mark that is edited, renamed or copied pays for nothing, and nor does one that a merge
    brings in.
    """
    written = read(change.after, change.written)
    if not written:
        return {}
    old_paths = set()
    old_blobs = set()
    for side in (change, *change.from_other_parents):
        for path, blob in side.before.files.items():
            if path.startswith(FOLDER):
                old_paths.add(path)
                old_blobs.add(blob)
    added = {}
    for path, mark in written.items():
        if path not in old_paths and change.after.files[path] not in old_blobs:
            added[path] = mark
    return added


def _parse(path: str, data: bytes) -> Mark:
    try:
        row = dict(json.loads(data))
        version = row.pop("version")
        if version > _VERSION:
            raise GateError(
                f"The mark {path} has format version {version}. Upgrade ratchet-gate to read it."
            )
        findings = [Entry(**each) for each in row.pop("findings", [])]
        mark = Mark(**row, findings=findings)
    except (ValueError, TypeError, KeyError, RecursionError):
        mark = None
    if mark is None or not _is_sound(mark):
        raise GateError(
            f"The mark {path} is damaged. Restore it from git, or delete it and run `accept` again."
        )
    return mark


def _is_sound(mark: Mark) -> bool:
    """A mark is read from JSON that anyone may have edited, so any field may hold anything."""
    if type(mark.deps) is not list:
        return False
    of_findings = [text for entry in mark.findings for text in astuple(entry)]
    for text in (mark.reason, mark.date, *mark.deps, *of_findings):
        if type(text) is not str:
            return False
    for number in (mark.lines, mark.files, mark.repo_lines, mark.repo_files):
        if type(number) is not int:
            return False
    return bool(mark.reason.strip()) and mark.lines >= 0 and mark.files >= 0
