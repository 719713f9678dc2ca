"""The `sarif` format, version 2.1.0, with what GitHub's code scanning requires."""

import json
import os
from typing import Any
from urllib.parse import quote

from ratchet_gate.detectors import TAGS, explanation
from ratchet_gate.result import GRADES, Finding, Result
from ratchet_gate.text import count, printable

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MAX_RESULTS = 5000  # GitHub keeps no more


def render(result: Result) -> str:
    findings = sorted(result.findings, key=lambda finding: GRADES.index(finding.grade))
    notices = [
        ("warning", f"Skipped {skipped.path}: {skipped.reason}") for skipped in result.skipped
    ]
    notices += [("note", note) for note in result.notes]
    if len(findings) > _MAX_RESULTS:
        notices.append(
            ("warning", f"{count(len(findings) - _MAX_RESULTS, 'more finding')} left out.")
        )
    notifications = [{"level": level, "message": _message(text)} for level, text in notices]
    run = {
        "tool": {"driver": {"name": "ratchet-gate", "rules": [_rule(tag) for tag in TAGS]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, result) for finding in findings[:_MAX_RESULTS]],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(tag: str) -> dict[str, Any]:
    text = explanation(tag)
    summary = " ".join(text.split("\n\n")[1].split())
    return {
        "id": tag,
        "shortDescription": {"text": summary.partition(". ")[0] + "."},
        "fullDescription": {"text": summary},
        "help": {"text": text, "markdown": text},
    }


def _result(finding: Finding, result: Result) -> dict[str, Any]:
    width = len(dict(finding.excerpt).get(finding.line, ""))
    return {
        "ruleId": finding.tag,
        "level": "error"
        if result.blocks(finding)
        else "note"
        if finding.grade == "heuristic"
        else "warning",
        "message": _message(f"{finding.message} {finding.advice}"),
        "locations": [_location(finding.path, finding.line, width)],
        "relatedLocations": [_location(place.path, place.line, 0) for place in finding.related],
    }


def _location(path: str, line: int, width: int) -> dict[str, Any]:
    region = {"startLine": line, "endLine": line, "startColumn": 1, "endColumn": max(width, 1) + 1}
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(path))},
            "region": region,
        }
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, square brackets make links and braces make placeholders."""
    escapes = {"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"}
    return {"text": printable(text).translate(str.maketrans(escapes))}
