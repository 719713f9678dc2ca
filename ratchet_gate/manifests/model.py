"""What a manifest format is, and what a manifest declares."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ratchet_gate.comments import Comment

PYTHON = "python"
Version = tuple[int, int]

_CLAUSE = r"([<>=!~^]*)\s*(\d+)(?:\.(\d+))?[\w.*]*"  # >=3.9.1: the sign, major and minor


@dataclass(frozen=True)
class Dependency:
    name: str  # normalised
    line: int
    is_backport: bool = False  # installed only below some version of Python


@dataclass(kw_only=True)
class Manifest:
    lines: list[str]
    ecosystem: str = ""  # filled in from its format, once it is parsed
    dependencies: list[Dependency] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    # Requirements files, relative to its folder. Constraints pin versions and install nothing.
    includes: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    # For each entry that is valid but could not be read, the reason.
    unchecked: list[str] = field(default_factory=list)
    package: str | None = None  # the name of the package that it describes
    lowest_python: Version | None = None
    # The name of a lock file that it seems to be exported from. If that file is in its folder or
    # above, it declares nothing of its own.
    exported_from: str | None = None


class Format(NamedTuple):
    """A kind of manifest. Its file declares one as `FORMAT`, and `formats.FORMATS` lists it."""

    ecosystem: str
    # Raises UnreadableError if the file is malformed.
    parse: Callable[[bytes], Manifest]
    # Its file names, in lower case.
    names: tuple[str, ...] = ()
    # Where the names vary: how they end, and a test for a lower-case path that ends so.
    suffixes: tuple[str, ...] = ()
    matches_path: Callable[[str], bool] | None = None
    # Where other files have the same name: whether this content is a manifest at all.
    matches_content: Callable[[bytes], bool] | None = None
    # Given the path and content of a file that does not parse: whether only its name came close,
    # so that it is passed over and not called malformed.
    is_lookalike: Callable[[str, bytes], bool] | None = None
    # The files that state the lowest Python of the code below them, in order and in exact case.
    lowest_python_files: tuple[str, ...] = ()


def lowest_version(specifier: str) -> Version | None:
    """The oldest Python that a specifier admits, in the syntax of PEP 440, Poetry or conda."""
    oldest_of_each = []
    for alternative in specifier.split("|"):
        lower_bounds = []
        for sign, major, minor in re.findall(_CLAUSE, alternative):
            if not sign.startswith(("<", "!")):
                lower_bounds.append((int(major), int(minor or 0)))
        if lower_bounds:
            oldest_of_each.append(max(lower_bounds))
    return min(oldest_of_each, default=None)
