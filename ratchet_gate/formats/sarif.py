"""The `sarif` format, version 2.1.0, with what GitHub's code scanning requires."""

import json
import os
from typing import Any
from urllib.parse import quote

from ratchet_gate.detectors import TAGS, explanation
from ratchet_gate.formats.findings import severity, strongest_first
from ratchet_gate.result import Finding, Result
from ratchet_gate.text import count, printable

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MAX_RESULTS = 5000  # GitHub keeps no more
# In SARIF's plain text, square brackets make links and braces make placeholders.
_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def render(result: Result) -> str:
    findings = strongest_first(result.findings)[:_MAX_RESULTS]
    invocation = {"executionSuccessful": True, "toolExecutionNotifications": _notifications(result)}
    run = {
        "tool": {"driver": {"name": "ratchet-gate", "rules": [_rule(tag) for tag in TAGS]}},
        "invocations": [invocation],
        "results": [_result(finding, result) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _notifications(result: Result) -> list[dict[str, Any]]:
    notifications = []
    for skipped in result.skipped:
        text = f"Skipped {skipped.path}: {skipped.reason}"
        notifications.append({"level": "warning", "message": _message(text)})
    for note in result.notes:
        notifications.append({"level": "note", "message": _message(note)})
    left_out = len(result.findings) - _MAX_RESULTS
    if left_out > 0:
        text = f"{count(left_out, 'more finding')} left out."
        notifications.append({"level": "warning", "message": _message(text)})
    return notifications


def _rule(tag: str) -> dict[str, Any]:
    text = explanation(tag)
    first_paragraph = text.split("\n\n")[1]  # after the title
    summary = " ".join(first_paragraph.split())
    first_sentence = summary.partition(". ")[0] + "."
    return {
        "id": tag,
        "shortDescription": {"text": first_sentence},
        "fullDescription": {"text": summary},
        "help": {"text": text, "markdown": text},
    }


def _result(finding: Finding, result: Result) -> dict[str, Any]:
    source_line = dict(finding.excerpt).get(finding.line, "")
    return {
        "ruleId": finding.tag,
        "level": severity(finding, result),
        "message": _message(f"{finding.message} {finding.advice}"),
        "locations": [_location(finding.path, finding.line, len(source_line))],
        "relatedLocations": [_location(place.path, place.line) for place in finding.related],
    }


def _location(path: str, line: int, width: int = 0) -> dict[str, Any]:
    region = {"startLine": line, "endLine": line, "startColumn": 1, "endColumn": max(width, 1) + 1}
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(path))},
            "region": region,
        }
    }


def _message(text: str) -> dict[str, str]:
    return {"text": printable(text).translate(_ESCAPES)}
