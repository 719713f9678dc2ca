"""`exists`: a function whose body, or whose name and job, the repository already has."""

from collections.abc import Hashable, Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.exists import fixing, same_name, twins
from ratchet_gate.detectors.model import CodeDetector, Hit, planned
from ratchet_gate.python import cst
from ratchet_gate.python.facts import similar
from ratchet_gate.python.facts.codebase import normalised
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement
from ratchet_gate.python.model.justifications import as_duplicate_of
from ratchet_gate.result import digest


def keys(unit: Statement) -> list[Hashable]:
    return similar.keys_of(unit) if twins.is_candidate(unit) else []


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    """Every copy is reported but one: the least new, and of those the easiest to reuse."""
    if not twins.is_candidate(unit):
        return
    alike = facts.similar.with_its_body(unit, order=lambda other: _rank(other, facts))
    inherited = twins.repeated_parent_method(unit, alike, facts)
    if inherited:
        yield _as_copy(_repeats_its_parent(unit, inherited, facts), unit, [inherited])
        return
    equal = twins.among(alike, unit, facts)
    others = equal or same_name.with_the_same_job(unit, facts)
    if not others:
        return
    others.sort(key=lambda other: _rank(other, facts))
    if _rank(unit, facts) < _rank(others[0], facts):
        return  # it is the original
    if equal:
        hit = _has_the_same_body(unit, others[0], facts)
    else:
        hit = _has_the_same_job(unit, others[0])
    yield _as_copy(hit, unit, others)


def _as_copy(hit: Hit, copy: Statement, others: list[Statement]) -> Hit:
    justification = as_duplicate_of(copy, others) or as_duplicate_of(others[0], [copy])
    return hit._replace(
        related=[other.place for other in others], is_copy=True, justification=justification
    )


def _rank(function: Statement, facts: Facts) -> tuple[object, ...]:
    return (
        paths.is_test(function.path),
        facts.newness(function, DETECTOR.tag, function.line),
        facts.distance_from_core(function),
        function.owner is not None,
        function.is_private,
        function.position,
    )


def _repeats_its_parent(method: Statement, inherited: Statement, facts: Facts) -> Hit:
    hit = Hit(
        grade="likely",
        message=f"`{method.symbol}` repeats `{inherited.symbol}`, which it inherits.",
        advice="Delete the override.",
        shape=cst.digests.of_body(method),
    )
    return planned(hit, lambda: fixing.delete_override(method, inherited, facts))


def _has_the_same_body(function: Statement, original: Statement, facts: Facts) -> Hit:
    is_likely = (
        twins.stands_alone(function)
        and twins.stands_alone(original)
        and twins.is_large(function)
        and facts.can_reach(function.path, original.path)
    )
    where = "this file" if original.module is function.module else original.path
    hit = Hit(
        grade="likely" if is_likely else "heuristic",
        message=f"`{function.symbol}` has the same body as `{original.symbol}` in {where}.",
        advice=fixing.advice(function, original, facts),
        shape=cst.digests.of_body(function),
    )
    return planned(hit, lambda: fixing.replace_by_twin(function, original, facts))


def _has_the_same_job(function: Statement, original: Statement) -> Hit:
    return Hit(
        grade="heuristic",
        message=f"`{original.name}` is already defined in {original.path}, "
        "and seems to do this job.",
        advice=f"Use or extend `{original.name}`. "
        "If the jobs differ, give this one a name that says how.",
        shape=digest(normalised(function.name)),
    )


DETECTOR = CodeDetector(tag="exists", rule=find, keys=keys)
