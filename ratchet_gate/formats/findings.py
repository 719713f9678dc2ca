"""How findings are ranked and pointed to, which several formats share."""

from collections.abc import Iterable
from typing import Literal

from ratchet_gate.result import GRADES, Finding, Result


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


def message_with_place(finding: Finding) -> str:
    """The finding's message, and then its first related place, if it has one."""
    if not finding.related:
        return finding.message
    place = finding.related[0]
    return f"{finding.message} See {place.path}:{place.line}."
