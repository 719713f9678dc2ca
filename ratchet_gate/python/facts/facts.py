"""All that a detector is given beside the unit that it judges."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Protocol

from ratchet_gate import paths
from ratchet_gate.python.facts.classes import Classes
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.lineage import Lineage
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.facts.similar import Similar
from ratchet_gate.python.facts.uses import Uses
from ratchet_gate.python.facts.values import Values
from ratchet_gate.python.model import Statement

# Ranks a unit for a tag, at one of its lines. Of several that are alike, the highest is blamed.
Newness = Callable[[Statement, str, int], tuple[int, ...]]
# Whether an ignore comment waives a tag at this line of a unit's file.
HasReason = Callable[[Statement, str, int], bool]


class Projects(Protocol):
    """What the manifests say."""

    def lowest_python(self, path: str) -> tuple[int, int]:
        """On which a file must run."""

    def declared_python(self, path: str) -> tuple[int, int] | None:
        """The same, unless that is only assumed."""

    def libraries(self, project: str) -> Collection[str]:
        """The projects of the repository on which one depends."""

    def requires(self, path: str, module: str) -> bool:
        """Whether an outside module is always installed with a file's project."""


@dataclass
class Facts:
    codebase: Codebase
    lineage: Lineage
    projects: Projects
    newness: Newness
    has_reason: HasReason
    used_names: Collection[str]  # the setting
    is_audit: bool  # then all code counts as added, though none is
    is_past: bool  # whether this is the code before the change, which nobody will fix
    wants_old: bool = False  # whether hits are wanted even on what the change leaves as it was

    def __post_init__(self) -> None:
        self.resolver = Resolver(self.codebase)
        self.classes = Classes(self.codebase, self.resolver)
        self.values = Values(self.resolver, self.classes)
        self.uses = Uses(self.codebase, self.resolver, self.classes, self.values)
        self.similar = Similar(self.codebase, self.lineage)

    def can_reach(self, path: str, other: str) -> bool:
        """Whether another file is in the same project, or in one on which that depends."""
        project = self.codebase.sources.project(path)
        theirs = self.codebase.sources.project(other)
        return project == theirs or theirs in self.projects.libraries(project)

    def distance_from_core(self, unit: Statement) -> tuple[int, bool, bool]:
        """Of two copies, that in a library or package is the original, and not that in a script."""
        sources = self.codebase.sources
        found = [sources.project(unit.path)]
        for project in found if sources.has_inner_projects else ():
            found += [each for each in self.projects.libraries(project) if each not in found]
        is_loose = not self.codebase.locations.is_package(paths.parent(unit.path))
        return len(found), is_loose, unit.module.is_script
