"""Filling a dictionary by hand."""

import re

import libcst as cst

from ratchet_gate.detectors.planning.scope import spell
from ratchet_gate.detectors.stdlib import fixing, matching
from ratchet_gate.detectors.stdlib.matching import Idiom, Suggestion, operand
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.shape import same
from ratchet_gate.python.cst.syntax import statements_of
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.search import squeezed
from ratchet_gate.python.text.statement import Statement

_ADDS_ONE = re.compile(r"0\+1|\]\+=1")  # squeezed from `get(a, 0) + 1` or `[a] += 1`
# The squeezed form of `if key not in table: table[key] = []`.
_MAKES_EMPTY_ENTRY = re.compile(r"notin.*\]=(\[\]|\{\}|list|dict|set)")
_ADDERS = ("append", "extend", "add", "update")


def _may_count(line: Statement) -> bool:
    return line.code.startswith("for") and bool(_ADDS_ONE.search(squeezed(line)))


def _counter(line: Statement, facts: Facts) -> Suggestion | None:
    """A loop that does nothing but work out a key and add 1 for it."""
    loop = matching.plain_loop(line)
    if not loop:
        return None
    preparations, steps = _split_preparations(statements_of(loop.body))
    entry = _entry_raised_by_one(steps)
    if not entry or not isinstance(entry.value, cst.Name):
        return None
    name = entry.value.value
    # `get` names the dictionary twice, and the forms with `if` three times.
    own_uses = 3 if isinstance(steps[0], cst.If) else 2
    if matching.count_uses(name, loop) != own_uses:
        return None
    if not matching.starts_empty(name, "dict", line, facts):
        return None

    counter = spell("collections", "Counter", line, facts)
    keys = _keys(loop, preparations, _key(entry))
    advice = (
        f"Write `{name} = {counter.name}({keys})`.{counter.remark} "
        "Wrap it in `dict()` if a missing key must raise."
    )
    first_use = next(facts.references.within(line, name))
    return Suggestion("counts by hand", "collections.Counter", advice, first_use.line.line)


def _split_preparations(steps: list[cst.CSTNode]) -> tuple[list[cst.CSTNode], list[cst.CSTNode]]:
    """The variables and filters that come first in a loop's body, and the rest."""
    match steps:
        case [
            cst.Assign([cst.AssignTarget(cst.Name())]) | cst.AnnAssign(cst.Name()) as first,
            *rest,
        ]:
            pass
        case [first, *rest] if matching.only_skips(first):
            pass
        case [cst.If(body=block, orelse=None) as guard]:
            return [guard], statements_of(block)
        case _:
            return [], steps
    preparations, counting = _split_preparations(rest)
    return [first, *preparations], counting


def _keys(loop: cst.For, preparations: list[cst.CSTNode], key: cst.CSTNode) -> str:
    """A generator of the keys that the loop counts."""
    match preparations:
        case [*rest, cst.Assign([cst.AssignTarget(name)], value)] if same(name, key):
            preparations = rest
            key = value
    if not preparations and same(key, loop.target):
        return operand(loop.iter)
    clauses = [f"for {syntax.one_line(loop.target)} in {operand(loop.iter)}"]
    clauses += map(_as_clause, preparations)
    return f"{operand(key)} {' '.join(clauses)}"


def _as_clause(preparation: cst.CSTNode) -> str:
    match preparation:
        case cst.If(cst.UnaryOperation(cst.Not(), kept)) if matching.only_skips(preparation):
            return f"if {operand(kept)}"
        case cst.If(skipped) if matching.only_skips(preparation):
            return f"if not ({syntax.bare_line(skipped)})"
        case cst.If(kept):
            return f"if {operand(kept)}"
        case cst.Assign([cst.AssignTarget(name)], value) | cst.AnnAssign(
            name, _, cst.CSTNode() as value
        ):
            return f"for {operand(name)} in [{operand(value)}]"
    raise AssertionError(preparation)


