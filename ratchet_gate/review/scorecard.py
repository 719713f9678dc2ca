"""What the reports of `review` and `jury` show, whatever the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ratchet_gate.review.axes import DISPOSITIONS
from ratchet_gate.review.jury import DECIMALS

_SHORT_HASH = 12
_MOVED = (
    "The change moved while the reviewers ran. "
    "This report is about the earlier state; run it again."
)


@dataclass(frozen=True)
class Remark:
    label: str
    place: str
    words: str  # the model's


@dataclass(frozen=True)
class Card:
    title: str
    table: Sequence[Sequence[object]]  # the first row is the heading
    sections: Mapping[str, Sequence[Remark]]
    notes: Sequence[str]


def of_review(report: Mapping[str, Any]) -> list[Card]:
    axes = {name.capitalize(): axis for name, axis in report["axes"].items()}
    sections = {}
    for name, axis in axes.items():
        sections[name] = [_finding_remark(finding) for finding in axis["findings"]]
    notes = []
    if report["no_progress"]:
        notes.append("No progress: every blocking finding of the previous review is back.")
    notes += _scope_notes(report)
    title = f"ratchet-gate review: {report['verdict']}"
    return [Card(title, _review_table(axes), sections, notes)]


def of_jury(report: Mapping[str, Any], name: str = "ratchet-gate jury") -> list[Card]:
    sections = {}
    for axis in report["axes"]:
        heading = axis["axis"]
        if heading == report["disputed"]:
            heading += " (disputed)"
        reasons = axis["reasons"].items()
        sections[heading] = [Remark(role, _place(item), item["why"]) for role, item in reasons]
    most = round(sum(axis["max"] for axis in report["axes"]), DECIMALS)
    outcome = "accepted" if report["accepted"] else "not accepted"
    points = f"{report['total']:g} of {most:g} (threshold {report['threshold']:g})"
    title = f"{name}: {outcome}, {points}"
    notes = _jury_notes(report, most) + _scope_notes(report)
    return [Card(title, _jury_table(report["axes"]), sections, notes)]


def of_duel(report: Mapping[str, Any]) -> list[Card]:
    candidates = report["candidates"]
    totals = [candidate["total"] for candidate in candidates.values()]
    table = [["", *candidates], ["Total", *totals]]
    outcome = f"{report['winner']} wins" if report["winner"] else "the two are level"
    cards = [Card(f"ratchet-gate jury: {outcome}", table, sections={}, notes=[])]
    for ref, candidate in candidates.items():
        cards += of_jury(candidate, ref)
    return cards


def _review_table(axes: Mapping[str, Any]) -> list[list[object]]:
    """A column for each axis: its verdict, and how many findings have each disposition."""
    verdicts = [axis["verdict"] for axis in axes.values()]
    table: list[list[object]] = [["", *axes], ["Verdict", *verdicts]]
    for disposition in DISPOSITIONS:
        row: list[object] = [disposition.capitalize().replace("_", " ")]
        for axis in axes.values():
            given = [finding["disposition"] for finding in axis["findings"]]
            row.append(given.count(disposition))
        table.append(row)
    return table


def _finding_remark(finding: Mapping[str, Any]) -> Remark:
    return Remark(
        label=f"{finding['id']} {finding['disposition']}",
        place=_place(finding),
        words=f"{finding['rule']}: {finding['message']}",
    )


def _jury_table(axes: Sequence[Mapping[str, Any]]) -> list[list[Any]]:
    """A row for each axis, and one of totals."""
    judges = [role.capitalize() for role in axes[0]["scores"]]
    heading = ["", *judges, "Mean", "Of"]
    rows = [[axis["axis"], *axis["scores"].values(), axis["mean"], axis["max"]] for axis in axes]
    totals: list[Any] = ["Total"]
    for column in range(1, len(heading)):
        total = sum(row[column] for row in rows)
        totals.append(round(total, DECIMALS))
    return [heading, *rows, totals]


def _jury_notes(report: Mapping[str, Any], most_points: float) -> list[str]:
    notes = []
    disputed = report["disputed"]
    if disputed:
        notes.append(f"The judges are {report['gap']:g} apart, most of all on {disputed}.")
    if report["intent_inferred"]:
        notes.append("No --intent was given, so the Feature to be judged was inferred.")
    if report["threshold"] > most_points:
        notes.append(
            "No change can reach the threshold with this rubric. Lower it with --threshold."
        )
    return notes


def _scope_notes(report: Mapping[str, Any]) -> list[str]:
    notes = []
    if report["moved"]:
        notes.append(_MOVED)
    if report["not_shown"]:
        notes.append(f"Held back or binary, and so not judged: {', '.join(report['not_shown'])}.")
    notes.append(f"A model's opinion, on scope {report['scope_sha256'][:_SHORT_HASH]}.")
    return notes


def _place(item: Mapping[str, Any]) -> str:
    return f"{item['path']}:{item['line']}"
