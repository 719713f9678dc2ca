"""`review`: the Standards and Spec axes, which are never merged or ranked."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from ratchet_gate.errors import GateError
from ratchet_gate.review.answers import BadAnswerError, items_of
from ratchet_gate.review.bundle import Bundle, scope_now
from ratchet_gate.review.prompts import prompt_for
from ratchet_gate.review.runner import Reviewer

Item = dict[str, Any]

_PREFIXES = {"standards": "STD", "spec": "SPEC"}
_BLOCKING = ("DECISION_NEEDED", "MUST_FIX")  # gravest first
_KEYS = ("disposition", "path", "line", "rule", "message")


def review(
    bundle: Bundle,
    reviewer: Reviewer,
    spec: str,
    standards: str,
    previous: Mapping[str, list[Item]],
) -> Item:
    def parse(role: str, output: str) -> list[Item]:
        findings = items_of(
            output, "findings", ("disposition", "rule", "message"), bundle.line_counts
        )
        if any(finding["disposition"] not in ("ADVISORY", *_BLOCKING) for finding in findings):
            raise BadAnswerError("A disposition is not ADVISORY, MUST_FIX or DECISION_NEEDED.")
        advised = {
            _subject(finding)[0] for finding in findings if finding["disposition"] == "ADVISORY"
        }
        if role == "spec" and advised & {"missing", "unasked", "wrong"}:
            raise BadAnswerError("What is missing, unasked or wrong is never ADVISORY.")
        return findings

    material = {"standards": {"STANDARDS": standards or bundle.standards}, "spec": {"SPEC": spec}}
    prompts = {role: prompt_for(role, "findings", bundle, own) for role, own in material.items()}
    found = reviewer.ask(prompts, parse, bundle.files)
    blocked_before = _blocking(previous)
    return {
        "version": 1,
        "verdict": _verdict(finding for findings in found.values() for finding in findings),
        **scope_now(bundle),
        "no_progress": bool(blocked_before) and blocked_before <= _blocking(found),
        "axes": {
            axis: {
                "verdict": _verdict(findings),
                "findings": _with_ids(axis, findings, previous.get(axis, ())),
            }
            for axis, findings in found.items()
        },
    }


def findings_of_report(text: str) -> dict[str, list[Item]]:
    try:
        axes = json.loads(text)["axes"]
        keys = ("id", "disposition", "path", "rule")
        return {
            axis: [{key: str(old[key]) for key in keys} for old in axes[axis]["findings"]]
            for axis in _PREFIXES
        }
    except (ValueError, LookupError, TypeError, RecursionError):
        raise GateError(
            "--previous needs a report from `ratchet-gate review --format json`."
        ) from None


def _verdict(findings: Iterable[Item]) -> str:
    dispositions = {finding["disposition"] for finding in findings}
    return next((verdict for verdict in _BLOCKING if verdict in dispositions), "APPROVE")


def _subject(finding: Item) -> tuple[str, str]:
    return finding["rule"].strip().casefold(), finding["path"]


def _blocking(axes: Mapping[str, list[Item]]) -> set[tuple[str, str, str]]:
    return {
        (axis, *_subject(f))
        for axis, findings in axes.items()
        for f in findings
        if f["disposition"] in _BLOCKING
    }


def _with_ids(axis: str, findings: Iterable[Item], previous: Sequence[Item]) -> list[Item]:
    """Numbered by place, not by the reviewer's order. One that is back keeps its id, and no id gets a new meaning."""
    taken, unclaimed, numbered = {old["id"] for old in previous}, list(previous), []
    for finding in sorted(
        findings, key=lambda finding: (finding["path"], finding["line"], finding["rule"])
    ):
        prefix = f"{_PREFIXES[axis]}-{finding['disposition'][0]}"
        if same := [
            old
            for old in unclaimed
            if old["id"].startswith(prefix) and _subject(old) == _subject(finding)
        ]:
            unclaimed.remove(same[0])
        name = (
            same[0]["id"]
            if same
            else next(n for n in (f"{prefix}{i:02}" for i in count(1)) if n not in taken)
        )
        taken.add(name)
        numbered.append({"id": name, **{key: finding[key] for key in _KEYS}})
    return numbered
