"""A function, or a run of its statements, that stands in another place too."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, islice

from ratchet_gate.detectors.copy import blame, runs, seeds, wording
from ratchet_gate.detectors.copy.differences import Comparison, compare
from ratchet_gate.detectors.copy.runs import Pair, Run, Stretch
from ratchet_gate.detectors.copy.signature import Signature, signature_of
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.parts import Part
from ratchet_gate.python.model import Statement, memoized
from ratchet_gate.python.model.justifications import as_duplicate_of
from ratchet_gate.python.model.shape import line_key
from ratchet_gate.python.model.steps import steps_of
from ratchet_gate.result import Justification

# What sharing must save, in tokens: the equal code, less a charge for each difference.
_DIFFERENCE = 6  # about what a parameter costs: its name, its use, and an argument in each call
_WORTH_A_LOOK = 30
_WORTH_A_LOOK_THRICE = 24  # if it stands in three places or more
_LARGE = 45
_VERY_LARGE = 60
_FREE_VARIABLES = 5  # that go into a helper or come out of it; each further one is a difference
# Of a helper that is likely to read better than the copies.
_MOST_DIFFERENCES = 4
_MOST_RESULTS = 2

_FEW_STEPS = 4
_MANY_STEPS = 8
_IDIOM_PLACES = 3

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
        if not blame.is_copy_of(site_of(run.copy, facts), site_of(run.original, facts), facts):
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
    added = added_steps(unit, facts)
    grown: dict[Statement, set[Pair]] = defaultdict(set)
    for seed in seeds.step_seeds(unit):
        if seed.start not in added and not facts.wants_old:
            continue
        for other in seeds.units_with(seed, unit, facts):
            for start in _nearest(seeds.starts_by_key(other).get(seed.key, ()), seed.start):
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


def added_steps(unit: Statement, facts: Facts) -> Collection[int]:
    return facts.lineage.added_parts(unit, _parts_of)


@memoized
def _parts_of(unit: Statement) -> list[Part]:
    return [Part(line_key(step.line), step.key) for step in steps_of(unit)]


def _order(run: Run, facts: Facts) -> tuple[object, ...]:
    """Within the project, the longest and most faithful first; of those, the original's."""
    is_out_of_reach = not blame.is_in_reach(run.copy.unit, run.original.unit, facts)
    word_for_word = sum(line_key(step.line) == line_key(other.line) for step, other in run.pairs)
    original = site_of(run.original, facts)
    return is_out_of_reach, -run.tokens - word_for_word, blame.rank(original, facts)


def site_of(stretch: Stretch, facts: Facts) -> blame.Site:
    added = added_steps(stretch.unit, facts)
    balance = 0
    for step in stretch.steps:
        balance += len(step.key) if step.number in added else -len(step.key)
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
    if saving < _WORTH_A_LOOK_THRICE or _is_mostly_data(run, comparison):
        return None
    places = _places(run, candidates)
    if _is_idiom(run, comparison, saving, places, facts):
        return None
    others = _other_originals(places, facts)
    if saving < _WORTH_A_LOOK and not others:
        return None
    stands_apart = blame.stand_apart(unit, original, facts)
    if stands_apart and saving < _VERY_LARGE:
        return None

    is_no_chance = comparison.is_exact or len(run.pairs) >= _MANY_STEPS
    is_likely = (
        saving >= (_LARGE if is_no_chance else _VERY_LARGE)
        and _makes_a_good_helper(run, comparison, signature)
        and not stands_apart
        and blame.is_in_reach(unit, original, facts)
    )
    span = unit.span if run.is_whole_function else run.copy.span
    hit = Hit(
        grade="likely" if is_likely else "heuristic",
        message=wording.message(run, comparison),
        advice=wording.advice(run, comparison, signature, facts),
        shape=cst.digests.of_skeleton(step.line for step in run.copy.steps),
        related=[stretch.place for stretch in [run.original, *others]],
        span=span,
        saves=max(len(span) - 1 - len(comparison.changed), 1),
        justification=_justification(run, candidates),
    )
    return blame.as_copy(hit, unit, original)


def _saving(run: Run, comparison: Comparison) -> int:
    charges = comparison.differences
    if run.copy.unit.module is not run.original.unit.module:
        charges += 1  # for the import
    return comparison.size - _DIFFERENCE * charges


def _makes_a_good_helper(run: Run, comparison: Comparison, signature: Signature) -> bool:
    if comparison.changed or comparison.parameters > _MOST_DIFFERENCES:
        return False  # a statement that differs would take a switch or a callback
    if run.is_whole_function:
        return True
    if signature.results and run.copy.has("return", "break", "continue"):
        return False  # each caller would have to tell a result from an exit
    parameters = len(signature.parameters) + comparison.parameters
    return parameters <= wording.MOST_PARAMETERS and len(signature.results) <= _MOST_RESULTS


def _is_mostly_data(run: Run, comparison: Comparison) -> bool:
    """Then a helper would have about as many parameters as statements."""
    return comparison.parameters > _MOST_DIFFERENCES and 2 * comparison.parameters >= len(run.pairs)


def _is_idiom(
    run: Run, comparison: Comparison, saving: int, places: Sequence[Run], facts: Facts
) -> bool:
    """Whether it is just the way to write something, in this project or in any."""
    is_large = saving >= _LARGE
    if is_large and comparison.is_exact:
        return False
    has_few_steps = len(run.pairs) <= _FEW_STEPS
    added = sum(facts.wants_old or site_of(each.original, facts).is_new for each in places)
    if has_few_steps and not is_large and not (added and len(places) > 1):
        return True  # until a change writes it again and again
    if not added:
        return len(places) >= _IDIOM_PLACES
    known = len(places) if facts.is_audit else len(places) - added
    return known > _IDIOM_PLACES and not comparison.is_exact and (has_few_steps or not is_large)


def _places(run: Run, candidates: Sequence[Run]) -> list[Run]:
    """One run for each place where most of the same steps stand."""
    places = [run]
    for other in candidates:
        is_another = not any(other.original.overlaps(each.original) for each in places)
        if is_another and other.copy.holds_most_of(run.copy):
            places.append(other)
    return places


def _other_originals(places: Sequence[Run], facts: Facts) -> list[Stretch]:
    tried = places[1 : _MOST_TRIES + 1]
    alike = (each for each in tried if _saving(each, compare(each, facts)) >= _WORTH_A_LOOK_THRICE)
    return [each.original for each in islice(alike, _OTHER_PLACES)]


def _is_deliberate(run: Run) -> bool:
    unit = run.copy.unit
    original = run.original.unit
    if run.copy.awaits != run.original.awaits:  # no one function can serve both
        return True
    is_redefinition = unit.module is original.module and unit.symbol == original.symbol
    return is_redefinition and unit is not original  # versions for different platforms


def _justification(run: Run, candidates: Sequence[Run]) -> Justification | None:
    unit = run.copy.unit
    if unit is run.original.unit:
        return None
    twins = (other.original.unit for other in candidates if other.copy.holds_most_of(run.copy))
    return as_duplicate_of(unit, twins) or as_duplicate_of(run.original.unit, [unit])
