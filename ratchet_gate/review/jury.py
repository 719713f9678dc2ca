"""`jury`: two different judges score one change, or each of two."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ratchet_gate.review.answers import BadAnswerError, items_of
from ratchet_gate.review.bundle import Bundle, scope_now
from ratchet_gate.review.prompts import prompt_for
from ratchet_gate.review.rubric import Axis
from ratchet_gate.review.runner import Reviewer

Report = dict[str, Any]

_ROLES = ("pragmatic", "severe")
_DISPUTE = 1.0  # between the judges' totals
_CLEAR_LEAD = 0.5
_TIE_BREAKS = ("code quality", "efficiency")


def score(
    bundle: Bundle, reviewer: Reviewer, intent: str, rubric: Sequence[Axis], threshold: float
) -> Report:
    table = "\n".join(f"{axis.name} (0 to {axis.points:g}): {axis.question}" for axis in rubric)
    prompts = {
        role: prompt_for(role, "scores", bundle, {"INTENT": intent, "RUBRIC": table})
        for role in _ROLES
    }
    answers = reviewer.ask(prompts, lambda _, output: _scores(output, bundle, rubric), bundle.files)
    axes = [_axis(axis, {role: answers[role][axis] for role in _ROLES}) for axis in rubric]
    leads = {axis["axis"]: axis["scores"]["pragmatic"] - axis["scores"]["severe"] for axis in axes}
    total, gap = sum(axis["mean"] for axis in axes), round(abs(sum(leads.values())), 6)
    return {
        "version": 1,
        "axes": axes,
        "total": total,
        "gap": gap,
        "disputed": max(leads, key=lambda name: abs(leads[name])) if gap > _DISPUTE else None,
        "threshold": threshold,
        "accepted": total >= threshold,
        "intent_inferred": not intent,
        **scope_now(bundle),
    }


def winner(candidates: Mapping[str, Report]) -> str | None:
    (one, first), (other, second) = candidates.items()
    leads = {
        a["axis"].casefold(): a["mean"] - b["mean"]
        for a, b in zip(first["axes"], second["axes"], strict=True)
    }
    lead = first["total"] - second["total"]
    if abs(lead) < _CLEAR_LEAD:
        lead = next(filter(None, map(leads.get, _TIE_BREAKS)), 0)
    return None if not lead else one if lead > 0 else other


def _scores(output: str, bundle: Bundle, rubric: Sequence[Axis]) -> dict[Axis, Report]:
    items = items_of(output, "scores", ("axis", "why"), bundle.line_counts)
    named = {item["axis"].strip().casefold(): item for item in items}
    if len(items) != len(rubric) or named.keys() != {axis.name.casefold() for axis in rubric}:
        raise BadAnswerError(
            f"It needs exactly one score for each of: {', '.join(axis.name for axis in rubric)}."
        )
    scores = {axis: named[axis.name.casefold()] for axis in rubric}
    for axis, item in scores.items():
        if (
            type(points := item.get("points")) not in (int, float)
            or not 0 <= item["points"] <= axis.points
        ):
            raise BadAnswerError(
                f"It gives {axis.name} {points!r:.20} points, but the range is 0 to {axis.points:g}."
            )
    return scores


def _axis(axis: Axis, scores: Mapping[str, Report]) -> Report:
    mean = sum(item["points"] for item in scores.values()) / len(scores)
    return {
        "axis": axis.name,
        "max": axis.points,
        "scores": {role: item["points"] for role, item in scores.items()},
        "mean": min(
            math.floor(mean * 4 + 0.5) / 4, axis.points
        ),  # `round` would send halves to the even quarter
        "reasons": {
            role: {key: item[key] for key in ("path", "line", "why")}
            for role, item in scores.items()
        },
    }
