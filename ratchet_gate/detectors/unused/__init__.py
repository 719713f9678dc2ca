"""`unused`: code that nothing uses, or that only unused code uses."""

from collections.abc import Iterator

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.detectors.planning.steps import planned
from ratchet_gate.detectors.unused import implicit, modules, orphans, parameters, wording
from ratchet_gate.detectors.unused.excuses import excuse_for
from ratchet_gate.detectors.unused.liveness import TAG, is_only_tested, is_used
from ratchet_gate.detectors.unused.subjects import Subject, subject_on, subjects_in
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement


def may_define(unit: Statement) -> bool:
    return bool(unit.keyword) or "=" in unit.code or ":" in unit.code


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for subject in subjects_in(unit):
        for hit in _judge(subject, facts):
            yield hit._replace(excuse=hit.excuse or excuse_for(subject, facts))


def _judge(subject: Subject, facts: Facts) -> Iterator[Hit]:
    if implicit.has_protocol_name(subject):
        return
    if not is_used(subject, facts):
        if not _is_in_unused_definition(subject.line, facts):
            yield from _report(subject, facts)
    elif is_only_tested(subject, facts):
        yield wording.on_tested(subject, facts)
    elif subject.line.keyword == "def":
        yield from parameters.find(subject, facts)


def _stays(subject: Subject, facts: Facts) -> bool:
    return is_used(subject, facts) or bool(excuse_for(subject, facts))


def _is_in_unused_definition(line: Statement, facts: Facts) -> bool:
    """Then it goes with that, which has its own finding."""
    scope = line.scope
    while scope:
        holder = subject_on(scope)
        if holder and not _stays(holder, facts):
            return True
        scope = scope.scope
    return False


def _report(subject: Subject, facts: Facts) -> Iterator[Hit]:
    """A module of which nothing is used gets one finding, which its first definition makes."""
    from ratchet_gate.detectors.unused import fixing  # few checks need it

    everything = _definitions_if_all_unused(subject.line.module, facts)
    if not everything:
        hit = wording.on_definition(subject, facts)
        yield planned(hit, lambda: fixing.delete_after_users(subject, facts))
    elif subject is everything[0]:
        hit = wording.on_module(everything, facts)
        yield planned(hit, lambda: fixing.delete_module(everything, facts))


@memoized
def _definitions_if_all_unused(module: Module, facts: Facts) -> list[Subject]:
    everything = modules.definitions_of_lone(module, facts)
    return [] if any(_stays(each, facts) for each in everything) else everything


DETECTOR = CodeDetector(
    tag=TAG,
    prefilter=may_define,
    rule=find,
    affected=orphans.affected,
    needs_finished_work=True,
)
