"""All that a detector is given beside the unit that it judges."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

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
    newness: Newness
    has_reason: HasReason
    used_names: Collection[str]  # the setting
    wants_old: bool  # whether hits are wanted even on what the change leaves as it was
