"""A function, or a run of its statements, that stands elsewhere too."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from ratchet_gate.detectors.copy import blame, runs, seeds, wording
from ratchet_gate.detectors.copy.differences import Comparison, compare
from ratchet_gate.detectors.copy.runs import Pair, Run, Stretch
from ratchet_gate.detectors.copy.signature import Signature, signature_of
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.parts import Part
from ratchet_gate.python.model import Statement, memoized
from ratchet_gate.python.model.excuses import as_duplicate_of
from ratchet_gate.python.model.shape import line_key
from ratchet_gate.python.model.steps import steps_of
from ratchet_gate.result import Excuse

# What sharing must save, in tokens: the equal code, less a charge for each difference.
_DIFFERENCE = 6  # about what a parameter costs: its name, its use, and an argument in each call
_WORTH_A_LOOK = 30
_WORTH_A_LOOK_THRICE = 24  # if it stands in three places or more
_LIKELY = 45
_APART = 60  # between files that stand apart
_FREE_VARIABLES = 5  # that go into a helper or come out of it; each further one is a difference
# Of a helper that is likely to read better than the copies.
_MOST_DIFFERENCES = 4
_MOST_RESULTS = 2

_IDIOM_PLACES = 4
_IDIOM_STEPS = 4

_NEAREST_STARTS = 2  # on each side, of a seed that repeats within one function
_MOST_TRIES = 6  # for one step; so a thousand copies cost each no more than a few do
_OTHER_PLACES = 2


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    candidates = sorted(_runs_from(unit, facts), key=lambda run: _order(run, facts))
    at_step = defaultdict(list)
    for run in candidates:
        for step in run.copy.numbers:
            at_step[step].append(run)
    reported: set[int] = set()
    tries: Counter[int] = Counter()
    for run in candidates:
        steps = run.copy.numbers
        if not reported.isdisjoint(steps) or min(tries[step] for step in steps) >= _MOST_TRIES:
            continue
        if not blame.is_copy_of(_site(run.copy, facts), _site(run.original, facts), facts):
            continue
        if _were_twins(run, facts):
            continue
        tries.update(steps)
        hit = _judge(run, at_step[steps[len(steps) // 2]], facts)
        if hit:
            reported.update(steps)
            yield hit


def _runs_from(unit: Statement, facts: Facts) -> Iterator[Run]:
    """The runs that grow from the seeds which the change adds to a unit."""
    added = facts.lineage.added_parts(unit, _parts_of)
    grown: dict[Statement, set[Pair]] = defaultdict(set)
    for seed in seeds.step_seeds(unit):
        if seed.start not in added and not facts.wants_old:
            continue
        for other in seeds.units_with(seed, unit, facts):
            for start in _nearest(seeds.starts_by_key(other)[seed.key], seed.start):
                is_itself = other is unit and start == seed.start
                if not is_itself and (seed.start, start) not in grown[other]:
                    pairs = runs.grow(unit, other, (seed.start, start))
                    grown[other].update(pairs)
                    for piece in _whole_and_added(pairs, added):
                        yield from runs.runs_in(piece, unit, other)


def _whole_and_added(pairs: list[Pair], added: Collection[int]) -> Iterator[list[Pair]]:
    """A new block is a copy of its own, even if it is pasted into the middle of an old one."""
    yield pairs
    for is_added, group in groupby(pairs, key=lambda pair: pair[0] in added):
        piece = list(group)
        if is_added and len(piece) < len(pairs):
            yield piece


def _nearest(starts: Sequence[int], start: int) -> Sequence[int]:
    middle = bisect_left(starts, start)
    return starts[max(middle - _NEAREST_STARTS, 0) : middle + _NEAREST_STARTS + 1]


@memoized
def _parts_of(unit: Statement) -> list[Part]:
    return [Part(line_key(step.line), step.key) for step in steps_of(unit)]


def _order(run: Run, facts: Facts) -> tuple[object, ...]:
    """Within the project, the longest and most faithful first; of those, the original's."""
    is_elsewhere = not blame.is_in_reach(run.copy.unit, run.original.unit, facts)
    word_for_word = sum(line_key(step.line) == line_key(other.line) for step, other in run.pairs)
    return is_elsewhere, -run.tokens - word_for_word, blame.rank(_site(run.original, facts), facts)


def _site(stretch: Stretch, facts: Facts) -> blame.Site:
    added = facts.lineage.added_parts(stretch.unit, _parts_of)
    balance = 0
    for number, step in zip(stretch.numbers, stretch.steps, strict=True):
        balance += len(step.key) if number in added else -len(step.key)
    return blame.Site(stretch.unit, stretch.span[0], is_new=balance > 0)


