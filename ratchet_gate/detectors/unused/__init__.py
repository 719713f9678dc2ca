"""`unused`: code that nothing uses, or that only unused code uses."""

from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.model import CodeDetector, Hit, planned
from ratchet_gate.detectors.unused import fixing, orphans, parameters, unreachable, wording
from ratchet_gate.detectors.unused.liveness import TAG, is_only_tested, is_used
from ratchet_gate.python.facts import exposure, purity
from ratchet_gate.python.facts.exposure import whole_modules
from ratchet_gate.python.facts.exposure.justifications import justification_for
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject, subject_on, subjects_in
from ratchet_gate.python.model import Module, Statement, definitions, memoized
from ratchet_gate.python.model.effects import is_inert


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for subject in subjects_in(unit):
        for hit in _judge(subject, facts):
            yield hit._replace(justification=hit.justification or justification_for(subject, facts))
    for hit in unreachable.find(unit) if unit.kind == "def" else ():
        if not _is_in_unused_definition(unit.body[0], facts):
            yield hit


def _judge(subject: Subject, facts: Facts) -> Iterator[Hit]:
    if exposure.has_protocol_name(subject):
        return
    if not is_used(subject, facts):
        if not _is_in_unused_definition(subject.line, facts):
            yield from (wording.with_choice(hit, subject, facts) for hit in _report(subject, facts))
    elif is_only_tested(subject, facts):
        owner = subject_on(subject.owner) if subject.owner else None
        if not owner or not is_only_tested(owner, facts):
            yield wording.on_tested(subject, facts)
    elif subject.line.kind == "def":
        yield from parameters.find(subject, facts)


def _stays(subject: Subject, facts: Facts) -> bool:
    return is_used(subject, facts) or bool(justification_for(subject, facts))


def _is_in_unused_definition(line: Statement, facts: Facts) -> bool:
    """Then it goes with that, which has its own finding."""
    outer = line.enclosing
    while outer:
        holder = subject_on(outer)
        if holder and not _stays(holder, facts):
            return True
        outer = outer.enclosing
    return False


def _report(subject: Subject, facts: Facts) -> Iterator[Hit]:
    """A module of which nothing is used gets one finding, which its first definition makes."""
    everything = _definitions_if_all_unused(subject.line.module, facts)
    if not everything:
        hit = wording.on_definition(subject, facts)
        yield planned(hit, lambda: fixing.delete_after_users(subject, facts))
    elif subject is everything[0]:
        hit = wording.on_module(everything, facts)
        yield planned(hit, lambda: fixing.delete_module(everything, facts))


@memoized
def _definitions_if_all_unused(module: Module, facts: Facts) -> list[Subject]:
    """All that a module defines, if it does nothing else and nothing imports it."""
    if paths.name(module.path).startswith("__") or module.text.startswith("#!"):
        return []
    everything = []
    for line in module.units:
        subject = None if line.parent else subject_on(line)
        if subject:
            everything.append(subject)
        elif not line.enclosing and not _is_preamble(line):
            return []
    if whole_modules.is_imported(module, facts) or any(_stays(each, facts) for each in everything):
        return []
    return everything


def _is_preamble(line: Statement) -> bool:
    value = definitions.value_of(line)
    if value:
        return (line.assigned_name == "__all__" or line.names_any("getLogger")) and is_inert(value)
    return line.is_docstring or line.kind == "import" or purity.is_for_types(line)


DETECTOR = CodeDetector(
    tag=TAG,
    rule=find,
    affected=orphans.affected,
    needs_finished_work=True,
)
