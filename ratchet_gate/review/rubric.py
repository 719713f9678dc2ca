"""What a jury scores: a Markdown table of axis, points and question."""

import re
from dataclasses import dataclass
from itertools import takewhile

from ratchet_gate.errors import GateError

_RULE = re.compile(r"(?=.*\|)[\s|:]*-[-\s|:]*")
_POINTS = re.compile(r"(?:0\s*(?:-|\N{EN DASH}|to)\s*)?(\d{1,6}(?:\.\d+)?)")


@dataclass(frozen=True)
class Axis:
    name: str
    points: float
    question: str


DEFAULT = (
    Axis("Feature", 2, "Does it do the whole job, correctly, and nothing else?"),
    Axis("Code quality", 2, "Is it plain, well named, tested, and no larger than the job needs?"),
    Axis("Efficiency", 1, "Does it avoid needless work, memory and waiting?"),
)


def parse(text: str) -> list[Axis]:
    """The first table. Its heading is not read."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    start = next(
        (number + 1 for number, line in enumerate(lines) if _RULE.fullmatch(line)), len(lines)
    )
    axes = [_axis(row) for row in takewhile(lambda line: "|" in line, lines[start:])]
    if not axes:
        raise GateError(
            "The rubric needs a Markdown table with three columns: axis, points and question."
        )
    if len({axis.name.casefold() for axis in axes}) < len(axes):
        raise GateError("The rubric names an axis twice.")
    return axes


def _axis(row: str) -> Axis:
    match [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row.strip("|"))]:
        case [name, points, question] if (
            name.strip("*_` ") and (most := _POINTS.fullmatch(points)) and float(most[1])
        ):
            return Axis(name.strip("*_` "), float(most[1]), question)
    raise GateError(
        f"This row of the rubric is not an axis, its points (such as 2 or 0-2) and a question: {row[:200]}"
    )
