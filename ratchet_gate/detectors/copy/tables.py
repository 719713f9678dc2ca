"""A table, literal or call whose entries stand in another statement too."""

import ast
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ratchet_gate.detectors.copy import blame, seeds
from ratchet_gate.detectors.copy.entries import Entry, Table, rows_of, tables_on
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.equivalence import is_changed, names_agree
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.parts import Part
from ratchet_gate.python.model import Statement, memoized
from ratchet_gate.python.model.shape import variables_of
from ratchet_gate.result import Place
from ratchet_gate.text import count

# The size of the shared entries, in tokens.
_WORTH_A_LOOK = 30  # if they are most of a table
_LIKELY = 50
_PART_WORTH_A_LOOK = 60  # whatever else the tables hold
_PART_LIKELY = 90
_FEWEST_NAMES = 5  # a smaller list of names may be the one way to say something
_MOST = 0.8
_MOST_TRIES = 3  # for each statement, seed and entry


@dataclass(frozen=True, eq=False)
class _Overlap:
    """The entries that two tables share."""

    table: Table
    original: Table
    pairs: Sequence[tuple[Entry, Entry]]

    @property
    def size(self) -> int:
        return sum(entry.size for entry, _ in self.pairs)

    @property
    def has_every_entry(self) -> bool:
        return len(self.pairs) == len(self.table.entries) == len(self.original.entries)

    @property
    def is_whole(self) -> bool:
        """Whether the order, the repeats and the kind of table are the same too."""
        return self.has_every_entry and self.table.key == self.original.key

    @property
    def is_most(self) -> bool:
        return len(self.pairs) >= _MOST * min(len(self.table.entries), len(self.original.entries))


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line, others in _statements_alike(unit, facts).items():
        overlaps: list[_Overlap] = []
        for other, _ in others.most_common(_MOST_TRIES):
            is_their_setting = blame.are_backends(line, other) and unit.symbol == other.unit.symbol
            if not is_their_setting:
                overlaps += filter(_is_worth_a_look, _overlaps(line, other, facts))
        if overlaps:
            yield _hit(
                max(overlaps, key=lambda each: (_is_in_reach(each, facts), each.size)), facts
            )


def _is_in_reach(overlap: _Overlap, facts: Facts) -> bool:
    return blame.is_in_reach(overlap.table.line, overlap.original.line, facts)


def _statements_alike(unit: Statement, facts: Facts) -> dict[Statement, Counter[Statement]]:
    """For each line, the other lines that have its new seeds, and how many of those."""
    literals = seeds.literals_of(unit)
    if not literals:
        return {}
    added = facts.lineage.added_parts(unit, _parts_of)
    shared: dict[Statement, Counter[Statement]] = defaultdict(Counter)
    for seed in seeds.literal_seeds(unit):
        if seed.start not in added and not facts.wants_old:
            continue
        line = literals[seed.start].line
        for other in seeds.units_with(seed, unit, facts):
            for start in seeds.starts_by_key(other).get(seed.key, [])[:_MOST_TRIES]:
                other_line = seeds.literals_of(other)[start].line
                if other_line is not line:
                    shared[line][other_line] += 1
    return shared


@memoized
def _parts_of(unit: Statement) -> list[Part]:
    return [Part(literal.words, literal.words) for literal in seeds.literals_of(unit)]


def _overlaps(line: Statement, other: Statement, facts: Facts) -> Iterator[_Overlap]:
    """Only those entries count for which the first line is to blame."""
    theirs = defaultdict(list)
    for original in tables_on(other):
        for key, entry in original.entries.items():
            theirs[key].append((original, entry))
    for table in tables_on(line):
        pairs = defaultdict(list)
        for key, entry in table.entries.items():
            for original, counterpart in theirs[key][:_MOST_TRIES]:
                site = _site(entry, line, facts)
                is_copy = blame.is_copy_of(site, _site(counterpart, other, facts), facts)
                if is_copy and _means_the_same(entry, line.unit, other.unit, facts):
                    pairs[original].append((entry, counterpart))
        for original, shared in pairs.items():
            yield _Overlap(table, original, shared)


def _means_the_same(entry: Entry, unit: Statement, other: Statement, facts: Facts) -> bool:
    names = [name for name in entry.shape.free_names if name not in variables_of(unit)]
    return unit.module is other.module or names_agree(names, unit, other, facts)


