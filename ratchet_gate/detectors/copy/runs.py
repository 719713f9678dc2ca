"""Grow a seed into the longest run of steps that two functions seem to share.

This reads only the steps' keys. It proposes pairs of steps, which `differences.py` then compares.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ratchet_gate.python.model import Statement
from ratchet_gate.python.model.steps import NESTED_FUNCTION, Step, are_similar, steps_of
from ratchet_gate.result import Place

Pair = tuple[int, int]  # the numbers of a step and of its counterpart

# How many steps each side may pass over to get back in line, in the order in which it is tried.
_NEAR_GAPS = ((1, 0), (0, 1))
_FAR_GAPS = ((1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2), (3, 0), (0, 3))
_LOOK_AHEAD = 5
_TELLING_TOKENS = 3  # fewer, as in a bare `return`, say too little to get back in line by
_FEWEST_TOKENS = 9  # of a run that can be large enough
_MOST_LEFT_OVER = 2  # steps at the end of its last block, which only one side has
_MOST = 0.8
_CLAUSES = ("elif", "else", "except", "finally")
_BACK = -1
_ON = 1


@dataclass(frozen=True, eq=False)
class Stretch:
    """Steps that follow one another in a function."""

    unit: Statement
    numbers: range

    @cached_property
    def steps(self) -> Sequence[Step]:
        return steps_of(self.unit)[self.numbers.start : self.numbers.stop]

    @cached_property
    def span(self) -> range:
        return range(self.steps[0].line.line, self.steps[-1].line.header_end + 1)

    @property
    def lines(self) -> list[Statement]:
        """With those between its steps, such as logging."""
        return self.unit.module.statements[
            self.steps[0].line.number : self.steps[-1].line.number + 1
        ]

    @property
    def is_whole_function(self) -> bool:
        return len(self.numbers) == len(steps_of(self.unit))

    @property
    def place(self) -> Place:
        return self.unit.place if self.is_whole_function else self.steps[0].line.place

    @property
    def awaits(self) -> bool:
        return self.has("await", "async")

    def has(self, *keywords: str) -> bool:
        return any(not set(keywords).isdisjoint(step.key) for step in self.steps)

    def overlaps(self, other: "Stretch") -> bool:
        return self.unit is other.unit and self._steps_shared_with(other) > 0

    def holds_most_of(self, other: "Stretch") -> bool:
        return self._steps_shared_with(other) >= _MOST * len(other.numbers)

    def _steps_shared_with(self, other: "Stretch") -> int:
        start = max(self.numbers.start, other.numbers.start)
        return min(self.numbers.stop, other.numbers.stop) - start


@dataclass(frozen=True, eq=False)
class Run:
    copy: Stretch
    original: Stretch
    pairs: Sequence[tuple[Step, Step]]

    @property
    def tokens(self) -> int:
        return sum(len(step.key) for step, _ in self.pairs)

    @property
    def is_whole_function(self) -> bool:
        return self.copy.is_whole_function and self.original.is_whole_function

    @property
    def unpaired(self) -> set[Step]:
        steps = {*self.copy.steps, *self.original.steps}
        return steps.difference(*self.pairs)

    @property
    def nested_otherwise(self) -> list[Step]:
        """The steps at which one side leaves or enters a block, and the other does not."""
        found = []
        for before, pair in pairwise(self.pairs):
            if pair[0].depth - before[0].depth != pair[1].depth - before[1].depth:
                found.append(pair[0])
        return found


def grow(unit: Statement, other: Statement, seed: Pair) -> list[Pair]:
    """The pairs of steps on both sides of a seed, in order."""
    own = steps_of(unit)
    theirs = steps_of(other)
    pairs = [seed]
    for direction in (_BACK, _ON):
        pairs.reverse()  # the end that grows comes last
        pair = _next_pair(own, theirs, seed, direction)
        while pair and not (unit is other and _would_overlap(pair, pairs[0])):
            pairs.append(pair)
            pair = _next_pair(own, theirs, pair, direction)
    return pairs


def runs_in(pairs: Sequence[Pair], unit: Statement, other: Statement) -> Iterator[Run]:
    """Cut the pairs into pieces that could each be the body of a function."""
    own = steps_of(unit)
    theirs = steps_of(other)
    piece: list[Pair] = []
    for pair in pairs:
        if piece and any(map(_leaves_block, (own, theirs), piece[0], piece[-1], pair)):
            yield from _as_run(piece, unit, other)
            piece = []
        if piece or not (_is_clause(own[pair[0]]) or _is_clause(theirs[pair[1]])):
            piece.append(pair)
    yield from _as_run(piece, unit, other)


def _leaves_block(steps: Sequence[Step], first: int, last: int, following: int) -> bool:
    return min(step.depth for step in steps[last : following + 1]) < steps[first].depth


def _as_run(piece: list[Pair], unit: Statement, other: Statement) -> Iterator[Run]:
    """Of whole statements. One that the two sides do not share to its end is looked into."""
    if not piece:
        return
    own = steps_of(unit)
    theirs = steps_of(other)
    own_first, their_first = piece[0]
    own_last, their_last = piece[-1]
    own_stop = _end_of_statement(own, own_first, own_last)
    their_stop = _end_of_statement(theirs, their_first, their_last)
    left_over = [*own[own_last + 1 : own_stop], *theirs[their_last + 1 : their_stop]]
    is_cut = any(map(_is_clause, left_over)) or (left_over and own[own_last].is_header)
    if is_cut or len(left_over) > _MOST_LEFT_OVER:
        outer = [at for at, (number, _) in enumerate(piece) if _starts(own[number], own[own_first])]
        yield from _as_run(piece[: outer[-1]], unit, other)
        yield from runs_in(piece[outer[-1] + 1 :], unit, other)
        return
    run = Run(
        copy=Stretch(unit, range(own_first, own_stop)),
        original=Stretch(other, range(their_first, their_stop)),
        pairs=[(own[number], theirs[counterpart]) for number, counterpart in piece],
    )
    if run.tokens >= _FEWEST_TOKENS and not run.copy.overlaps(run.original):
        yield run


def _is_clause(step: Step) -> bool:
    return step.is_header and step.line.kind in _CLAUSES


def _starts(step: Step, first: Step) -> bool:
    """Whether it starts a statement that stands no deeper than the first."""
    return step.depth <= first.depth and not _is_clause(step)


def _end_of_statement(steps: Sequence[Step], first: int, last: int) -> int:
    """The number of the first step past the outermost statement in which a stretch ends."""
    stop = last + 1
    while stop < len(steps) and steps[stop].depth >= steps[first].depth:
        if _starts(steps[stop], steps[first]):
            break
        stop += 1
    return stop


def _would_overlap(pair: Pair, far_end: Pair) -> bool:
    """In one function, a run must end where its counterpart begins."""
    own_first, own_last = sorted([pair[0], far_end[0]])
    their_first, their_last = sorted([pair[1], far_end[1]])
    return own_first <= their_last and their_first <= own_last


def _next_pair(
    own: Sequence[Step], theirs: Sequence[Step], start: Pair, direction: int
) -> Pair | None:
    own_ahead = _steps_ahead(own, start[0], direction)
    theirs_ahead = _steps_ahead(theirs, start[1], direction)
    gap = _gap_before_next_pair(own_ahead, theirs_ahead)
    if gap is None:
        return None
    return start[0] + direction * (gap[0] + 1), start[1] + direction * (gap[1] + 1)


def _steps_ahead(steps: Sequence[Step], start: int, direction: int) -> list[Step]:
    ahead = []
    for distance in range(1, _LOOK_AHEAD + 1):
        number = start + direction * distance
        if not 0 <= number < len(steps) or steps[number].key is NESTED_FUNCTION:
            break
        ahead.append(steps[number])
    return ahead


def _gap_before_next_pair(own: Sequence[Step], theirs: Sequence[Step]) -> Pair | None:
    if not own or not theirs:
        return None
    if own[0].key == theirs[0].key:
        return 0, 0
    for gap in _NEAR_GAPS:
        if _are_back_in_line(own[gap[0] :], theirs[gap[1] :]):
            return gap
    if own[0].is_header == theirs[0].is_header and are_similar(own[0].key, theirs[0].key):
        return 0, 0
    for gap in _FAR_GAPS:
        if _are_back_in_line(own[gap[0] :], theirs[gap[1] :]):
            return gap
    return None


def _are_back_in_line(own: Sequence[Step], theirs: Sequence[Step]) -> bool:
    """Whether enough of what follows is equal, or all that is left of both functions."""
    tokens = 0
    for step, counterpart in zip(own, theirs, strict=False):
        if step.key != counterpart.key:
            return tokens >= _TELLING_TOKENS
        tokens += len(step.key)
    return tokens >= _TELLING_TOKENS or (tokens > 0 and len(own) == len(theirs))