def _entry_raised_by_one(steps: list[cst.CSTNode]) -> cst.Subscript | None:
    """The `table[key]` that these statements raise by 1, starting from 0."""
    match steps:
        case [cst.Assign([cst.AssignTarget(cst.Subscript() as entry)], value)]:
            return entry if _is_old_count_plus_one(value, entry) else None
        case [cst.If(test, missing, None), step] if _operator(test) is cst.NotIn:
            return _started_and_raised(test, missing, "0", [step])
        case [cst.If(test, missing, cst.Else(present))] if _operator(test) is cst.NotIn:
            return _started_and_raised(test, missing, "1", statements_of(present))
        case [cst.If(test, present, cst.Else(missing))] if _operator(test) is cst.In:
            return _started_and_raised(test, missing, "1", statements_of(present))
    return None


def _is_old_count_plus_one(value: cst.CSTNode, entry: cst.Subscript) -> bool:
    """Whether it is `table.get(key, 0) + 1`."""
    match value:
        case cst.BinaryOperation(
            cst.Call(
                cst.Attribute(table, cst.Name("get")), [cst.Arg(key), cst.Arg(cst.Integer("0"))]
            ),
            cst.Add(),
            cst.Integer("1"),
        ):
            return same(table, entry.value) and same(key, _key(entry))
    return False


def _started_and_raised(
    test: cst.CSTNode, missing: cst.BaseSuite, start: str, present: list[cst.CSTNode]
) -> cst.Subscript | None:
    """The entry that `missing` sets to `start`, and that `present` raises by 1."""
    match _setting_of_tested_entry(test, missing), present:
        case (entry, value), [cst.AugAssign(target, cst.AddAssign(), cst.Integer("1"))]:
            if same(value, cst.Integer(start)) and same(target, entry):
                return entry
    return None


def _operator(test: cst.CSTNode) -> type | None:
    match test:
        case cst.Comparison(comparisons=[comparison]):
            return type(comparison.operator)
    return None


def _key(entry: cst.Subscript) -> cst.CSTNode:
    """What stands in its brackets. Of a slice, which is no key, the whole entry."""
    match entry.slice:
        case [cst.SubscriptElement(cst.Index(key))]:
            return key
    return entry


def _setting_of_tested_entry(
    test: cst.CSTNode, block: cst.BaseSuite
) -> tuple[cst.Subscript, cst.BaseExpression] | None:
    """Of `key [not] in table` and the block `table[key] = value`: the entry and the value."""
    match test, statements_of(block):
        case (
            cst.Comparison(key, [cst.ComparisonTarget(_, table)]),
            [cst.Assign([cst.AssignTarget(cst.Subscript() as entry)], value)],
        ):
            if same(table, entry.value) and same(key, _key(entry)):
                return entry, value
    return None


def _may_make_an_entry(line: Statement) -> bool:
    if not line.code.startswith("if") or "not" not in line.code:
        return False
    return bool(_MAKES_EMPTY_ENTRY.search(squeezed(line)))


def _setdefault(line: Statement, facts: Facts) -> Suggestion | None:
    """An empty container for a missing key, which the next line adds to."""
    if line.first_word != "if" or line.has_else or not line.following:
        return None
    guard = cst.ensure_type(fragments.parse_block(line), cst.If)
    setting = _setting_of_tested_entry(guard.test, guard.body)
    if not setting or _operator(guard.test) is not cst.NotIn:
        return None
    entry, value = setting
    if syntax.dotted(entry.value) == ("self",):  # a mapping cannot lean on its own setdefault
        return None
    if not matching.empty_kind(value) or not _adds_to(fragments.parse_line(line.following), entry):
        return None
    call = f"{operand(entry.value)}.setdefault({operand(_key(entry))}, {operand(value)})"
    advice = f"Delete the `if`, and add to `{call}`."
    return Suggestion(
        "makes an empty entry for a missing key",
        "dict.setdefault",
        advice,
        make_plan=lambda: fixing.add_to_default(line, entry, call, facts),
    )


def _adds_to(line: cst.CSTNode, entry: cst.Subscript) -> bool:
    match line:
        case cst.SimpleStatementLine([cst.Expr(cst.Call(cst.Attribute(container, method)))]):
            return method.value in _ADDERS and same(container, entry)
        case cst.SimpleStatementLine([cst.Assign([cst.AssignTarget(cst.Subscript(container))])]):
            return same(container, entry)
    return False


COUNTER = Idiom(_counter, since=(3, 1), words=["for"], may_match=_may_count)
SETDEFAULT = Idiom(_setdefault, since=(3, 0), words=["not"], may_match=_may_make_an_entry)
