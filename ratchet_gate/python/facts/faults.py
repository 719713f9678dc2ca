"""What could not be read, and how it is told."""

from collections.abc import Iterable, Iterator
from itertools import groupby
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
    for path, group in groupby(sorted(faults), lambda fault: fault.path):
        own = list(group)
        if whole := [fault for fault in own if not (fault.symbol or fault.is_in_evidence)]:
            yield Skipped(path, whole[0].reason)
        elif partial := [fault for fault in own if fault.symbol]:
            for (reason, symbol), alike in groupby(
                partial, lambda fault: (fault.reason, fault.symbol)
            ):
                yield Skipped(
                    path,
                    f"`{symbol}` was not checked for {', '.join(f.tag for f in alike)}: {reason}",
                )
        else:
            yield Skipped(path, f"not used as evidence: {own[0].reason}")
