"""Among tests: a large set-up that stands three times, or a helper that is nearly a copy."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import groupby, takewhile

from ratchet_gate.detectors.copy import among_tests, blame, runs, seeds
from ratchet_gate.detectors.copy.blocks import added_steps, site_of
from ratchet_gate.detectors.copy.differences import compare
from ratchet_gate.detectors.copy.runs import Run
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.similar import Clue, hash_of
from ratchet_gate.python.model import Statement, memoized
from ratchet_gate.python.model.steps import Step, steps_of
from ratchet_gate.suite import collection
from ratchet_gate.text import count

# In tokens.
_SEED = 16
_FEWEST = 20  # in the keys of a set-up that can be large
_LARGE = 50  # of what is equal, less a charge for each difference
_DIFFERENCE = 12  # a value that differs is mostly the case that is tested
_FEWEST_STEPS = 4  # unless nothing differs
_MOST_TRIED = 6  # places, for one seed


@memoized
def keys(unit: Statement) -> dict[Hashable, list[int]]:
    """The steps at which each seed starts. Other files are searched only for the first."""
    starts: dict[Hashable, list[int]] = defaultdict(list)
    for sets_up, group in groupby(steps_of(unit), key=_sets_up):
        steps = list(group)
        tokens = [token for step in steps for token in step.key]
        done = 0
        for step in steps if sets_up else ():
            if len(tokens) - done < _FEWEST:
                break
            if not starts:
                starts[_far_key(unit, step.number)].append(step.number)
            starts[hash_of([unit.path, *tokens[done : done + _SEED]])].append(step.number)
            done += len(step.key)
    return starts


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    reported: set[int] = set()
    added = added_steps(unit, facts) if keys(unit) else ()
    for key, starts in keys(unit).items():
        for start in starts:
            is_wanted = start not in reported and (start in added or facts.wants_old)
            places = _large_runs(unit, start, key, facts) if is_wanted else []
            older = [each for each in places if _is_copy(each, facts)]
            if older and (len(places) > 1 or _is_helper_again(older[0], facts)):
                run = older[0]
                if reported.isdisjoint(run.copy.numbers):
                    reported.update(run.copy.numbers)
                    yield _hit(run, [each for each in places if each is not run])


def _first_steps(unit: Statement, start: int) -> list[Step]:
    found: list[Step] = []
    for step in steps_of(unit)[start:]:
        if sum(len(each.key) for each in found) >= _SEED:
            break
        found.append(step)
    return found


def _far_key(unit: Statement, start: int) -> int:
    """With its strings, or nearly every file of tests would have it."""
    return hash_of(seeds.tokens_and_strings(_first_steps(unit, start)))


def _sets_up(step: Step) -> bool:
    is_definition = step.line.name or step.line.owner
    return not is_definition and not any(each.startswith("assert") for each in step.key)


def _large_runs(unit: Statement, start: int, key: Hashable, facts: Facts) -> list[Run]:
    others = facts.similar.sharing(key, keys, unit, partial(_clue, unit, start, key))
    twins = [(other, at) for other in others for at in keys(other).get(key, ())]
    own = steps_of(unit)
    found = []
    for other, at in [each for each in twins if each != (unit, start)][:_MOST_TRIED]:
        pairs = [pair for pair in runs.grow(unit, other, (start, at)) if pair[0] >= start]
        pairs = list(takewhile(lambda pair: _sets_up(own[pair[0]]), pairs))
        run = next(runs.runs_in(pairs, unit, other), None)
        if run and _is_large(run, facts) and blame.is_in_reach(unit, other, facts):
            found.append(run)
    return sorted(found, key=lambda run: among_tests.rank(run.original.unit, facts))


def _clue(unit: Statement, start: int, key: Hashable) -> Clue:
    is_far = key == _far_key(unit, start)
    return among_tests.clue_to(_first_steps(unit, start)) if is_far else Clue(())


def _is_large(run: Run, facts: Facts) -> bool:
    comparison = compare(run, facts)
    is_only_input = len(run.pairs) < _FEWEST_STEPS and not comparison.is_exact
    return comparison.size - _DIFFERENCE * comparison.differences >= _LARGE and not is_only_input


def _is_copy(run: Run, facts: Facts) -> bool:
    sides = (run.copy, run.original)
    own, theirs = ((among_tests.rank(each.unit, facts), each.span[0]) for each in sides)
    return own > theirs and (facts.wants_old or site_of(run.copy, facts).is_new)


def _is_helper_again(run: Run, facts: Facts) -> bool:
    sides = (run.copy, run.original)
    is_most = all(2 * len(each.numbers) > len(steps_of(each.unit)) for each in sides)
    return is_most and not any(collection.is_test(each.unit, facts) for each in sides)


def _hit(run: Run, others: Sequence[Run]) -> Hit:
    unit = run.copy.unit
    originals = [each.original for each in (run, *others)]
    home = among_tests.shared_home([unit, *(each.unit for each in originals)])
    hit = Hit(
        grade="heuristic",
        message=f"This set-up in `{unit.name}` stands in {count(len(originals), 'other place')}.",
        advice=f"Make it one helper or fixture, {home}.",
        shape=cst.digests.of_skeleton(step.line for step in run.copy.steps),
        related=[each.place for each in originals],
        span=run.copy.span,
    )
    return blame.as_copy(hit, unit, run.original.unit)
