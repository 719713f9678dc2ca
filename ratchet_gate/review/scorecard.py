"""The reports of `review` and `jury`, as text or Markdown. A model's words stay text in both."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ratchet_gate.formats.markdown import as_code, as_text
from ratchet_gate.text import printable

_MAX_COMMENT = 60_000  # GitHub refuses a comment over 65,536 characters
_MAX_WIDTH = 110
_MOVED = "The change moved while the reviewers ran. This report is about the earlier state; run it again."


@dataclass(frozen=True)
class Card:
    title: str
    table: Sequence[Sequence[object]]  # the first row is the heading
    sections: Mapping[
        str, Sequence[tuple[str, str, str]]
    ]  # remarks: a label, a place and the model's words
    notes: Sequence[str]


def of_review(report: Mapping[str, Any]) -> list[Card]:
    axes = {name.capitalize(): axis for name, axis in report["axes"].items()}
    table: list[list[object]] = [
        ["", *axes],
        ["Verdict", *(axis["verdict"] for axis in axes.values())],
    ]
    for kind in ("DECISION_NEEDED", "MUST_FIX", "ADVISORY"):
        counts = (
            sum(finding["disposition"] == kind for finding in axis["findings"])
            for axis in axes.values()
        )
        table.append([kind.capitalize().replace("_", " "), *counts])
    sections = {
        name: [
            (f"{f['id']} {f['disposition']}", _place(f), f"{f['rule']}: {f['message']}")
            for f in axis["findings"]
        ]
        for name, axis in axes.items()
    }
    notes = _scope_notes(report)
    if report["no_progress"]:
        notes.insert(0, "No progress: every blocking finding of the previous review is back.")
    return [Card(f"ratchet-gate review: {report['verdict']}", table, sections, notes)]


def of_jury(report: Mapping[str, Any], name: str = "ratchet-gate jury") -> list[Card]:
    axes, roles = report["axes"], list(report["axes"][0]["scores"])
    rows = [[axis["axis"], *axis["scores"].values(), axis["mean"], axis["max"]] for axis in axes]
    sums = [round(sum(column), 6) for column in list(zip(*rows, strict=True))[1:]]
    sections = {
        axis["axis"] + " (disputed)" * (axis["axis"] == report["disputed"]): [
            (role, _place(reason), reason["why"]) for role, reason in axis["reasons"].items()
        ]
        for axis in axes
    }
    notes = []
    if report["disputed"]:
        notes.append(
            f"The judges are {report['gap']:g} apart, most of all on {report['disputed']}."
        )
    if report["intent_inferred"]:
        notes.append("No --intent was given, so the Feature to be judged was inferred.")
    if report["threshold"] > sums[-1]:
        notes.append(
            "No change can reach the threshold with this rubric. Lower it with --threshold."
        )
    outcome = "accepted" if report["accepted"] else "not accepted"
    title = f"{name}: {outcome}, {report['total']:g} of {sums[-1]:g} (threshold {report['threshold']:g})"
    table = [["", *map(str.capitalize, roles), "Mean", "Of"], *rows, ["Total", *sums]]
    return [Card(title, table, sections, [*notes, *_scope_notes(report)])]


def of_duel(report: Mapping[str, Any]) -> list[Card]:
    candidates = report["candidates"]
    totals = [["", *candidates], ["Total", *(each["total"] for each in candidates.values())]]
    outcome = f"{report['winner']} wins" if report["winner"] else "the two are level"
    own = (card for ref, each in candidates.items() for card in of_jury(each, ref))
    return [Card(f"ratchet-gate jury: {outcome}", totals, {}, []), *own]


def text(cards: Sequence[Card]) -> str:
    return "\n\n".join(block for card in cards for block in _text_blocks(card))


def markdown(cards: Sequence[Card]) -> str:
    whole = "\n\n".join(block for card in cards for block in _markdown_blocks(card))
    if len(whole) <= _MAX_COMMENT:
        return whole
    return (
        whole[: whole.rindex("\n", 0, _MAX_COMMENT)]
        + "\n\nThe rest is left out; `--format json` has all of it."
    )


def _place(item: Mapping[str, Any]) -> str:
    return f"{item['path']}:{item['line']}"


def _scope_notes(report: Mapping[str, Any]) -> list[str]:
    notes = [_MOVED] if report["moved"] else []
    if report["not_shown"]:
        notes.append(f"Binary, and so not judged: {', '.join(report['not_shown'])}.")
    return [*notes, f"A model's opinion, on scope {report['scope_sha256'][:12]}."]


def _cells(card: Card) -> list[list[str]]:
    return [
        [f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in card.table
    ]


def _text_blocks(card: Card) -> Iterator[str]:
    rows = [list(map(printable, row)) for row in _cells(card)]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    width = min(shutil.get_terminal_size((_MAX_WIDTH, 0)).columns, _MAX_WIDTH)
    yield printable(card.title)
    yield "\n".join(
        "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
    for heading, remarks in card.sections.items():
        lines = [printable(heading)]
        for label, place, words in remarks:
            wrapped = textwrap.wrap(
                printable(" ".join(words.split())), max(width - 4, 20), break_on_hyphens=False
            )
            lines += [printable(f"  {place}  {label}"), *(f"    {line}" for line in wrapped)]
        if remarks:
            yield "\n".join(lines)
    if card.notes:
        yield "\n".join(map(printable, card.notes))


def _markdown_blocks(card: Card) -> Iterator[str]:
    # A bar ends a cell even inside a code span.
    heading, *rows = (
        [re.sub(r"\\?\|", r"\\|", as_text(cell)) for cell in row] for row in _cells(card)
    )
    yield f"## {as_text(card.title)}"
    yield "\n".join(
        f"| {' | '.join(row)} |" for row in (heading, ["-", *["-:"] * len(heading[1:])], *rows)
    )
    yield from map(as_text, card.notes)
    for title, remarks in card.sections.items():
        if remarks:
            yield f"### {as_text(title)}"
            yield "\n".join(
                f"- **{as_text(label)}** {as_code(at)} {as_text(' '.join(words.split()))}"
                for label, at, words in remarks
            )