def _were_twins(run: Run, facts: Facts) -> bool:
    """Whether most of what is equal now was equal before, however both sides have been edited."""
    if facts.wants_old:
        return False
    balance = 0
    for step, counterpart in run.pairs:
        own = facts.lineage.past_key(run.copy.unit, step.number, _parts_of)
        theirs = facts.lineage.past_key(run.original.unit, counterpart.number, _parts_of)
        balance += len(step.key) if own and own == theirs else -len(step.key)
    return balance > 0


def _judge(run: Run, candidates: Sequence[Run], facts: Facts) -> Hit | None:
    """`candidates` include all that hold most of its steps."""
    unit = run.copy.unit
    original = run.original.unit
    if _is_deliberate(run):
        return None
    comparison = compare(run, facts)
    saving = _saving(run, comparison)
    if saving < _WORTH_A_LOOK_THRICE or len(comparison.changed) >= len(run.pairs):
        return None
    signature = signature_of(run.copy)
    if not run.original.is_whole_function:  # or the helper is there already
        saving -= _DIFFERENCE * max(signature.variables - _FREE_VARIABLES, 0)
    if saving < _WORTH_A_LOOK_THRICE or _is_idiom(run, comparison, saving, candidates, facts):
        return None
    others = _other_places(run, candidates, facts)
    if saving < _WORTH_A_LOOK and not others:
        return None
    stands_apart = blame.stand_apart(unit, original, facts)
    if stands_apart and saving < _APART:
        return None

    is_likely = (
        saving >= _LIKELY
        and _makes_a_good_helper(run, comparison, signature)
        and not stands_apart
        and blame.is_in_reach(unit, original, facts)
    )
    span = unit.span if run.is_whole_function else run.copy.span
    return Hit(
        grade="likely" if is_likely else "heuristic",
        message=wording.message(run, comparison),
        advice=wording.advice(run, comparison, signature, facts),
        shape=cst.digests.of_skeleton(step.line for step in run.copy.steps),
        related=[stretch.place for stretch in [run.original, *others]],
        span=span,
        saves=max(len(span) - 1 - len(comparison.changed), 1),
        symbol=unit.symbol,
        is_copy=True,
        original_symbol=original.symbol,
        has_loose_shape=True,
        excuse=_excuse(run, candidates),
    )


def _saving(run: Run, comparison: Comparison) -> int:
    charges = comparison.parameters + len(comparison.changed)
    if run.copy.unit.module is not run.original.unit.module:
        charges += 1  # for the import
    return comparison.size - _DIFFERENCE * charges


def _makes_a_good_helper(run: Run, comparison: Comparison, signature: Signature) -> bool:
    if comparison.parameters > _MOST_DIFFERENCES:
        return False
    if run.is_whole_function:
        return True
    if signature.results and run.copy.has("return", "break", "continue"):
        return False  # each caller would have to tell a result from an exit
    parameters = len(signature.parameters) + comparison.parameters
    return parameters <= wording.MOST_PARAMETERS and len(signature.results) <= _MOST_RESULTS


def _is_idiom(
    run: Run, comparison: Comparison, saving: int, candidates: Sequence[Run], facts: Facts
) -> bool:
    """Whether it is short, and is one more variant of a shape that the project has many times."""
    is_short = saving < _LIKELY or len(run.pairs) <= _IDIOM_STEPS
    if not is_short or not (comparison.values or comparison.changed):
        return False
    places: list[Stretch] = []
    for other in candidates:
        is_another = other.copy.holds_most_of(run.copy) and not any(
            map(other.original.overlaps, places)
        )
        if is_another and (facts.is_audit or not _site(other.original, facts).is_new):
            places.append(other.original)
        if len(places) == _IDIOM_PLACES:
            return True
    return False


def _other_places(run: Run, candidates: Sequence[Run], facts: Facts) -> list[Stretch]:
    """Where most of the same steps stand, besides the original."""
    places = [run.original]
    tries = 0
    for other in candidates:
        if len(places) > _OTHER_PLACES or tries == _MOST_TRIES:
            break
        if not other.copy.holds_most_of(run.copy) or any(map(other.original.overlaps, places)):
            continue
        tries += 1
        if _saving(other, compare(other, facts)) >= _WORTH_A_LOOK_THRICE:
            places.append(other.original)
    return places[1:]


def _is_deliberate(run: Run) -> bool:
    unit = run.copy.unit
    original = run.original.unit
    if run.copy.awaits != run.original.awaits:  # no one function can serve both
        return True
    is_namesake = unit.module is original.module and unit.symbol == original.symbol
    return is_namesake and unit is not original  # versions for different platforms


def _excuse(run: Run, candidates: Sequence[Run]) -> Excuse | None:
    unit = run.copy.unit
    if unit is run.original.unit:
        return None
    twins = (other.original.unit for other in candidates if other.copy.holds_most_of(run.copy))
    return as_duplicate_of(unit, twins) or as_duplicate_of(run.original.unit, [unit])
