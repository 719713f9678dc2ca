"""`jury`: two different judges score one change, or each of two."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ratchet_gate.review.answers import BadAnswerError, Item, items_of
from ratchet_gate.review.bundle import Bundle, scope_now
from ratchet_gate.review.prompts import prompt_for
from ratchet_gate.review.rubric import Axis
from ratchet_gate.review.runner import Reviewer

Report = dict[str, Any]

DECIMALS = 6  # rounding a sum of points to these removes the noise of floats
_ROLES = ("pragmatic", "severe")
_DISPUTE = 1.0  # between the judges' totals
_CLEAR_LEAD = 0.5
_TIE_BREAKS = ("code quality", "efficiency")


def score(
    bundle: Bundle, reviewer: Reviewer, intent: str, rubric: Sequence[Axis], threshold: float
) -> Report:
    def parse(_role: str, output: str) -> dict[Axis, Item]:
        return _parse_scores(output, bundle, rubric)

    table = "\n".join(f"{axis.name} (0 to {axis.points:g}): {axis.question}" for axis in rubric)
    material = {"INTENT": intent, "RUBRIC": table}
    prompts = {role: prompt_for(role, "scores", bundle, material) for role in _ROLES}
    answers = reviewer.ask(prompts, parse, bundle.files)

    axes = [_axis_report(axis, answers) for axis in rubric]
    total = round(sum(axis["mean"] for axis in axes), DECIMALS)
    gap = round(abs(sum(_disagreement(axis) for axis in axes)), DECIMALS)
    disputed = None
    if gap > _DISPUTE:
        widest = max(axes, key=lambda axis: abs(_disagreement(axis)))
        disputed = widest["axis"]
    return {
        "version": 1,
        "axes": axes,
        "total": total,
        "gap": gap,
        "disputed": disputed,
        "threshold": threshold,
        "accepted": total >= threshold,
        "intent_inferred": not intent,
        **scope_now(bundle),
    }


def winner(candidates: Mapping[str, Report]) -> str | None:
    """The ref of the better of two candidates, or None if they are level."""
    first, second = candidates
    lead = _lead(candidates[first], candidates[second])
    if lead > 0:
        return first
    if lead < 0:
        return second
    return None


def _lead(first: Report, second: Report) -> float:
    """How far the first is ahead: in total if that is clear, and otherwise on a tie-break."""
    lead: float = first["total"] - second["total"]
    if abs(lead) >= _CLEAR_LEAD:
        return lead
    for name in _TIE_BREAKS:
        lead = _mean_on(name, first) - _mean_on(name, second)
        if lead:
            return lead
    return 0


def _mean_on(name: str, report: Report) -> float:
    """The mean on the axis of this name, or 0 if the rubric has none."""
    means: dict[str, float] = {axis["axis"].casefold(): axis["mean"] for axis in report["axes"]}
    return means.get(name, 0)


def _parse_scores(output: str, bundle: Bundle, rubric: Sequence[Axis]) -> dict[Axis, Item]:
    items = items_of(output, "scores", ("axis", "why"), bundle.line_counts)
    by_name = {item["axis"].strip().casefold(): item for item in items}
    expected = {axis.name.casefold() for axis in rubric}
    if len(items) != len(rubric) or by_name.keys() != expected:
        names = ", ".join(axis.name for axis in rubric)
        raise BadAnswerError(f"It needs exactly one score for each of: {names}.")

    scores = {}
    for axis in rubric:
        item = by_name[axis.name.casefold()]
        points: Any = item.get("points")
        is_number = type(points) in (int, float)  # `isinstance` would let `true` pass
        if not is_number or not 0 <= points <= axis.points:
            raise BadAnswerError(
                f"It gives {axis.name} {points!r:.20} points, "
                f"but the range is 0 to {axis.points:g}."
            )
        scores[axis] = item
    return scores


def _axis_report(axis: Axis, answers: Mapping[str, Mapping[Axis, Item]]) -> Report:
    scores = {}
    reasons = {}
    for role in _ROLES:
        item = answers[role][axis]
        scores[role] = item["points"]
        reasons[role] = {"path": item["path"], "line": item["line"], "why": item["why"]}
    mean = sum(scores.values()) / len(scores)
    return {
        "axis": axis.name,
        "max": axis.points,
        "scores": scores,
        "mean": min(_nearest_quarter(mean), axis.points),
        "reasons": reasons,
    }


def _nearest_quarter(number: float) -> float:
    """A tie goes up, where `round` would send it to the even quarter."""
    return math.floor(number * 4 + 0.5) / 4


def _disagreement(axis: Report) -> float:
    """How many more points the pragmatic judge gives than the severe one."""
    scores: dict[str, float] = axis["scores"]
    return scores["pragmatic"] - scores["severe"]
