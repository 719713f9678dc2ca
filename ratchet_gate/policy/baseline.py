"""The baseline: accepted findings, one sorted JSON line each, so that branches merge."""

import codecs
import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from operator import attrgetter

from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change
from ratchet_gate.result import Finding

PATH = ".ratchet/baseline.jsonl"
_VERSION = 1
_BLANK = b" \t" + codecs.BOM_UTF8
# What an entry and a finding must have in common, in each round of matching.
_ROUNDS = (
    attrgetter("tag", "shape", "symbol", "path"),  # still in place
    attrgetter("tag", "shape", "symbol"),  # moved to another file
    attrgetter("tag", "shape"),  # renamed
)
_SAME_DEFINITION = attrgetter("tag", "symbol", "path")


@dataclass(frozen=True, order=True)
class Entry:
    path: str
    symbol: str
    tag: str
    shape: str


def entry_for(finding: Finding) -> Entry:
    return Entry(finding.path, finding.symbol, finding.tag, finding.shape)


def parse(data: bytes) -> list[Entry]:
    # Each line goes to `json` as bytes: it skips a BOM, and refuses what is not valid text.
    entries = []
    for number, line in enumerate(data.splitlines(), 1):
        if line.strip(_BLANK):
            entries.append(_parse_line(line, number))
    return entries


def entries_before(change: Change) -> list[Entry]:
    try:
        return parse(change.before.read(PATH))
    except GateError:
        return []  # this change repairs it


def dump(entries: Iterable[Entry]) -> bytes:
    lines = []
    for entry in sorted(entries):
        row = {"version": _VERSION, **asdict(entry)}
        lines.append(json.dumps(row) + "\n")
    return "".join(lines).encode()


def match(
    entries: Sequence[Entry], findings: Sequence[Finding], *, is_audit: bool
) -> dict[Finding, Entry]:
    """Pairs entries and findings of one shape, one to one, beginning with those still in place.

    Where two findings could have an entry, the earlier gets it. An entry that is left over can go
    to a finding with a loose shape in the same definition. That takes an audit: a check of a change
    does not see the old finding which the entry is for. Last, an entry for one of two copies goes
    to the other, since an upgrade or a move can change which is blamed.
    """
    matched: dict[Finding, Entry] = {}
    unmatched = list(entries)
    for key_of in (*_ROUNDS, _SAME_DEFINITION, _definition_of_original):
        if key_of is _SAME_DEFINITION:
            findings = [each for each in findings if each.has_loose_shape and is_audit]
        by_key: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in unmatched:
            by_key[key_of(entry)].append(entry)
        for finding in findings:
            candidates = by_key.get(key_of(finding))
            if candidates and finding not in matched:
                matched[finding] = candidates.pop(0)
        unmatched = []
        for left_over in by_key.values():
            unmatched += left_over
    return matched


def with_pieces(matched: dict[Finding, Entry], findings: Sequence[Finding]) -> dict[Finding, Entry]:
    """A copy whose bounds have changed may now be reported in pieces. Its entry covers them all."""
    reshaped = {}
    for finding, entry in matched.items():
        if finding.is_copy and finding.shape != entry.shape:
            reshaped[_SAME_DEFINITION(finding)] = entry
    pieces = [each for each in findings if each.is_copy and _SAME_DEFINITION(each) in reshaped]
    return {each: reshaped[_SAME_DEFINITION(each)] for each in pieces} | matched


def _definition_of_original(item: Entry | Finding) -> Hashable:
    if isinstance(item, Entry):
        return item.tag, item.path, item.symbol
    return item.tag, item.original and item.original.path, item.original_symbol


def _parse_line(line: bytes, number: int) -> Entry:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if isinstance(row, dict):
        version = row.pop("version", None)
        if isinstance(version, int) and version > _VERSION:
            raise GateError(
                f"The baseline {PATH} has format version {version}. "
                "Upgrade ratchet-gate to read it."
            )
        if version == _VERSION and _is_entry(row):
            return Entry(**row)
    raise GateError(
        f"Line {number} of the baseline {PATH} is damaged. "
        "Restore the file from git. After a merge conflict, keep the lines of both sides."
    )


def _is_entry(row: dict[str, object]) -> bool:
    names = {field.name for field in fields(Entry)}
    return row.keys() == names and all(isinstance(value, str) for value in row.values())
