"""What could not be read, and how it is told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ratchet_gate.result import Skipped


class Fault(NamedTuple):
    path: str
    reason: str
    symbol: str = ""  # of the one definition that was not checked
    tag: str = ""  # what it was not checked for
    is_in_evidence: bool = False


def as_skipped(faults: Iterable[Fault]) -> Iterator[Skipped]:
    """For each file, its gravest kind of fault. The order in which they were met plays no part."""
    by_path = defaultdict(list)
    for fault in sorted(faults):
        by_path[fault.path].append(fault)
    for path, own_faults in by_path.items():
        for reason in _reasons(own_faults):
            yield Skipped(path, reason)


def _reasons(faults: list[Fault]) -> list[str]:
    tags_by_definition = defaultdict(list)
    for fault in faults:
        if fault.symbol:
            tags_by_definition[fault.symbol, fault.reason].append(fault.tag)
        elif not fault.is_in_evidence:
            return [fault.reason]  # the whole file
    reasons = []
    for (symbol, reason), tags in tags_by_definition.items():
        reasons.append(f"`{symbol}` was not checked for {', '.join(tags)}: {reason}")
    return reasons or [f"not used as evidence: {faults[0].reason}"]
