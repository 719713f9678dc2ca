"""What a manifest declares."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field

from ratchet_gate.comments import Comment

PYTHON = "python"
Version = tuple[int, int]


@dataclass(frozen=True)
class Dependency:
    name: str  # normalised
    line: int
    is_backport: bool = False  # installed only below some version of Python


@dataclass(kw_only=True)
class Manifest:
    ecosystem: str
    lines: list[str]
    dependencies: list[Dependency] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)  # requirements files, relative to its folder
    constraints: list[str] = field(
        default_factory=list
    )  # likewise; they pin versions and install nothing
    unchecked: list[str] = field(
        default_factory=list
    )  # why an entry that is valid could not be read
    package: str | None = None  # the name of the package that it describes
    lowest_python: Version | None = None


def lowest_version(specifier: object) -> Version | None:
    """The oldest Python that a specifier admits, in the syntax of PEP 440, Poetry or conda."""
    bounds = []
    for alternative in str(specifier).split("|"):
        clauses = re.findall(r"([<>=!~^]*)\s*(\d+)(?:\.(\d+))?[\w.*]*", alternative)
        lower = [
            (int(major), int(minor or 0))
            for sign, major, minor in clauses
            if not sign.startswith(("<", "!"))
        ]
        bounds += [max(lower)] if lower else []
    return min(bounds, default=None)


def line_comments(comments: Iterable[tuple[int, str]], code_lines: Iterable[int]) -> list[Comment]:
    """Each numbered comment covers its own line if that has code, else the next line that has."""
    numbers = sorted(set(code_lines))
    covered = []
    for line, text in comments:
        index = bisect_left(numbers, line)
        covered.append(
            Comment(text, line, range(line, numbers[index] + 1 if index < len(numbers) else line))
        )
    return covered


def split_comments(
    lines: list[str], comment: str = r"(?:^|\s)(#.*)"
) -> tuple[list[str], list[Comment]]:
    """Each line without its comment, and the comments. The pattern's one group is the comment."""
    parts = [re.split(comment, line, maxsplit=1) for line in lines]
    remarks = [(number, rest[0]) for number, (_, *rest) in enumerate(parts, 1) if rest]
    code = [own for own, *_ in parts]
    return code, line_comments(
        remarks, (number for number, own in enumerate(code, 1) if own.strip())
    )
