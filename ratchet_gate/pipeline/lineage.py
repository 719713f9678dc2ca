"""Which units a change adds, and what each of the others was before it."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable
from enum import IntEnum
from functools import cached_property

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.repository import Edit
from ratchet_gate.python.cst.shape import content_digest
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.text import bodies
from ratchet_gate.python.text.statement import Statement

_Key = Callable[[Statement], Hashable]


class Novelty(IntEnum):
    UNTOUCHED = 0
    MOVED = 1  # or reformatted
    EDITED = 2  # or renamed
    ADDED = 3


class _Pairing:
    """Old and new units, which are paired off one to one."""

    def __init__(self, olds: Iterable[Statement], news: Iterable[Statement]) -> None:
        # Those that are left, as sets that keep their order.
        self.olds = dict.fromkeys(olds)
        self.news = dict.fromkeys(news)
        self.pairs: dict[Statement, Statement] = {}

    def pair_by(self, key: _Key) -> None:
        """Pair those whose keys are equal, and not None."""
        if not self.olds or not self.news:
            return
        waiting: defaultdict[Hashable, deque[Statement]] = defaultdict(deque)
        for old in self.olds:
            waiting[key(old)].append(old)
        waiting.pop(None, None)
        for new in list(self.news):
            candidates = waiting[key(new)]
            if candidates:
                old = candidates.popleft()
                self.pairs[new] = old
                del self.olds[old]
                del self.news[new]

    def pair_by_content(self, *, within: _Key) -> None:
        """Pair those of one group that are equal but for their layout and their own name."""

        def kind(unit: Statement) -> Hashable:
            return within(unit), unit.keyword, bodies.sketch(unit)

        def content(unit: Statement) -> Hashable:
            if kind(unit) not in on_both_sides:  # then it has no equal, and need not be parsed
                return None
            return within(unit), _content(unit)

        on_both_sides = set(map(kind, self.olds)) & set(map(kind, self.news))
        self.pair_by(content)


class Lineage:
    def __init__(self, before: Codebase, after: Codebase, edits: Iterable[Edit]):
        """`edits` name only source files."""
        self._before = before
        self._after = after
        self._edits = list(edits)
        self._edit_of = {edit.new: edit for edit in self._edits}
        self._differences: dict[Edit, _Pairing] = {}

    def touched(self, path: str) -> Collection[Statement]:
        """The units of a file whose text is new in it."""
        if path not in self._edit_of:
            return ()
        return self._difference(self._edit_of[path]).news

    @cached_property
    def old_touched(self) -> Collection[Statement]:
        """The units that the change edits, moves or removes, as they were."""
        units: dict[Statement, None] = {}
        for edit in self._edits:
            if edit.old:
                units |= self._difference(edit).olds
        return units

    @cached_property
    def predecessors(self) -> dict[Statement, Statement]:
        """What each touched unit was before. This parses, so it waits until a finding needs it."""
        if not self.old_touched:
            return {}
        touched: list[Statement] = []
        for edit in self._edits:
            touched += self._difference(edit).news
        pairing = _Pairing(self.old_touched, touched)
        # The surest pairings come first.
        pairing.pair_by(self._name_in_file_and_sketch)  # lightly edited where it stands
        pairing.pair_by_content(within=self._old_path)  # renamed or moved in its file
        pairing.pair_by(lambda unit: unit.text)  # moved to another file
        pairing.pair_by_content(within=lambda unit: unit.name)  # moved and reformatted
        pairing.pair_by(self._name_in_file)  # rewritten where it stands
        pairing.pair_by_content(within=lambda unit: None)  # moved and renamed
        pairing.pair_by(_qualified_name)  # moved and edited
        return pairing.pairs

    def novelty(self, unit: Statement) -> Novelty:
        if unit not in self.touched(unit.path):
            return Novelty.UNTOUCHED
        earlier = self.predecessors.get(unit)
        if not earlier:
            return Novelty.ADDED
        if earlier.name != unit.name or bodies.sketch(earlier) != bodies.sketch(unit):
            return Novelty.EDITED
        return Novelty.MOVED if _content(earlier) == _content(unit) else Novelty.EDITED

    def _difference(self, edit: Edit) -> _Pairing:
        """The units of one file that are not in its other version, word for word."""
        if edit not in self._differences:
            olds = self._before.module(edit.old).units if edit.old else []
            news = self._after.module(edit.new).units if edit.new else []
            self._differences[edit] = _Pairing(olds, news)
            self._differences[edit].pair_by(_text_in_scope)
        return self._differences[edit]

    def _old_path(self, unit: Statement) -> str | None:
        """The path that its file had before the change."""
        if unit in self.old_touched:
            return unit.path
        return self._edit_of[unit.path].old

    def _name_in_file(self, unit: Statement) -> Hashable:
        name = _qualified_name(unit)
        return (self._old_path(unit), name) if name else None

    def _name_in_file_and_sketch(self, unit: Statement) -> Hashable:
        name = self._name_in_file(unit)
        return (name, bodies.sketch(unit)) if name else None


def _text_in_scope(unit: Statement) -> Hashable:
    scope = unit.scope
    return scope.name if scope else "", unit.text


def _qualified_name(unit: Statement) -> str | None:
    return unit.symbol if unit.name or unit.assigned_name else None


def _content(unit: Statement) -> str:
    try:
        return content_digest(unit)
    except UnreadableError:
        return unit.text
