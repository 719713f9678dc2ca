"""What a helper would take and return, if some steps of a function were moved into it."""

import ast
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ratchet_gate.detectors.copy.runs import Stretch
from ratchet_gate.python.model import Statement, Use
from ratchet_gate.python.model.shape import variables_of


class Signature(NamedTuple):
    inputs: Sequence[str]
    results: Sequence[str]

    @property
    def parameters(self) -> list[str]:
        """Those that a method would need."""
        return [name for name in self.inputs if name not in ("self", "cls")]

    @property
    def variables(self) -> int:
        return len(self.parameters) + len(self.results)


def signature_of(stretch: Stretch) -> Signature:
    first = stretch.steps[0].line
    last = stretch.steps[-1].line
    inputs: dict[str, None] = {}
    assigning_lines: dict[str, list[Statement]] = defaultdict(list)
    for line in stretch.lines:
        for name, uses in _variables_on(line, stretch.unit):
            is_set_here = any(_always_runs_before(each, line) for each in assigning_lines[name])
            if any(map(_reads, uses)) and not is_set_here:
                inputs[name] = None
            if any(use.is_set for use in uses):
                assigning_lines[name].append(line)

    results = []
    for name, lines in assigning_lines.items():
        if lines and _is_read_after(last, name):
            results.append(name)
            is_always_set = any(line.parent is first.parent and not line.body for line in lines)
            if not is_always_set:  # then its old value may have to come back
                inputs[name] = None
    # A variable that each branch sets for itself has no value yet that could be passed in.
    passed = []
    for name in inputs:
        if not assigning_lines[name] or first.scope.uses(name)[0].line.number < first.number:
            passed.append(name)
    return Signature(passed, results)


def _variables_on(line: Statement, unit: Statement) -> Iterator[tuple[str, list[Use]]]:
    for name, uses in sorted(line.own_uses.items()):
        own = [use for use in uses if use.is_bare and use.scope.home_of(name).kind == "function"]
        if own and name != "_" and name in variables_of(unit):
            yield name, own


def _reads(use: Use) -> bool:
    return use.is_read or (use.is_set and isinstance(use.line.node, ast.AugAssign))


def _always_runs_before(earlier: Statement, line: Statement) -> bool:
    return earlier.number < line.number and bool(earlier.parent and earlier.parent.holds(line))


def _is_read_after(line: Statement, name: str) -> bool:
    """Whether later code can see the value that a variable has on this line."""
    assigning_lines: list[Statement] = []
    uses = line.scope.uses(name)
    for use in uses[bisect_right(uses, line.number, key=lambda each: each.line.number) :]:
        later = use.line
        if any(each.parent is line.unit and each is not later for each in assigning_lines[-1:]):
            return False  # it is set anew for all that follows
        is_set_anew = any(_always_runs_before(each, later) for each in assigning_lines)
        if _reads(use) and not is_set_anew:
            return True
        if use.is_set:
            assigning_lines.append(later)
    return False
