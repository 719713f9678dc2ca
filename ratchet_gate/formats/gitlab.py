"""The `gitlab` format: a Code Quality report."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ratchet_gate.formats.findings import message_with_place
from ratchet_gate.result import Result, digest
from ratchet_gate.text import printable

_SEVERITIES = {"certain": "major", "likely": "minor", "heuristic": "info"}


@dataclass(frozen=True)
class _Issue:
    """A finding or a skipped file."""

    check_name: str
    severity: str
    description: str
    path: str
    line: int
    end_line: int
    identity: str  # the same from one commit to the next


def render(result: Result) -> str:
    entries = []
    seen: Counter[tuple[str, str]] = Counter()
    for issue in _issues(result):
        # GitLab merges entries with one fingerprint, so equal issues in a file are numbered.
        seen[issue.path, issue.identity] += 1
        number = seen[issue.path, issue.identity]
        entry = {
            "check_name": issue.check_name,
            "severity": issue.severity,
            "description": printable(issue.description),
            "fingerprint": digest(issue.path, issue.identity, str(number)),
            "location": {"path": issue.path, "lines": {"begin": issue.line, "end": issue.end_line}},
        }
        entries.append(entry)
    return json.dumps(entries, indent=2)


def _issues(result: Result) -> Iterator[_Issue]:
    for finding in result.findings:
        message = message_with_place(finding) if finding.original else finding.message
        yield _Issue(
            check_name=finding.tag,
            severity="blocker" if result.blocks(finding) else _SEVERITIES[finding.grade],
            description=f"{message} {finding.advice}",
            path=finding.path,
            line=finding.line,
            end_line=finding.span[-1],
            identity=finding.fingerprint,
        )
    for skipped in result.skipped:
        yield _Issue(
            check_name="skipped",
            severity="blocker" if result.blocks(skipped) else "info",
            description=f"Not checked: {skipped.reason}",
            path=skipped.path,
            line=1,
            end_line=1,
            identity=skipped.reason,
        )
