"""A choice between two ways to one value, and a conversion to the class that a value has."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from ratchet_gate.detectors.defensive.branches import can_go
from ratchet_gate.detectors.defensive.settled import choices_on
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.flow import kinds
from ratchet_gate.python.model import Module, Statement, memoized, nodes
from ratchet_gate.python.model.shape import same

_CONVERSIONS = ("str", "int", "float", "bool", "Path")  # `list` and its like make a copy
_CONTAINERS = ("list", "set", "dict", "tuple", "str")


def find(line: Statement, facts: Facts) -> Iterator[Hit]:
    for node in choices_on(line):
        if isinstance(node, ast.IfExp) and (reason := _why_arms_are_equal(node, line, facts)):
            advice = f"Write `{line.source_of(node.body)}`."
            yield hit_on(node, line, f"Both branches give the same{reason}", advice)
    for call in _conversions_by_line(line.module).get(line, ()):
        kind = nodes.called_name(call)
        [value] = call.args
        if kinds.kind_of(value, line, facts) == kind == kinds.kind_of(call, line, facts):
            source = line.source_of(value)
            message = f"`{source}` is already of the class `{kind}`."
            yield hit_on(call, line, message, f"Write `{source}`.")


def _why_arms_are_equal(node: ast.IfExp, line: Statement, facts: Facts) -> str:
    if same(node.body, node.orelse):
        return "." if can_go(node.test) else ""
    match node:
        case ast.IfExp(
            ast.Compare(ast.Call(ast.Name("len"), [measured]), [ast.Gt() | ast.GtE()], [limit]),
            ast.Subscript(cut, ast.Slice(None, end, None)),
            whole,
        ) if same(measured, cut) and same(cut, whole) and same(limit, end):
            return ": a slice of a shorter value is all of it."
        case ast.IfExp(ast.Name(name) as items) if _gives_for_none_of(items, node):
            if kinds.kind_of(items, line, facts) in _CONTAINERS:
                return f" when `{name}` is empty."
    return ""


def _gives_for_none_of(items: ast.Name, node: ast.IfExp) -> bool:
    """Whether the second arm is what the first gives for no items."""
    match node.body, node.orelse:
        case ast.Call(ast.Attribute(ast.Constant(), "join"), [source]), ast.Constant(""):
            pass
        case ast.Call(ast.Name("len" | "sum"), [source]), ast.Constant(0):
            pass
        case ast.Call(ast.Name("list" | "sorted"), [source]), ast.List([]):
            pass
        case ast.ListComp() as source, ast.List([]):
            pass
        case _:
            return False
    if isinstance(source, ast.ListComp | ast.GeneratorExp):
        source = source.generators[0].iter
    return same(source, items)


@memoized
def _conversions_by_line(module: Module) -> dict[Statement, list[ast.Call]]:
    found = defaultdict(list)
    for name in _CONVERSIONS:
        lines = [line for line in module.near(name) if line.unit.kind == "def" and not line.name]
        for use in (use for line in lines for use in line.own_uses.get(name, ())):
            match use.call:
                case ast.Call(_, [value], []) if not isinstance(value, ast.Constant):
                    found[use.line].append(use.parent)
    return found


def hit_on(node: ast.expr, line: Statement, message: str, advice: str) -> Hit:
    shape = cst.digests.of_expression(node, line)
    return Hit("heuristic", message, advice, shape, at=line, span=line.span_around(node), saves=0)
