"""What a manifest declares."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from ratchet_gate.comments import Comment

Version = tuple[int, int]

_CLAUSE = r"([<>=!~^]*)\s*(\d{1,9})(?:\.(\d{1,9}))?[\w.*]*"  # >=3.9.1: the sign, major and minor
_ARCHIVE = r"\.(whl|zip|tgz|tar(\.\w+)?|conda)(?![\w/-])"


class Dependency(NamedTuple):
    name: str  # normalised
    line: int
    is_backport: bool = False  # installed only below some version of Python
    lowest: Version | None = None  # the oldest release of it that is accepted
    is_for_development: bool = False  # told only for npm
    other_names: tuple[str, ...] = ()  # what other tools of the ecosystem call it
    catalog: str = ""  # the one of its workspace that gives its version


@dataclass(kw_only=True)
class Manifest:
    lines: list[str]
    ecosystem: str = ""  # filled in from its format, once it is parsed
    dependencies: list[Dependency] = field(default_factory=list)
    local: list[Dependency] = field(default_factory=list)  # found in a folder, so never new
    comments: list[Comment] = field(default_factory=list)
    # Other files, relative to its folder. Constraints pin versions and install nothing.
    includes: list[str] = field(default_factory=list)
    guessed_includes: list[str] = field(default_factory=list)  # that its code seems to read
    constraints: list[str] = field(default_factory=list)
    # The reason for each entry that is valid but could not be read, and for each that is invalid.
    unchecked: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # the packages that those seem to mean
    package: str | None = None  # the name of the package that it describes
    lowest_python: Version | None = None
    lowest_node: Version | None = None
    supports_old_browsers: bool = False
    # Of a workspace: the package for each catalog and name. It is None for a local folder.
    catalogs: dict[tuple[str, str], str | None] = field(default_factory=dict)
    workspace: str | None = None  # the path of the one whose catalogs it uses
    # The pins that a tool wrote without saying what needs them.
    exported: list[Dependency] = field(default_factory=list)
    # A list of nothing but pins is an export too, if a file of one of these names is above it.
    is_all_pins: bool = False
    exported_from: tuple[str, ...] = ()

    def find_in_folders(self, names: Container[str]) -> None:
        self.local += [each for each in self.dependencies if each.name in names]
        self.drop(names)

    def drop(self, names: Container[str]) -> None:
        self.dependencies = [each for each in self.dependencies if each.name not in names]


def is_archive(place: str) -> bool:
    """Whether a path or address leads to a packed release, as against a folder of code."""
    return bool(re.search(_ARCHIVE, place))


def lowest_version(specifier: str) -> Version | None:
    """The oldest version that a specifier admits, as PEP 440, Poetry, conda or npm write it."""
    oldest_of_each = []
    for alternative in specifier.split("|"):
        lower_bounds = []
        for sign, major, minor in re.findall(_CLAUSE, alternative):
            if not sign.startswith(("<", "!")):
                lower_bounds.append((int(major), int(minor or 0)))
        if lower_bounds:
            oldest_of_each.append(max(lower_bounds))
    return min(oldest_of_each, default=None)
