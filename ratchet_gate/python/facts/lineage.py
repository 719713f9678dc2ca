"""Which units a change adds, and what each of the others was before it."""

import sys
from collections.abc import Callable, Collection, Hashable, Iterable
from enum import IntEnum
from functools import cached_property

from ratchet_gate.git.renames import Edit
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.pairing import Pairing
from ratchet_gate.python.facts.parts import Difference, PartsOf, differences
from ratchet_gate.python.model import Statement
from ratchet_gate.python.model.shape import content_key
from ratchet_gate.python.model.steps import steps_of


class Novelty(IntEnum):
    UNTOUCHED = 0
    MOVED = 1  # or reformatted
    EDITED = 2  # or renamed
    ADDED = 3


class Lineage:
    def __init__(self, before: Codebase, after: Codebase, edits: Iterable[Edit]):
        """`edits` name only source files."""
        self._before = before
        self._after = after
        self._edits = list(edits)
        self._edit_of = {edit.new: edit for edit in self._edits}
        self.written = [edit.new for edit in self._edits if edit.new]
        self.added = {edit.new for edit in self._edits if not edit.old}
        self._differences: dict[Edit, Pairing[Statement]] = {}
        self._in_parts: dict[PartsOf, dict[Statement, Difference]] = {}

    @cached_property
    def undone(self) -> "Lineage":
        """That of the change which would take this one back."""
        return Lineage(
            self._after, self._before, [Edit(each.new, each.old) for each in self._edits]
        )

    def paths_now(self, path: str) -> list[str]:
        """Where a file is after the change, if anywhere."""
        edits = [edit for edit in self._edits if edit.old == path]
        return [edit.new for edit in edits if edit.new] if edits else [path]

    def touched(self, path: str) -> Collection[Statement]:
        """The units of a file whose text is new in it."""
        if path not in self._edit_of:
            return ()
        return self._difference(self._edit_of[path]).news

    def is_touched(self, unit: Statement) -> bool:
        return unit in self.touched(unit.path)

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
        """What each touched unit was before."""
        if not self.old_touched:
            return {}
        pairing = Pairing(self.old_touched, self._all_touched())
        # The surest pairings come first.
        pairing.pair_by(self._name_in_file_and_outline)  # lightly edited where it stands
        _pair_by_content(pairing, within=self._old_path)  # renamed or moved in its file
        pairing.pair_by(lambda unit: unit.text)  # moved to another file
        _pair_by_content(pairing, within=lambda unit: unit.name)  # moved and reformatted
        pairing.pair_by(self._name_in_file)  # rewritten where it stands
        _pair_by_content(pairing, within=lambda unit: None)  # moved and renamed
        pairing.pair_by(_qualified_name)  # moved and edited
        return pairing.pairs

    def novelty(self, unit: Statement) -> Novelty:
        if not self.is_touched(unit):
            return Novelty.UNTOUCHED
        earlier = self.predecessors.get(unit)
        if not earlier:
            return Novelty.ADDED
        is_same = earlier.name == unit.name and content_key(earlier) == content_key(unit)
        return Novelty.MOVED if is_same else Novelty.EDITED

    def added_parts(self, unit: Statement, parts_of: PartsOf) -> Collection[int]:
        """The numbers of those parts of a unit that the change neither keeps nor moves there."""
        if not self.is_touched(unit):
            return ()
        if not self.old_touched:
            return range(sys.maxsize)
        return self._difference_in_parts(parts_of)[unit].added

    def past_key(self, unit: Statement, number: int, parts_of: PartsOf) -> tuple[str, ...] | None:
        """That of what stood in the place of a part before the change, if anything did."""
        if number not in self.added_parts(unit, parts_of):
            return parts_of(unit)[number].key
        replaced = self._difference_in_parts(parts_of)[unit].replaced if self.old_touched else {}
        return replaced[number].key if number in replaced else None

    def _difference_in_parts(self, parts_of: PartsOf) -> dict[Statement, Difference]:
        if parts_of not in self._in_parts:
            earlier = {unit: self.predecessors.get(unit) for unit in self._all_touched()}
            kept = set(self.predecessors.values())
            gone = [unit for unit in self.old_touched if unit not in kept]
            self._in_parts[parts_of] = differences(earlier, gone, parts_of)
        return self._in_parts[parts_of]

    def _all_touched(self) -> list[Statement]:
        touched: list[Statement] = []
        for edit in self._edits:
            touched += self._difference(edit).news
        return touched

    def _difference(self, edit: Edit) -> Pairing[Statement]:
        """The units of one file that are not in its other version, word for word."""
        if edit not in self._differences:
            old = self._before.module(edit.old) if edit.old else None
            news = self._after.module(edit.new).units if edit.new else []
            if old and old.fault:  # to mend a syntax error adds only what it edits
                news = [unit for unit in news if unit.text not in old.text]
            self._differences[edit] = Pairing(old.units if old else [], news)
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

    def _name_in_file_and_outline(self, unit: Statement) -> Hashable:
        name = self._name_in_file(unit)
        return (name, _outline(unit)) if name else None


def _pair_by_content(pairing: Pairing[Statement], within: Callable[[Statement], Hashable]) -> None:
    """Pair those of one group that are equal but for their layout and their own name."""

    def kind(unit: Statement) -> Hashable:
        return within(unit), unit.kind, _outline(unit)

    def content(unit: Statement) -> Hashable:
        return (within(unit), content_key(unit)) if kind(unit) in on_both_sides else None

    on_both_sides = set(map(kind, pairing.olds)) & set(map(kind, pairing.news))
    pairing.pair_by(content)


def _text_in_scope(unit: Statement) -> Hashable:
    return unit.enclosing.name if unit.enclosing else "", unit.text


def _qualified_name(unit: Statement) -> str | None:
    return unit.symbol if unit.name or unit.assigned_name else None


def _outline(unit: Statement) -> Hashable:
    """The kinds of its steps, which a light edit leaves as they are."""
    return tuple((step.depth, step.line.kind) for step in steps_of(unit))
