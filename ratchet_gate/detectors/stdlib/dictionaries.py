"""Filling a dictionary by hand."""

import ast

from ratchet_gate.detectors.stdlib import fixing, matching
from ratchet_gate.detectors.stdlib.matching import Suggestion, operand
from ratchet_gate.detectors.stdlib.spelling import spell
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.model.shape import same

_ADDERS = ("append", "extend", "add", "update")


def counter(line: Statement, facts: Facts) -> Suggestion | None:
    """A loop that does nothing but work out a key and add 1 for it."""
    loop = matching.plain_loop(line)
    if not loop:
        return None
    preparations, steps = _split_preparations(nodes.effective(loop.body))
    entry = _entry_raised_by_one(steps)
    if not entry or not isinstance(entry.value, ast.Name) or isinstance(entry.slice, ast.Slice):
        return None
    name = entry.value.id
    # `get` names the dictionary twice, and the forms with `if` three times.
    own_uses = 3 if isinstance(steps[0], ast.If) else 2
    uses = [use for use in line.uses(name) if use.is_bare]
    if len(uses) != own_uses or not matching.starts_empty(name, "dict", line):
        return None

    counter = spell("collections", "Counter", line)
    keys = _keys(line, preparations, entry.slice)
    advice = (
        f"Write `{name} = {counter.name}({keys})`.{counter.remark} "
        "Wrap it in `dict()` if a missing key must raise."
    )
    return Suggestion("counts by hand", "collections.Counter", advice, uses[0].line.line)


def _split_preparations(steps: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The variables and filters that come first in a loop's body, and the rest."""
    match steps:
        case [ast.Assign([ast.Name()]) | ast.AnnAssign(ast.Name()) as first, *rest]:
            pass
        case [first, *rest] if matching.only_skips(first):
            pass
        case [ast.If(_, block, []) as guard]:
            return [guard], nodes.effective(block)
        case _:
            return [], steps
    preparations, counting = _split_preparations(rest)
    return [first, *preparations], counting


def _keys(line: Statement, preparations: list[ast.stmt], key: ast.expr) -> str:
    """A generator of the keys that the loop counts."""
    loop = line.node
    match preparations:
        case [*rest, ast.Assign([name], value)] if same(name, key):
            preparations = rest
            key = value
    if not preparations and same(key, loop.target):
        return operand(loop.iter, line)
    clauses = [f"for {line.source_of(loop.target)} in {operand(loop.iter, line)}"]
    clauses += [_as_clause(each, line) for each in preparations]
    return f"{operand(key, line)} {' '.join(clauses)}"


def _as_clause(preparation: ast.stmt, line: Statement) -> str:
    match preparation:
        case ast.If(ast.UnaryOp(ast.Not(), kept)) if matching.only_skips(preparation):
            return f"if {operand(kept, line)}"
        case ast.If(skipped) if matching.only_skips(preparation):
            return f"if not ({line.source_of(skipped)})"
        case ast.If(kept):
            return f"if {operand(kept, line)}"
    name, value = nodes.assignment_in(preparation) or (preparation, preparation)
    return f"for {operand(name, line)} in [{operand(value, line)}]"


def _entry_raised_by_one(steps: list[ast.stmt]) -> ast.Subscript | None:
    """The `table[key]` that these statements raise by 1, starting from 0."""
    match steps:
        case [ast.Assign([ast.Subscript() as entry], value)]:
            return entry if _is_old_count_plus_one(value, entry) else None
        case [ast.If(ast.Compare(ops=[ast.NotIn()]) as test, missing, []), step]:
            return _started_and_raised(test, missing, 0, [step])
        case [ast.If(ast.Compare(ops=[ast.NotIn()]) as test, missing, present)]:
            return _started_and_raised(test, missing, 1, present)
        case [ast.If(ast.Compare(ops=[ast.In()]) as test, present, missing)]:
            return _started_and_raised(test, missing, 1, present)
    return None


def _is_old_count_plus_one(value: ast.expr, entry: ast.Subscript) -> bool:
    """Whether it is `table.get(key, 0) + 1`."""
    match value:
        case ast.BinOp(ast.Call(ast.Attribute(table, "get"), [key, start]), ast.Add(), step):
            is_counting = nodes.is_constant(start, 0) and nodes.is_constant(step, 1)
            return is_counting and same(table, entry.value) and same(key, entry.slice)
    return False


def _started_and_raised(
    test: ast.Compare, missing: list[ast.stmt], start: int, present: list[ast.stmt]
) -> ast.Subscript | None:
    """The entry that `missing` sets to `start`, and that `present` raises by 1."""
    match _setting_of_tested_entry(test, missing), nodes.effective(present):
        case (entry, value), [ast.AugAssign(target, ast.Add(), step)]:
            counts_up = nodes.is_constant(value, start) and nodes.is_constant(step, 1)
            if counts_up and same(target, entry):
                return entry
    return None


def _setting_of_tested_entry(
    test: ast.Compare, block: list[ast.stmt]
) -> tuple[ast.Subscript, ast.expr] | None:
    """Of `key [not] in table` and the block `table[key] = value`: the entry and the value."""
    match nodes.effective(block):
        case [ast.Assign([ast.Subscript(table, key) as entry], value)]:
            if same(table, test.comparators[0]) and same(key, test.left):
                return entry, value
    return None


def setdefault(line: Statement, facts: Facts) -> Suggestion | None:
    """An empty container for a missing key, which the next line adds to."""
    match line.kind, line.node:
        case "if", ast.If(ast.Compare(ops=[ast.NotIn()]) as test, block, []):
            setting = _setting_of_tested_entry(test, block)
        case _:
            return None
    if not setting or not line.following:
        return None
    entry, value = setting
    if nodes.dotted(entry.value) == ("self",):  # a mapping cannot lean on its own setdefault
        return None
    if not matching.empty_kind(value) or not _adds_to(line.following.node, entry):
        return None
    table, key, empty = (operand(each, line) for each in (entry.value, entry.slice, value))
    call = f"{table}.setdefault({key}, {empty})"
    return Suggestion(
        "makes an empty entry for a missing key",
        "dict.setdefault",
        f"Delete the `if`, and add to `{call}`.",
        make_plan=lambda: fixing.add_to_default(line, entry, call),
    )


def _adds_to(statement: ast.AST, entry: ast.Subscript) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(container, method))):
            return method in _ADDERS and same(container, entry)
        case ast.Assign([ast.Subscript(container)]):
            return same(container, entry)
    return False
