"""All that a detector is given beside the unit that it judges."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from ratchet_gate import paths
from ratchet_gate.python.facts.classes import Classes
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.lineage import Lineage
from ratchet_gate.python.facts.lookalikes import Lookalikes
from ratchet_gate.python.facts.references import References
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.facts.values import Values
from ratchet_gate.python.text.statement import Statement

# Ranks a unit for a tag, at one of its lines. Of several that are alike, the highest is blamed.
Newness = Callable[[Statement, str, int], tuple[int, ...]]
# Whether an ignore comment waives a tag at this line of a unit's file.
HasReason = Callable[[Statement, str, int], bool]


@dataclass(frozen=True)
class Facts:
    codebase: Codebase
    resolver: Resolver
    references: References
    classes: Classes
    values: Values
    lookalikes: Lookalikes
    lineage: Lineage
    lowest_python: Callable[[str], tuple[int, int]]  # that the file at a path must run on
    declared_python: Callable[[str], tuple[int, int] | None]  # the same, unless that is assumed
    newness: Newness
    has_reason: HasReason
    used_names: Collection[str]  # the setting
    wants_old: bool  # whether hits are wanted even on what the change leaves as it was
    is_audit: bool  # then all code counts as added, though none is
    libraries: Callable[[], Mapping[str, Collection[str]]]  # on which each project depends

    def can_reach(self, path: str, other: str) -> bool:
        """Whether another file is in the same project, or in one on which that depends."""
        project = self.codebase.sources.project(path)
        theirs = self.codebase.sources.project(other)
        return project == theirs or theirs in self.libraries().get(project, ())

    def distance_from_core(self, unit: Statement) -> tuple[int, bool, bool]:
        """Of two copies, that in a library or package is the original, and not that in a script."""
        sources = self.codebase.sources
        projects = [sources.project(unit.path)]
        for project in projects if sources.has_inner_projects else ():
            projects += [each for each in self.libraries().get(project, ()) if each not in projects]
        is_loose = not self.codebase.locations.is_package(paths.parent(unit.path))
        return len(projects), is_loose, unit.module.is_script
