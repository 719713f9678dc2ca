"""The `gitlab` format: a Code Quality report."""

import json
from collections import Counter

from ratchet_gate.result import Result, digest
from ratchet_gate.text import printable

_SEVERITIES = {"certain": "major", "likely": "minor", "heuristic": "info"}


def render(result: Result) -> str:
    rows = [
        (
            f.tag,
            "blocker" if result.blocks(f) else _SEVERITIES[f.grade],
            f.path,
            f.line,
            f"{f.message} {f.advice}",
            f.fingerprint,
        )
        for f in result.findings
    ]
    rows += [
        (
            "skipped",
            "blocker" if result.blocks(s) else "info",
            s.path,
            1,
            f"Not checked: {s.reason}",
            s.reason,
        )
        for s in result.skipped
    ]
    seen: Counter[tuple[str, str]] = Counter()
    entries = []
    for check, severity, path, line, description, identity in rows:
        seen[path, identity] += 1  # GitLab merges entries with one fingerprint
        entries.append(
            {
                "check_name": check,
                "severity": severity,
                "description": printable(description),
                "fingerprint": digest(path, identity, str(seen[path, identity])),
                "location": {"path": path, "lines": {"begin": line}},
            }
        )
    return json.dumps(entries, indent=2)
