"""Leave no `out = ...` just above `return out`, where a fix has brought the two together."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ratchet_gate.plan import Step
from ratchet_gate.planning.steps import on_node
from ratchet_gate.python.facts.exposure import computed
from ratchet_gate.python.model import Module, Role, Statement, definitions, nodes
from ratchet_gate.python.text.lexer import mask


def needless_variables(old: Module, new: Module) -> Iterator[Step]:
    there_before = Counter(map(_key, _assignments_before_return(old)))
    for line in _assignments_before_return(new):
        there_before[_key(line)] -= 1
        if there_before[_key(line)] < 0 and line.following and _can_merge(line, line.following):
            start, end = new.span_of(line.node)
            code, _ = mask(new.text[start:end])
            value = new.text[start + code.index("=") + 1 : end]
            yield on_node("replace", line, line.node, f"return {value.lstrip(' ')}")
            yield Step("delete", line.following.position)


def _assignments_before_return(module: Module) -> Iterator[Statement]:
    for above, line in pairwise(module.statements):
        is_result = line.kind == "return" and above.parent is line.parent
        if is_result and nodes.dotted(line.node.value) == (above.assigned_name,):
            yield above


def _key(line: Statement) -> tuple[str, str]:
    return line.unit.symbol, line.assigned_name


def _can_merge(line: Statement, result: Statement) -> bool:
    """Nothing else may see the variable, such as a closure or a `finally` block."""
    value = definitions.value_of(line)
    annotation = getattr(line.node, "annotation", None)
    if not value or nodes.holds(value, ast.Yield, ast.YieldFrom):
        return False
    if line.shares_row or result.shares_row or (annotation and nodes.holds(annotation, ast.Call)):
        return False
    if line.module.comments_on(range(line.end, result.end + 1)):
        return False
    has_cleanup = any(each.kind in ("finally", "with") for each in line.unit.lines())
    for use in line.scope.uses(line.assigned_name):
        if use.scope is not line.scope or use.role is Role.DECLARED:
            return False
        if has_cleanup and use.line.number > result.number:
            return False
    return not computed.reads_locals(line.unit)
