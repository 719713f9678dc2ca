"""What a manifest declares."""

from dataclasses import dataclass

from ratchet_gate.comments import Comment


@dataclass(frozen=True)
class Dependency:
    name: str  # normalised
    line: int


@dataclass(frozen=True, kw_only=True)
class Manifest:
    lines: list[str]
    dependencies: list[Dependency]
    comments: list[Comment]
    includes: list[str]  # requirements files, relative to the manifest's folder
    unchecked: list[str]  # entries that are valid but name no package
    package: str | None = None  # the name of the package that it describes
