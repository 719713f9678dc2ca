"""What a helper would take and return, if some steps of a function were moved into it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import libcst as cst

from ratchet_gate.detectors.copy.runs import Stretch
from ratchet_gate.python.cst.mentions import How, Reference, is_variable, references_on
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement


class Signature(NamedTuple):
    inputs: Sequence[str]
    results: Sequence[str]


def signature_of(stretch: Stretch, facts: Facts) -> Signature:
    first = stretch.steps[0].line
    last = stretch.steps[-1].line
    inputs: dict[str, None] = {}
    assigning_lines: dict[str, list[Statement]] = defaultdict(list)
    for line in [first, *first.module.statements_between(first.start, last.line_end)]:
        for name, references in _variables_on(line, stretch.unit):
            is_set_here = any(_always_runs_before(each, line) for each in assigning_lines[name])
            if any(map(_reads, references)) and not is_set_here:
                inputs[name] = None
            if any(each.how is How.ASSIGNED for each in references):
                assigning_lines[name].append(line)

    results = []
    for name, lines in assigning_lines.items():
        if lines and _is_read_after(last, name, stretch.unit, facts):
            results.append(name)
            is_always_set = any(line.parent is first.parent and not line.body for line in lines)
            if not is_always_set:  # then its old value may have to come back
                inputs[name] = None
    # A variable that each branch sets for itself has no value yet that could be passed in.
    passed = []
    for name in inputs:
        if not assigning_lines[name] or _is_named_before(first, name, stretch.unit, facts):
            passed.append(name)
    return Signature(passed, results)


def _variables_on(line: Statement, unit: Statement) -> Iterator[tuple[str, list[Reference]]]:
    for name, references in sorted(references_on(line).items()):
        plain = [each for each in references if each.names == (name,)]
        is_placeholder = name == "_"  # the parser's, or the code's own
        if not plain or is_placeholder or any(map(_is_bound_in_expression, plain)):
            continue
        if is_variable(name, unit):
            yield name, plain


def _is_bound_in_expression(reference: Reference) -> bool:
    """As the variable of a comprehension or a lambda is."""
    if reference.how is How.ASSIGNED:
        return any(isinstance(node, cst.CompFor) for node in reference.around())
    return reference.how is How.DEFINED


def _reads(reference: Reference) -> bool:
    if reference.how is How.ASSIGNED:
        return isinstance(reference.parent, cst.AugAssign)
    return reference.how in (How.READ, How.CALLED)


def _always_runs_before(earlier: Statement, line: Statement) -> bool:
    return earlier.start < line.start and bool(earlier.parent and earlier.parent.holds(line))


def _is_named_before(line: Statement, name: str, unit: Statement, facts: Facts) -> bool:
    for reference in facts.references.within(unit, name):
        if reference.names == (name,):
            return reference.line.start < line.start
    return False


def _is_read_after(line: Statement, name: str, unit: Statement, facts: Facts) -> bool:
    """Whether later code can see the value that a variable has on this line."""
    assigning_lines: list[Statement] = []
    lines = unit.mentioning(name)
    first = bisect_right(lines, line.start, key=lambda each: each.start)
    for reference in facts.references.on_lines(lines[first:], name):
        later = reference.line
        if reference.names != (name,):
            continue
        if any(each.parent is unit and each is not later for each in assigning_lines[-1:]):
            return False  # it is set anew for all that follows
        is_set_anew = any(_always_runs_before(each, later) for each in assigning_lines)
        if _reads(reference) and not is_set_anew:
            return True
        if reference.how is How.ASSIGNED:
            assigning_lines.append(later)
    return False
