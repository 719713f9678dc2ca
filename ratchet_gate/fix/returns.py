"""Leave no `out = ...` just above `return out`, where a fix has brought the two together."""

import re
from collections import Counter
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.planning.steps import on_node
from ratchet_gate.plan import Step
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_LOOKS_LATER = re.compile(r"\b(global|nonlocal|lambda|for)\b")


def needless_variables(old: Module, new: Module, facts: Facts) -> Iterator[Step]:
    there_before = Counter(map(_key, _assignments_before_return(old)))
    for line in _assignments_before_return(new):
        there_before[_key(line)] -= 1
        if there_before[_key(line)] < 0 and _can_merge(line, facts):
            assert line.following
            value = line.line_text.lstrip()[line.code.index("=") + 1 : len(line.code)]
            [assignment] = cst.ensure_type(fragments.parse_line(line), cst.SimpleStatementLine).body
            yield on_node("replace", line, assignment, f"return {value.lstrip(' ')}")
            yield Step("delete", line.following.position)


def _assignments_before_return(module: Module) -> Iterator[Statement]:
    for line in module.mentioning("return"):
        if line.parent and line.number:
            above = line.parent.body[line.number - 1]
            if line.code.split() == ["return", above.assigned_name]:
                yield above


def _key(line: Statement) -> tuple[str, str]:
    return line.unit.symbol, line.assigned_name


def _can_merge(line: Statement, facts: Facts) -> bool:
    """Nothing else may see the variable, such as a closure or a `finally` block."""
    result = line.following
    assignment = fragments.assignment_of(line)
    if not result or not assignment or syntax.holds(assignment.value, cst.Yield):
        return False
    if line.shares_line or result.shares_line or line.code.partition("=")[0].count("("):
        return False
    if line.module.comments_between(line.line_end, result.line_end):
        return False
    function = line.unit
    uses = [each.line for each in facts.references.within(function, line.assigned_name)]
    if uses.count(line) > 1 and _LOOKS_LATER.search(line.code):
        return False
    has_cleanup = any(function.mentioning(word) for word in ("finally", "with"))
    for other in set(uses) - {line, result}:
        if other.unit is not function or _LOOKS_LATER.search(other.code):
            return False
        if has_cleanup and other.start > result.start:
            return False
    return not function.mentioning("locals")
