"""Filling a dictionary or a list by hand."""

import re

import libcst as cst

from ratchet_gate.detectors.idioms.matching import (
    Suggestion,
    count_uses,
    fresh_start,
    is_empty,
    iterable_of,
    lines_using,
    plain_loop,
    quoted,
    same,
)
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.syntax import statements_of
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement

_OF_HASHABLES = r"\b{}\s*:\s*(\w+\.)?([lL]ist|Sequence|Iterable)\[(str|int|bytes|Path)\]"
_ADDERS = ("append", "extend", "add", "update")


def counter(line: Statement, _: Resolver) -> Suggestion | None:
    """A loop that does nothing but work out a key and add 1 for it."""
    if not (loop := plain_loop(line)):
        return None
    body = statements_of(loop.body)
    while body and _only_prepares(body[0]):
        body = body[1:]
    match body:
        case [cst.If(orelse=None, body=block)]:  # a filter
            body = statements_of(block)
    tally, uses = _tally(body)
    if not tally or not isinstance(tally.value, cst.Name):
        return None
    name = tally.value.value
    if count_uses(name, loop) != uses or not fresh_start(name, "dict", line):
        return None
    counting = next(other for other in lines_using(name, line) if line.holds(other))
    is_whole_body = body == statements_of(loop.body)
    if is_whole_body and same(_key(tally), loop.target):
        keys = iterable_of(loop)
    else:
        key = quoted(_key(tally) or tally) if is_whole_body else "..."
        keys = f"{key} for {quoted(loop.target)} in {iterable_of(loop)}"
    advice = f"Write `{name} = Counter({keys})`. Wrap it in `dict()` if a missing key must raise."
    return Suggestion("counts by hand", "collections.Counter", advice, counting.line)


def _only_prepares(statement: cst.CSTNode) -> bool:
    match statement:
        case (
            cst.Assign(targets=[cst.AssignTarget(target=cst.Name())])
            | cst.AnnAssign(target=cst.Name())
        ):
            return True
        case cst.If(orelse=None):
            return [type(inner) for inner in statements_of(statement.body)] == [cst.Continue]
    return False


def _tally(body: list[cst.CSTNode]) -> tuple[cst.Subscript | None, int]:
    """The entry that these statements raise by 1 from 0, and how often they name its dictionary."""
    entry: cst.Subscript | None
    match body:
        case [
            cst.Assign(
                [cst.AssignTarget(cst.Subscript() as entry)],
                cst.BinaryOperation(old, cst.Add(), cst.Integer("1")),
            )
        ]:
            match old:
                case cst.Call(
                    cst.Attribute(table, cst.Name("get")), [cst.Arg(key), cst.Arg(cst.Integer("0"))]
                ):
                    return entry if same(table, entry.value) and same(key, _key(entry)) else None, 2
        case [cst.If(orelse=None) as guard, step]:
            entry, start = _entry_made_if_missing(guard.test, "NotIn", guard.body)
            return entry if _is_one_more(step, entry) and same(start, cst.Integer("0")) else None, 3
        case [cst.If(test=test, body=first, orelse=cst.Else(body=second))]:
            for operator, missing, present in [("NotIn", first, second), ("In", second, first)]:
                entry, start = _entry_made_if_missing(test, operator, missing)
                steps = statements_of(present)
                if (
                    same(start, cst.Integer("1"))
                    and len(steps) == 1
                    and _is_one_more(steps[0], entry)
                ):
                    return entry, 3
    return None, 0


def _is_one_more(statement: cst.CSTNode, entry: cst.Subscript | None) -> bool:
    match statement:
        case cst.AugAssign(target, cst.AddAssign(), cst.Integer("1")):
            return same(target, entry)
    return False


def _key(entry: cst.Subscript) -> cst.CSTNode | None:
    match entry.slice:
        case [cst.SubscriptElement(cst.Index(key))]:
            return key
    return None


