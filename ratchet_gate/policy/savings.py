"""How many lines would go if the advice of several findings were followed."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ratchet_gate.result import Finding


def by_file(findings: Iterable[Finding]) -> Counter[str]:
    """A line can go only once, so where findings overlap, the one that saves most has it."""
    savings: Counter[str] = Counter()
    counted: dict[str, set[int]] = defaultdict(set)
    for finding in largest_first(findings):
        if not finding.lines:
            break
        overlap = counted[finding.path].intersection(finding.span)
        savings[finding.path] += max(finding.lines - len(overlap), 0)
        counted[finding.path].update(finding.span)
    return savings


def total(findings: Iterable[Finding]) -> int:
    return by_file(findings).total()


def largest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.lines, reverse=True)
