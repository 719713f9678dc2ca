"""How findings are ranked and pointed to, which several formats share."""

from collections.abc import Iterable
from typing import Literal

from ratchet_gate.result import GRADES, Finding, Result
from ratchet_gate.text import count


def strongest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: GRADES.index(finding.grade))


def blocking(result: Result) -> list[Finding]:
    return [finding for finding in result.findings if result.blocks(finding)]


def severity(finding: Finding, result: Result) -> Literal["error", "warning", "note"]:
    if result.blocks(finding):
        return "error"
    if finding.grade == "heuristic":
        return "note"
    return "warning"


def message_with_place(finding: Finding, url: str | None = None) -> str:
    """The finding's message, and then its first related place, if it has one."""
    if not finding.related:
        return finding.message
    place = finding.related[0]
    link = f" ({url})" if url else ""
    return f"{finding.message} See {place.path}:{place.line}{link}."


def advice_with_saving(finding: Finding) -> str:
    if not finding.lines:
        return finding.advice
    return f"{finding.advice} That saves about {count(finding.lines, 'line')}."
