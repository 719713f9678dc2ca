"""Which definitions a change adds, and what each of the others was before it."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable
from enum import IntEnum
from functools import cached_property

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.repository import Edit
from ratchet_gate.python.cst.shape import content_digest
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.text.outline import Statement

_Units = dict[Statement, None]  # a set that keeps its order


class Novelty(IntEnum):
    UNTOUCHED = 0
    MOVED = 1  # or reformatted
    EDITED = 2  # or renamed
    ADDED = 3


class Lineage:
    """Pairs the units of the changed files, before and after, one to one."""

    def __init__(self, before: Codebase, after: Codebase, edits: Iterable[Edit]):
        """`edits` name only source files."""
        self._before, self._after, self._edits = before, after, list(edits)
        self._edit_of = {edit.new: edit for edit in self._edits}
        self._differences: dict[Edit, tuple[_Units, _Units]] = {}
        self._unpaired_old: _Units = {}
        self._unpaired_new: _Units = {}

    def touched(self, path: str) -> Collection[Statement]:
        """The units of a file whose text is new in it."""
        return self._difference(self._edit_of[path])[1] if path in self._edit_of else ()

    @cached_property
    def old_touched(self) -> Collection[Statement]:
        return {
            unit: None for edit in self._edits if edit.old for unit in self._difference(edit)[0]
        }

    @cached_property
    def predecessors(self) -> dict[Statement, Statement]:
        """Surest pairings first. This parses, so it waits until a finding depends on it."""
        if not self.old_touched:
            return {}
        self._unpaired_old = dict.fromkeys(self.old_touched)
        self._unpaired_new = {
            unit: None for edit in self._edits for unit in self._difference(edit)[1]
        }
        pairs = self._pair(
            lambda unit: (
                _identity(unit) and (self._home(unit), _identity(unit), narrow.sketch(unit))
            )
        )
        pairs |= self._pair_by_content(self._home)
        pairs |= self._pair(lambda unit: unit.text)
        pairs |= self._pair_by_content(lambda unit: unit.name)
        pairs |= self._pair(lambda unit: _identity(unit) and (self._home(unit), _identity(unit)))
        pairs |= self._pair_by_content(lambda _: None)
        return pairs | self._pair(_identity)

    def novelty(self, unit: Statement) -> Novelty:
        if unit not in self.touched(unit.path):
            return Novelty.UNTOUCHED
        if not (earlier := self.predecessors.get(unit)):
            return Novelty.ADDED
        is_same = earlier.name == unit.name and _content(earlier) == _content(unit)
        return Novelty.MOVED if is_same else Novelty.EDITED

    def _difference(self, edit: Edit) -> tuple[_Units, _Units]:
        if edit not in self._differences:
            old = dict.fromkeys(self._before.module(edit.old).units if edit.old else ())
            new = dict.fromkeys(self._after.module(edit.new).units if edit.new else ())
            if old and new:
                _pair_off(old, new, lambda unit: (unit.scope and unit.scope.name, unit.text))
            self._differences[edit] = old, new
        return self._differences[edit]

    def _home(self, unit: Statement) -> str | None:
        """The path that its file had before the change."""
        return unit.path if unit in self._unpaired_old else self._edit_of[unit.path].old

    def _pair_by_content(
        self, group: Callable[[Statement], Hashable]
    ) -> dict[Statement, Statement]:
        def kind(unit: Statement) -> Hashable:
            """A unit whose kind the other side lacks has no equal there, and need not be parsed."""
            return group(unit), unit.keyword, narrow.sketch(unit)

        shared = set(map(kind, self._unpaired_old)) & set(map(kind, self._unpaired_new))
        return self._pair(lambda unit: kind(unit) in shared and (group(unit), _content(unit)))

    def _pair(self, key: Callable[[Statement], Hashable]) -> dict[Statement, Statement]:
        return _pair_off(self._unpaired_old, self._unpaired_new, key)


def _pair_off(
    olds: _Units, news: _Units, key: Callable[[Statement], Hashable]
) -> dict[Statement, Statement]:
    """Pair and remove units wherever the keys are equal and not empty."""
    waiting: defaultdict[Hashable, deque[Statement]] = defaultdict(deque)
    for old in olds:
        waiting[key(old)].append(old)
    pairs = {}
    for new in list(news):
        if (own := key(new)) and waiting[own]:
            pairs[new] = waiting[own].popleft()
            del olds[pairs[new]], news[new]
    return pairs


def _identity(unit: Statement) -> str:
    """Its qualified name, if it defines or assigns one."""
    return unit.symbol if unit.name or unit.assigned_name else ""


def _content(unit: Statement) -> str:
    try:
        return content_digest(unit)
    except UnreadableError:
        return unit.text