def _entry_made_if_missing(
    test: cst.CSTNode, operator: str, block: cst.BaseSuite
) -> tuple[cst.Subscript, cst.BaseExpression] | tuple[None, None]:
    """Of `key [not] in table` and the block `table[key] = value`: the entry and the value."""
    match test, statements_of(block):
        case cst.Comparison(key, [comparison]), [
            cst.Assign([cst.AssignTarget(cst.Subscript() as entry)], value)
        ]:
            is_that_entry = same(comparison.comparator, entry.value) and same(key, _key(entry))
            if is_that_entry and type(comparison.operator).__name__ == operator:
                return entry, value
    return None, None


def setdefault(line: Statement, _: Resolver) -> Suggestion | None:
    """An empty container for a missing key, which the next line adds to."""
    if not line.code.startswith("if") or line.has_else or not (following := line.following):
        return None
    guard = syntax.parse_block(line)
    entry, value = (
        _entry_made_if_missing(guard.test, "NotIn", guard.body)
        if isinstance(guard, cst.If)
        else (None, None)
    )
    if not entry or not value or not any(is_empty(value, kind) for kind in ("list", "dict", "set")):
        return None
    # A mapping's own methods cannot lean on its setdefault, and a call as the key would run less often.
    if syntax.dotted(entry.value) == ("self",) or not _adds_to(syntax.parse_line(following), entry):
        return None
    call = f"{quoted(entry.value)}.setdefault({quoted(_key(entry) or entry)}, {quoted(value)})"
    return Suggestion(
        "makes an empty entry for a missing key",
        "dict.setdefault",
        f"Delete the `if`, and add to `{call}`.",
    )


def _adds_to(line: cst.CSTNode, entry: cst.Subscript) -> bool:
    match line:
        case cst.SimpleStatementLine(
            [cst.Expr(cst.Call(cst.Attribute(container, cst.Name(method))))]
        ):
            return method in _ADDERS and same(container, entry)
        case cst.SimpleStatementLine([cst.Assign([cst.AssignTarget(cst.Subscript(container))])]):
            return same(container, entry)
    return False


def unique(line: Statement, _: Resolver) -> Suggestion | None:
    """A loop that copies each item it has not seen into an empty list."""
    if not (loop := plain_loop(line)):
        return None
    match statements_of(loop.body):
        case [
            cst.If(
                cst.Comparison(item, [cst.ComparisonTarget(cst.NotIn(), cst.Name(seen))]),
                block,
                None,
            )
        ]:
            steps = statements_of(block)
        case [
            cst.If(
                cst.Comparison(item, [cst.ComparisonTarget(cst.In(), cst.Name(seen))]), _, None
            ) as skip,
            *steps,
        ]:
            if not _only_prepares(skip):
                return None
        case _:
            return None
    receivers = dict(filter(None, (_receiver(step, loop.target) for step in steps)))
    result = receivers.get("append")
    if not (result and same(item, loop.target) and len(receivers) == len(steps)):
        return None
    start = fresh_start(result, "list", line)
    if len(steps) == 1:  # without a set, only a type shows that the items can be hashed
        names = [result, *syntax.dotted(loop.iter)[-1:]]
        is_typed = any(
            re.search(_OF_HASHABLES.format(n), other.code)
            for n in names
            for other in lines_using(n, line)
        )
        is_equivalent = bool(start and seen == result and is_typed)
    else:
        is_used_later = any(other.start >= line.end for other in lines_using(seen, line))
        is_equivalent = (
            bool(start and receivers.get("add") == seen and fresh_start(seen, "set", line))
            and not is_used_later
        )
    advice = f"Write `{result} = list(dict.fromkeys({iterable_of(loop)}))`."
    return (
        Suggestion("drops repeated items by hand", "dict.fromkeys", advice)
        if is_equivalent
        else None
    )


def _receiver(step: cst.CSTNode, item: cst.CSTNode) -> tuple[str, str] | None:
    """The method and variable of `variable.method(item)`."""
    match step:
        case cst.Expr(
            cst.Call(
                cst.Attribute(cst.Name(variable), cst.Name("add" | "append" as method)), [argument]
            )
        ):
            return (method, variable) if same(argument.value, item) else None
    return None
