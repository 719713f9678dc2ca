"""An index that serves only to read neighbours, or to cut batches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import libcst as cst

from ratchet_gate.detectors.planning.scope import spell
from ratchet_gate.detectors.stdlib import matching, sequences
from ratchet_gate.detectors.stdlib.matching import Idiom, Suggestion, operand
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.cst.shape import same
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text import search
from ratchet_gate.python.text.statement import Statement

# Squeezed forms of `zip(a, a[1:])`, `range(len(a) - 1)` and `range(1, len(a))`.
_PAIRS = re.compile(r"zip.*\[\w+::?\]|range\w*len.*-1|range1len")
_STEPS_OVER_LENGTH = re.compile("range0len")  # range(0, len(a), size)


@dataclass(frozen=True)
class _RangeLoop:
    """`for index in range(*arguments)`, as a statement or in a comprehension."""

    index: str
    arguments: list[cst.BaseExpression]
    tree: cst.CSTNode


def _may_pair(line: Statement) -> bool:
    return search.line_has_match(line, _PAIRS)


def _pairwise(line: Statement, facts: Facts) -> Suggestion | None:
    """A sequence zipped with its own tail, or an index that serves only to read neighbours."""
    items = _zipped_with_its_tail(line) or _read_with_its_neighbour(line, facts)
    if not items:
        return None
    name, remark = spell("itertools", "pairwise", line, facts)
    advice = f"Loop over `{name}({operand(items)})`.{remark}"
    return Suggestion(
        "pairs each item with the next by hand", "itertools.pairwise", advice, keeps_its_lines=True
    )


def _zipped_with_its_tail(line: Statement) -> cst.CSTNode | None:
    for node in syntax.walk(fragments.parse_line(line)):
        match node:
            case cst.Call(
                cst.Name("zip"), [cst.Arg(head), cst.Arg(cst.Subscript(items) as tail), *options]
            ):
                is_head = same(head, items) or _is_subscript(head, items, ":-1")
                has_only_options = all(option.keyword for option in options)
                if is_head and has_only_options and _is_subscript(tail, items, "1:"):
                    return items
    return None


def _read_with_its_neighbour(line: Statement, facts: Facts) -> cst.CSTNode | None:
    for loop in _range_loops(line, facts):
        match loop.arguments:
            case [cst.Integer("1"), cst.Call(cst.Name("len"), [cst.Arg(items)])]:
                neighbour = f"{loop.index} - 1"
            case [
                *start,
                cst.BinaryOperation(
                    cst.Call(cst.Name("len"), [cst.Arg(items)]), cst.Subtract(), cst.Integer("1")
                ),
            ] if all(same(first, cst.Integer("0")) for first in start):
                neighbour = f"{loop.index} + 1"
            case _:
                continue
        own_reads = _count_reads(loop, items, loop.index)
        neighbour_reads = _count_reads(loop, items, neighbour)
        reads = own_reads + neighbour_reads
        if own_reads and neighbour_reads and _has_no_other_use(loop, items, reads):
            return items
    return None


def _may_cut_batches(line: Statement) -> bool:
    return search.line_has_match(line, _STEPS_OVER_LENGTH)


def _batched(line: Statement, facts: Facts) -> Suggestion | None:
    """An index that serves only to cut a list into equal slices."""
    for loop in _range_loops(line, facts):
        match loop.arguments:
            case [cst.Integer("0"), cst.Call(cst.Name("len"), [cst.Arg(items)]), size]:
                if not isinstance(size, cst.Integer) and not syntax.dotted(size):
                    continue
            case _:
                continue
        slices = _count_reads(loop, items, f"{loop.index}:{loop.index} + {syntax.one_line(size)}")
        if not slices or not _has_no_other_use(loop, items, slices, indexes_in_each=2):
            continue
        if sequences.holds_items(items, line, facts) and not sequences.needs_its_type(line):
            name, remark = spell("itertools", "batched", line, facts)
            call = f"{name}({operand(items)}, {operand(size)})"
            advice = f"Loop over `{call}`, which yields tuples.{remark}"
            return Suggestion(
                "cuts batches by hand", "itertools.batched", advice, keeps_its_lines=True
            )
    return None


def _range_loops(line: Statement, facts: Facts) -> Iterator[_RangeLoop]:
    """The loop that a line starts, or else the comprehensions on it."""
    statement = matching.plain_loop(line)
    if statement:
        if not _outlives(syntax.last_name(statement.target), line, facts):
            yield from _as_range_loop(statement, statement)
        return
    for node in syntax.walk(fragments.parse_line(line)):
        if isinstance(node, cst.BaseComp):
            yield from _as_range_loop(node.for_in, node)


def _as_range_loop(header: cst.For | cst.CompFor, tree: cst.CSTNode) -> Iterator[_RangeLoop]:
    match header.target, header.iter:
        case cst.Name(index), cst.Call(cst.Name("range"), arguments):
            yield _RangeLoop(index, [argument.value for argument in arguments], tree)


def _outlives(variable: str, loop: Statement, facts: Facts) -> bool:
    """Whether its next use after the loop is anything but another loop's."""
    later = matching.first_use_after(loop, variable, facts) if variable else None
    if not later:
        return False
    for reference in facts.references.within(later.line, variable):
        is_bound_anew = reference.line is later.line and reference.how is How.ASSIGNED
        if is_bound_anew and any(isinstance(n, cst.For | cst.CompFor) for n in reference.around()):
            return False
    return True


def _is_subscript(node: cst.CSTNode, items: cst.CSTNode, subscript: str) -> bool:
    """Whether the node is `items[subscript]`."""
    names = syntax.dotted(items)
    if not names or not isinstance(node, cst.Subscript):
        return False
    return same(node, cst.parse_expression(f"{'.'.join(names)}[{subscript}]"))


def _count_reads(loop: _RangeLoop, items: cst.CSTNode, subscript: str) -> int:
    """How often `items[subscript]` is read. None count if the loop assigns to an element."""
    reads = 0
    for node in syntax.walk(loop.tree):
        if isinstance(node, cst.AssignTarget | cst.AugAssign | cst.Del):
            if _count_mentions(items, node.target):
                return 0
        elif _is_subscript(node, items, subscript):
            reads += 1
    return reads


def _count_mentions(items: cst.CSTNode, tree: cst.CSTNode) -> int:
    return sum(same(node, items) for node in syntax.walk(tree))


def _has_no_other_use(
    loop: _RangeLoop, items: cst.CSTNode, reads: int, indexes_in_each: int = 1
) -> bool:
    """Whether the loop names the index and the items only in these reads and in its header."""
    if matching.count_uses(loop.index, loop.tree) != reads * indexes_in_each + 1:
        return False
    return _count_mentions(items, loop.tree) == reads + 1


PAIRWISE = Idiom(_pairwise, since=(3, 10), words=["zip", "range"], may_match=_may_pair)
BATCHED = Idiom(_batched, since=(3, 12), words=["range"], may_match=_may_cut_batches)
