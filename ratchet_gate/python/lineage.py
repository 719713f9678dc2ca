"""Which definitions a change adds, and what each of the others was before it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import IntEnum
from functools import cached_property

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python import narrow
from ratchet_gate.python.outline import Statement
from ratchet_gate.python.shape import content_digest


class Novelty(IntEnum):
    UNTOUCHED = 0
    MOVED = 1  # or reformatted
    EDITED = 2  # or renamed
    ADDED = 3


class Lineage:
    """Pairs the units of the changed files, before and after, one to one."""

    def __init__(self, old: Iterable[Statement], new: Iterable[Statement], old_paths: Mapping[str, str | None]):
        self._unpaired_old, self._unpaired_new = dict.fromkeys(old), dict.fromkeys(new)
        self._old_paths = old_paths
        self._pair(lambda unit: (self._home(unit), unit.scope and unit.scope.name, unit.text))
        self.old_touched, self.new_touched = self._unpaired_old.copy(), self._unpaired_new.copy()

    @cached_property
    def predecessors(self) -> dict[Statement, Statement]:
        """Surest pairings first. This parses, so it waits until a finding depends on it."""
        if not self.old_touched:
            return {}
        pairs = self._pair(lambda unit: _identity(unit) and (self._home(unit), _identity(unit), narrow.sketch(unit)))
        pairs |= self._pair_by_content(self._home)
        pairs |= self._pair(lambda unit: unit.text)
        pairs |= self._pair_by_content(lambda unit: unit.name)
        pairs |= self._pair(lambda unit: _identity(unit) and (self._home(unit), _identity(unit)))
        pairs |= self._pair_by_content(lambda _: None)
        return pairs | self._pair(_identity)

    def novelty(self, unit: Statement) -> Novelty:
        if unit not in self.new_touched:
            return Novelty.UNTOUCHED
        if not (earlier := self.predecessors.get(unit)):
            return Novelty.ADDED
        is_same = earlier.name == unit.name and _content(earlier) == _content(unit)
        return Novelty.MOVED if is_same else Novelty.EDITED

    def _home(self, unit: Statement) -> str | None:
        """The path that its file had before the change."""
        return unit.path if unit in self._unpaired_old else self._old_paths[unit.path]

    def _pair_by_content(self, group: Callable[[Statement], Hashable]) -> dict[Statement, Statement]:
        def kind(unit: Statement) -> Hashable:
            """A unit whose kind the other side lacks has no equal there, and need not be parsed."""
            return group(unit), unit.keyword, narrow.sketch(unit)

        shared = set(map(kind, self._unpaired_old)) & set(map(kind, self._unpaired_new))
        return self._pair(lambda unit: kind(unit) in shared and (group(unit), _content(unit)))

    def _pair(self, key: Callable[[Statement], Hashable]) -> dict[Statement, Statement]:
        """Pair what is left wherever the keys are equal and not empty."""
        waiting: defaultdict[Hashable, deque[Statement]] = defaultdict(deque)
        for old in self._unpaired_old:
            waiting[key(old)].append(old)
        pairs = {}
        for new in list(self._unpaired_new):
            if (own := key(new)) and waiting[own]:
                pairs[new] = waiting[own].popleft()
                del self._unpaired_old[pairs[new]], self._unpaired_new[new]
        return pairs


def _identity(unit: Statement) -> str:
    """Its qualified name, if it defines or assigns one."""
    return unit.symbol if unit.name or unit.assigned_name else ""


def _content(unit: Statement) -> str:
    try:
        return content_digest(unit)
    except UnreadableError:
        return unit.text
