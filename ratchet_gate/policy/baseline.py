"""The baseline: accepted findings, one sorted JSON line each, so that branches merge."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields

from ratchet_gate.errors import GateError
from ratchet_gate.result import Finding

PATH = ".ratchet/baseline.jsonl"
_VERSION = 1


@dataclass(frozen=True, order=True)
class Entry:
    path: str
    symbol: str
    tag: str
    shape: str


def entry_for(finding: Finding) -> Entry:
    return Entry(finding.path, finding.symbol, finding.tag, finding.shape)


def parse(data: bytes) -> list[Entry]:
    lines = enumerate(data.splitlines(), 1)
    return [_entry(line, number) for number, line in lines if line.strip(b" \t\xef\xbb\xbf")]


def dump(entries: Iterable[Entry]) -> bytes:
    return "".join(
        json.dumps({"version": _VERSION, **asdict(entry)}) + "\n" for entry in sorted(entries)
    ).encode()


def match(entries: Sequence[Entry], findings: Sequence[Finding]) -> dict[Finding, Entry]:
    """Pair entries and findings of one shape, one to one: first those still in place, then those that moved.

    Where two findings could have an entry, the earlier gets it.
    """
    keys: list[Callable[[Entry], Hashable]] = [
        lambda entry: entry,
        lambda entry: (entry.tag, entry.shape, entry.symbol),
        lambda entry: (entry.tag, entry.shape),
    ]
    matched: dict[Finding, Entry] = {}
    for key in keys:
        waiting = defaultdict(list)
        for entry in entries:
            waiting[key(entry)].append(entry)
        for finding in findings:
            if finding not in matched and (candidates := waiting[key(entry_for(finding))]):
                matched[finding] = candidates.pop(0)
        entries = [entry for left in waiting.values() for entry in left]
    return matched


def _entry(line: bytes, number: int) -> Entry:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    version = row.pop("version", None) if isinstance(row, dict) else None
    if isinstance(version, int) and version > _VERSION:
        raise GateError(
            f"The baseline {PATH} has format version {version}. Upgrade ratchet-gate to read it."
        )
    names = {field.name for field in fields(Entry)}
    if (
        version != _VERSION
        or row.keys() != names
        or not all(isinstance(value, str) for value in row.values())
    ):
        cure = "Restore the file from git. After a merge conflict, keep the lines of both sides."
        raise GateError(f"Line {number} of the baseline {PATH} is damaged. {cure}")
    return Entry(**row)
