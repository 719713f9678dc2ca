"""The `json` format."""

import json
from dataclasses import asdict

from ratchet_gate.result import Finding, Result, Waived

_VERSION = 1


def render(result: Result) -> str:
    totals = None
    if result.budget:
        totals = {key: asdict(total) for key, total in result.budget.items()}
    report = {
        "version": _VERSION,
        "mode": result.mode,
        "scope": result.scope,
        "blocked": result.blocked,
        "findings": [_finding(finding) for finding in result.findings],
        "waived": [_waived(waived) for waived in result.waived],
        "budget": totals,
        "skipped": [{"path": skipped.path, "reason": skipped.reason} for skipped in result.skipped],
        "notes": result.notes,
        "resolved": [_finding(finding) for finding in result.resolved],
        "fixed": [_finding(finding) for finding in result.fixed],
        "disabled": result.disabled,
        "undo": result.undo,
        "undo_command": result.undo_command,
    }
    return json.dumps(report, indent=2)


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "tag": finding.tag,
        "grade": finding.grade,
        "path": finding.path,
        "line": finding.line,
        "symbol": finding.symbol,
        "message": finding.message,
        "advice": finding.advice,
        "fingerprint": finding.fingerprint,
        "related": [asdict(place) for place in finding.related],
        "end_line": finding.span[-1],
        "lines": finding.lines,
        "fix": finding.fix,
        "fixable": finding.fixable,
    }


def _waived(waived: Waived) -> dict[str, object]:
    return _finding(waived.finding) | {"by": waived.by, "reason": waived.reason}
