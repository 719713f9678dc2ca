"""The `sarif` format, version 2.1.0, with what GitHub's code scanning requires."""

import json
import os
import re
from typing import Any
from urllib.parse import quote

from ratchet_gate.detectors import TAGS, explanation
from ratchet_gate.formats.findings import severity, strongest_first
from ratchet_gate.formats.verdict import on_disabled, on_undo
from ratchet_gate.result import Finding, Place, Result
from ratchet_gate.text import count, printable

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MAX_RESULTS = 5000  # GitHub keeps no more
# In SARIF's plain text, square brackets make links and braces make placeholders.
_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})
_BACKSLASHES_BEFORE_BRACKET = re.compile(r"\\+(?=[][])")  # they would undo the bracket's escape
_FIRST_ID = 1  # of a result's related locations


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
    if result.disabled:
        notifications.append({"level": "note", "message": _message(on_disabled(result.disabled))})
    for skipped in result.skipped:
        text = f"Skipped {skipped.path}: {skipped.reason}"
        notifications.append({"level": "warning", "message": _message(text)})
    for note in (*result.notes, *on_undo(result)):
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
    first_sentence = summary.partition(". ")[0].removesuffix(".") + "."
    return {
        "id": tag,
        "shortDescription": {"text": first_sentence},
        "fullDescription": {"text": summary},
        "help": {"text": text, "markdown": text},
    }


def _result(finding: Finding, result: Result) -> dict[str, Any]:
    message = _message(f"{finding.message} {finding.advice}")
    if finding.original:
        message["text"] += f" See [the original]({_FIRST_ID})."
    related = []
    for number, place in enumerate(finding.related, _FIRST_ID):
        related.append({"id": number, **_location(place, place.line)})
    end_line = finding.span[-1]
    end_text = dict(finding.excerpt).get(end_line, "")
    return {
        "ruleId": finding.tag,
        "level": severity(finding, result),
        "message": message,
        "locations": [_location(Place(finding.path, finding.line), end_line, len(end_text))],
        "relatedLocations": related,
    }


def _location(start: Place, end_line: int, end_width: int = 0) -> dict[str, Any]:
    region = {
        "startLine": start.line,
        "endLine": end_line,
        "startColumn": 1,
        "endColumn": max(end_width, 1) + 1,
    }
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(start.path))},
            "region": region,
        }
    }


def _message(text: str) -> dict[str, str]:
    doubled = _BACKSLASHES_BEFORE_BRACKET.sub(r"\g<0>\g<0>", printable(text))
    return {"text": doubled.translate(_ESCAPES)}
