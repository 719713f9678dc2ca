"""The order of the text report, in which findings with one cause stand together."""

from collections import defaultdict
from collections.abc import Hashable

from ratchet_gate.policy import savings
from ratchet_gate.result import Finding, Result


def in_reading_order(result: Result) -> list[list[Finding]]:
    """What blocks comes first, and then what saves most. Most groups hold a single finding."""
    by_key: dict[Hashable, list[Finding]] = defaultdict(list)
    for position, finding in enumerate(savings.largest_first(result.findings)):
        if finding.original:
            # With one tag and grade, either all of a group block or none does.
            by_key[finding.tag, finding.grade, finding.original].append(finding)
        elif finding.is_of_check:
            by_key[finding.tag, finding.grade, finding.path].append(finding)
        else:
            by_key[position].append(finding)

    groups = sorted(by_key.values(), key=savings.total, reverse=True)
    groups.sort(key=lambda group: result.blocks(group[0]), reverse=True)
    return groups
