"""An index that serves only to read neighbours, or to cut batches."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from ratchet_gate.detectors.stdlib import matching, sequences
from ratchet_gate.detectors.stdlib.matching import Suggestion, operand
from ratchet_gate.detectors.stdlib.spelling import spell
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.model.shape import same


@dataclass(frozen=True)
class _RangeLoop:
    """`for index in range(*arguments)`, as a statement or in a comprehension."""

    index: str
    arguments: list[ast.expr]
    parts: list[ast.AST]  # all its nodes


def pairwise(line: Statement, facts: Facts) -> Suggestion | None:
    """A sequence zipped with its own tail, or an index that serves only to read neighbours."""
    items = _zipped_with_its_tail(line) or _read_with_its_neighbour(line)
    if not items:
        return None
    name, remark = spell("itertools", "pairwise", line)
    advice = f"Loop over `{name}({operand(items, line)})`.{remark}"
    return Suggestion(
        "pairs each item with the next by hand", "itertools.pairwise", advice, keeps_its_lines=True
    )


def _zipped_with_its_tail(line: Statement) -> ast.expr | None:
    for node in nodes.walk(line.node):
        match node:
            case ast.Call(ast.Name("zip"), [head, ast.Subscript(items) as tail]):
                is_head = same(head, items) or _is_subscript(head, items, ":-1")
                if is_head and _is_subscript(tail, items, "1:"):
                    return items
    return None


def _read_with_its_neighbour(line: Statement) -> ast.expr | None:
    for loop in _range_loops(line):
        match loop.arguments:
            case [ast.Constant(1), ast.Call(ast.Name("len"), [items])]:
                neighbour = f"{loop.index} - 1"
            case [
                *start,
                ast.BinOp(ast.Call(ast.Name("len"), [items]), ast.Sub(), ast.Constant(1)),
            ] if all(nodes.is_constant(first, 0) for first in start):
                neighbour = f"{loop.index} + 1"
            case _:
                continue
        own_reads = _count_reads(loop, items, loop.index)
        neighbour_reads = _count_reads(loop, items, neighbour)
        reads = own_reads + neighbour_reads
        if own_reads and neighbour_reads and _has_no_other_use(loop, items, reads):
            return items
    return None


def batched(line: Statement, facts: Facts) -> Suggestion | None:
    """An index that serves only to cut a list into equal slices."""
    for loop in _range_loops(line):
        match loop.arguments:
            case [ast.Constant(0), ast.Call(ast.Name("len"), [items]), size]:
                if not isinstance(size, ast.Constant) and not nodes.dotted(size):
                    continue
            case _:
                continue
        slices = _count_reads(loop, items, f"{loop.index}:{loop.index} + {line.source_of(size)}")
        if not slices or not _has_no_other_use(loop, items, slices, indexes_in_each=2):
            continue
        if sequences.holds_items(items, line) and not sequences.needs_its_type(line):
            name, remark = spell("itertools", "batched", line)
            call = f"{name}({operand(items, line)}, {operand(size, line)})"
            advice = f"Loop over `{call}`, which yields tuples.{remark}"
            return Suggestion(
                "cuts batches by hand", "itertools.batched", advice, keeps_its_lines=True
            )
    return None


def _range_loops(line: Statement) -> Iterator[_RangeLoop]:
    """The loop that a line starts, or else the comprehensions on it."""
    statement = matching.plain_loop(line)
    if statement:
        if not _outlives(nodes.last_name(statement.target), line):
            yield from _as_range_loop(statement, line.walk())
        return
    for node in nodes.walk(line.node):
        if isinstance(node, nodes.COMPREHENSIONS):
            yield from _as_range_loop(node.generators[0], list(nodes.walk(node)))


def _as_range_loop(
    header: ast.For | ast.comprehension, parts: list[ast.AST]
) -> Iterator[_RangeLoop]:
    match header.target, header.iter:
        case ast.Name(index), ast.Call(ast.Name("range"), arguments):
            yield _RangeLoop(index, arguments, parts)


def _outlives(variable: str, loop: Statement) -> bool:
    """Whether its next use after the loop is anything but another loop's."""
    later = matching.first_use_after(loop, variable) if variable else None
    return later is not None and not (later.is_set and later.line.kind == "for")


def _is_subscript(node: ast.AST, items: ast.expr, subscript: str) -> bool:
    """Whether the node is `items[subscript]`."""
    name = ".".join(nodes.dotted(items))
    if not name or not isinstance(node, ast.Subscript) or not same(node.value, items):
        return False
    return same(node, ast.parse(f"{name}[{subscript}]", mode="eval").body)


def _count_reads(loop: _RangeLoop, items: ast.expr, subscript: str) -> int:
    """How often `items[subscript]` is read. None count if the loop assigns to an element."""
    reads = [node for node in loop.parts if _is_subscript(node, items, subscript)]
    is_only_read = all(isinstance(getattr(node, "ctx", None), ast.Load) for node in reads)
    return len(reads) if is_only_read else 0


def _has_no_other_use(
    loop: _RangeLoop, items: ast.expr, reads: int, indexes_in_each: int = 1
) -> bool:
    """Whether the loop names the index and the items only in these reads and in its header."""
    indexes = sum(nodes.dotted(node) == (loop.index,) for node in loop.parts)
    mentions = sum(same(node, items) for node in loop.parts)
    return indexes == reads * indexes_in_each + 1 and mentions == reads + 1
