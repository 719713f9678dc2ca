"""The `gitlab` format: a Code Quality report."""

import json
from collections import Counter

from ratchet_gate.formats.findings import message_with_place
from ratchet_gate.result import Result, digest
from ratchet_gate.text import printable

_SEVERITIES = {"certain": "major", "likely": "minor", "heuristic": "info"}
_FIRST_LINE = range(1, 2)


def render(result: Result) -> str:
    entries = []
    seen: Counter[tuple[str, str]] = Counter()

    def add(name: str, severity: str, text: str, path: str, lines: range, identity: str) -> None:
        """`identity` is the same from one commit to the next."""
        # GitLab merges entries with one fingerprint, so equal issues in a file are numbered.
        seen[path, identity] += 1
        entry = {
            "check_name": name,
            "severity": severity,
            "description": printable(text),
            "fingerprint": digest(path, identity, str(seen[path, identity])),
            "location": {"path": path, "lines": {"begin": lines[0], "end": lines[-1]}},
        }
        entries.append(entry)

    for finding in result.findings:
        severity = "blocker" if result.blocks(finding) else _SEVERITIES[finding.grade]
        message = message_with_place(finding) if finding.original else finding.message
        text = f"{message} {finding.advice}"
        add(finding.tag, severity, text, finding.path, finding.span, finding.fingerprint)
    for skipped in result.skipped:
        severity = "blocker" if result.blocks(skipped) else "info"
        text = f"Not checked: {skipped.reason}"
        add("skipped", severity, text, skipped.path, _FIRST_LINE, skipped.reason)
    return json.dumps(entries, indent=2)