def _site(entry: Entry, line: Statement, facts: Facts) -> blame.Site:
    """An entry is new if most of its literals are. One without any goes by its neighbours."""
    unit = line.unit
    literals = seeds.literals_of(unit)
    start = entry.item.node.lineno, entry.item.node.col_offset
    end = entry.item.value.end_lineno, entry.item.value.end_col_offset
    first = bisect_left(literals, start, key=_start_of)
    stop = bisect_left(literals, end, key=_start_of)
    numbers = range(first, stop) or range(max(first - 1, 0), min(first + 1, len(literals)))
    added = facts.lineage.added_parts(unit, _parts_of)
    new = sum(number in added for number in numbers)
    return blame.Site(unit, line.line, is_new=2 * new > len(numbers))


def _start_of(literal: seeds.Literal) -> tuple[int, int]:
    return literal.node.lineno, literal.node.col_offset


def _is_worth_a_look(overlap: _Overlap) -> bool:
    if overlap.table.noun == "call":  # other arguments show a function that is shared
        return overlap.is_whole and overlap.size >= _WORTH_A_LOOK
    names = sum(entry.is_text for entry, _ in overlap.pairs)
    if overlap.has_every_entry and names >= _FEWEST_NAMES:
        return True
    if _is_record(overlap.table) and _is_record(overlap.original):  # those of one form share a lot
        return overlap.has_every_entry and overlap.size >= _WORTH_A_LOOK
    if names == len(overlap.table.entries) < _MOST * len(overlap.original.entries):
        return False  # a choice among some names says something of its own
    return overlap.size >= (_WORTH_A_LOOK if overlap.is_most else _PART_WORTH_A_LOOK)


def _is_record(table: Table) -> bool:
    return isinstance(table.node, ast.Dict) and table.line.unit.kind == "def"


def _hit(overlap: _Overlap, facts: Facts) -> Hit:
    line = overlap.table.line
    original = overlap.original
    own_entries = [entry for entry, _ in overlap.pairs]
    their_entries = [entry for _, entry in overlap.pairs]
    span = overlap.table.span_of(own_entries)
    their_span = original.span_of(their_entries)
    place = blame.where(their_span, original.line, line)
    if original.name:
        place = f"`{original.name}` ({place})"
    noun = overlap.table.noun
    if overlap.is_whole:
        message = f"This {noun} repeats {place}."
    elif overlap.has_every_entry:
        message = f"This {noun} has the entries of {place}, in another order or form."
    else:
        share = f"{len(own_entries)} of its {count(len(overlap.table.entries), 'entry', 'entries')}"
        message = f"This {noun} has {share} in common with {place}."
    is_in_reach = _is_in_reach(overlap, facts)
    numbers = [entry.number for entry in own_entries]
    is_large = overlap.size >= (_LIKELY if overlap.is_most else _PART_LIKELY)
    is_likely = is_large and is_in_reach and noun != "text"
    hit = Hit(
        grade="likely" if is_likely else "heuristic",
        message=message,
        advice=_advice(overlap, facts) if is_in_reach else blame.SEPARATE_PROJECTS,
        shape=cst.digests.of_entries(overlap.table.node, numbers, line),
        related=[Place(original.line.path, their_span[0])],
        at=line,
        span=span,
        saves=len(span) - 1 if overlap.is_whole else len(rows_of(own_entries)) - 1,
    )
    return blame.as_copy(hit, line.unit, original.line.unit)


def _advice(overlap: _Overlap, facts: Facts) -> str:
    original = overlap.original
    unit = overlap.table.line.unit
    is_state = _is_changed_later(overlap.table) or _is_changed_later(original)
    can_stand_in = original.name and not is_state and len(overlap.pairs) == len(original.entries)
    source = blame.way_to(original.line, original.name, unit, facts) if can_stand_in else None
    if source is not None:
        if overlap.is_whole:
            return f"Replace it with `{original.name}`{source}."
        return f"Build it from `{original.name}`{source}."
    is_constant = not any(entry.shape.free_names for entry, _ in overlap.pairs) and not is_state
    holder = "one constant" if is_constant else "one function that builds it"
    home = blame.in_shared_home(unit, original.line, facts)
    return f"Move what they share to {holder}{home}, and use that in both places."


def _is_changed_later(table: Table) -> bool:
    """Then each place needs an object of its own."""
    name = table.line.assigned_name
    return bool(name) and is_changed(name, table.line)
