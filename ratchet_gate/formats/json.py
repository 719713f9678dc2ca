"""The `json` format."""

import json
from dataclasses import asdict

from ratchet_gate.result import Finding, Result

_VERSION = 1
_FINDING_KEYS = ("tag", "grade", "path", "line", "symbol", "message", "advice", "fingerprint")


def render(result: Result) -> str:
    report = {
        "version": _VERSION,
        "mode": result.mode,
        "scope": result.scope,
        "blocked": result.blocked,
        "findings": [_finding(finding) for finding in result.findings],
        "waived": [{**_finding(w.finding), "by": w.by, "reason": w.reason} for w in result.waived],
        "budget": {key: asdict(total) for key, total in result.budget.items()}
        if result.budget
        else None,
        "skipped": [{"path": skipped.path, "reason": skipped.reason} for skipped in result.skipped],
        "notes": result.notes,
    }
    return json.dumps(report, indent=2)


def _finding(finding: Finding) -> dict[str, object]:
    keys = {key: getattr(finding, key) for key in _FINDING_KEYS}
    return {**keys, "related": [asdict(place) for place in finding.related]}
