"""`review`: the Standards and Spec axes, which are never merged or ranked."""

import json
import string
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from ratchet_gate.errors import GateError
from ratchet_gate.review.answers import BadAnswerError, Item, items_of
from ratchet_gate.review.bundle import Bundle, scope_now
from ratchet_gate.review.prompts import prompt_for
from ratchet_gate.review.runner import Reviewer

_BLOCKING = ("DECISION_NEEDED", "MUST_FIX")  # gravest first
DISPOSITIONS = (*_BLOCKING, "ADVISORY")
_ID_PREFIXES = {"standards": "STD", "spec": "SPEC"}
_NEVER_ADVISORY = ("missing", "unasked", "wrong")  # rules of the Spec axis
_REPORTED_KEYS = ("disposition", "path", "line", "rule", "message")
_REMEMBERED_KEYS = ("id", "disposition", "path", "rule")


def review(
    bundle: Bundle,
    reviewer: Reviewer,
    spec: str,
    standards: str,
    previous: Mapping[str, list[Item]],
) -> dict[str, Any]:
    standards = standards or bundle.standards
    prompts = {
        "standards": prompt_for("standards", "findings", bundle, {"STANDARDS": standards}),
        "spec": prompt_for("spec", "findings", bundle, {"SPEC": spec}),
    }
    found = reviewer.ask(prompts, partial(_parse_findings, bundle), bundle.files)

    axes = {}
    every_finding = []
    for axis, findings in found.items():
        numbered = _with_ids(axis, findings, previous.get(axis, []))
        axes[axis] = {"verdict": _verdict(findings), "findings": numbered}
        every_finding += findings
    blocked_before = _blocking(previous)
    return {
        "version": 1,
        "verdict": _verdict(every_finding),
        **scope_now(bundle),
        "no_progress": bool(blocked_before) and blocked_before <= _blocking(found),
        "axes": axes,
    }


def findings_of_report(text: str) -> dict[str, list[Item]]:
    """Each axis's findings in an earlier JSON report."""
    findings = {}
    try:
        axes = json.loads(text)["axes"]
        for axis in _ID_PREFIXES:
            findings[axis] = [_remembered(finding) for finding in axes[axis]["findings"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise GateError(
            "--previous needs a report from `ratchet-gate review --format json`."
        ) from None
    return findings


def _remembered(finding: Item) -> Item:
    return {key: str(finding[key]) for key in _REMEMBERED_KEYS}


def _parse_findings(bundle: Bundle, axis: str, output: str) -> list[Item]:
    findings = items_of(output, "findings", ("disposition", "rule", "message"), bundle.line_counts)
    if any(finding["disposition"] not in DISPOSITIONS for finding in findings):
        raise BadAnswerError("A disposition is not ADVISORY, MUST_FIX or DECISION_NEEDED.")
    if axis == "spec":
        for finding in findings:
            if finding["disposition"] == "ADVISORY" and _rule_of(finding) in _NEVER_ADVISORY:
                raise BadAnswerError("What is missing, unasked or wrong is never ADVISORY.")
    return findings


def _verdict(findings: Iterable[Item]) -> str:
    dispositions = {finding["disposition"] for finding in findings}
    for disposition in _BLOCKING:
        if disposition in dispositions:
            return disposition
    return "APPROVE"


def _rule_of(finding: Item) -> str:
    return str(finding["rule"]).strip().casefold()


def _blocking(axes: Mapping[str, list[Item]]) -> set[tuple[str, str, str]]:
    """A finding's line and wording may change from one review to the next."""
    found = set()
    for axis, findings in axes.items():
        for finding in findings:
            if finding["disposition"] in _BLOCKING:
                found.add((axis, _rule_of(finding), finding["path"]))
    return found


def _with_ids(axis: str, findings: Iterable[Item], previous: Sequence[Item]) -> list[Item]:
    """Number the findings by place, not in the reviewer's order.

    One that is back keeps its id, and no id gets a new meaning.
    """
    taken = {old["id"] for old in previous}
    old_ids = defaultdict(list)
    for old in previous:
        old_ids[old["id"].rstrip(string.digits), _rule_of(old), old["path"]].append(old["id"])
    numbered = []
    for finding in sorted(findings, key=itemgetter("path", "line", "rule")):
        initial = finding["disposition"][0]
        prefix = f"{_ID_PREFIXES[axis]}-{initial}"  # as in STD-M01
        own_ids = old_ids[prefix, _rule_of(finding), finding["path"]]
        finding_id = own_ids.pop(0) if own_ids else _free_id(prefix, taken)
        taken.add(finding_id)
        fields = {key: finding[key] for key in _REPORTED_KEYS}
        numbered.append({"id": finding_id} | fields)
    return numbered


def _free_id(prefix: str, taken: Collection[str]) -> str:
    number = 1
    while f"{prefix}{number:02}" in taken:
        number += 1
    return f"{prefix}{number:02}"
