"""What a jury scores: a Markdown table of axis, points and question."""

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from ratchet_gate.errors import GateError

# The line under a table's heading, as in `|---|--:|`.
_HEADING_RULE = re.compile(r"(?=.*\|)[\s|:]*-[-\s|:]*")
# As in `2`, `1.5`, `0-2` or `0 to 2`.
_POINTS = re.compile(r"(?:0\s*(?:-|\N{EN DASH}|to)\s*)?(?P<most>\d{1,6}(?:\.\d+)?)")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")
_MAX_QUOTED_ROW = 200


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
    axes = [_axis(row) for row in _table_rows(text)]
    if not axes:
        raise GateError(
            "The rubric needs a Markdown table with three columns: axis, points and question."
        )
    names = {axis.name.casefold() for axis in axes}
    if len(names) < len(axes):
        raise GateError("The rubric names an axis twice.")
    return axes


def _table_rows(text: str) -> list[str]:
    """The rows of the first table, without its heading. A blank line does not end it."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    from_rule = list(dropwhile(lambda line: not _HEADING_RULE.fullmatch(line), lines))
    return list(takewhile(lambda line: "|" in line, from_rule[1:]))


def _axis(row: str) -> Axis:
    match _cells(row):
        case [label, points, question]:
            name = label.strip("*_` ")  # without emphasis
            span = _POINTS.fullmatch(points)
            if name and span and float(span["most"]):
                return Axis(name, float(span["most"]), question)
    raise GateError(
        "This row of the rubric is not an axis, its points (such as 2 or 0-2) and a question: "
        + row[:_MAX_QUOTED_ROW]
    )


def _cells(row: str) -> list[str]:
    cells = _UNESCAPED_BAR.split(row.strip("|"))
    return [cell.strip().replace("\\|", "|") for cell in cells]
