"""Dropping the repeats of a sequence by hand."""

import re

import libcst as cst

from ratchet_gate.detectors.planning.scope import spell
from ratchet_gate.detectors.stdlib import fixing, matching
from ratchet_gate.detectors.stdlib.matching import Idiom, Suggestion, operand
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.shape import same
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.search import squeezed
from ratchet_gate.python.text.statement import Statement

# The squeezed form of `for item in ...: if item not in ...: ....append(item)`.
_TESTS_ITS_ITEM = re.compile(r"for([^:]+?)in.*if\1(not)?in.*append\1")
_SEQUENCES = ("list", "List", "Sequence", "Iterable")
_HASHABLES = ("str", "int", "bytes", "Path")


def _may_drop_repeats(line: Statement) -> bool:
    if not line.code.startswith("for") or "append" not in squeezed(line):
        return False
    return bool(_TESTS_ITS_ITEM.match(squeezed(line)))


def _fromkeys(line: Statement, facts: Facts) -> Suggestion | None:
    """A loop that copies each item that it has not seen into an empty list."""
    loop = matching.plain_loop(line)
    if not loop:
        return None
    seen, steps = _steps_for_unseen_item(loop)
    receivers = _receivers(steps, loop.target)
    result = receivers.get("append")
    if not result or len(receivers) != len(steps):
        return None
    if not matching.starts_empty(result, "list", line, facts):
        return None
    if "add" in receivers:
        is_equivalent = receivers["add"] == seen and _is_scratch_set(seen, line, facts)
    else:  # without a set, only a type shows that the items can be hashed
        is_equivalent = seen == result and _holds_hashables(result, loop, line, facts)
    if not is_equivalent:
        return None
    to_list = spell("builtins", "list", line, facts)
    to_dict = spell("builtins", "dict", line, facts)
    code = f"{result} = {to_list.name}({to_dict.name}.fromkeys({operand(loop.iter)}))"
    names = list(dict.fromkeys([result, seen]))
    remark = to_list.remark or to_dict.remark
    return Suggestion(
        does="drops repeated items by hand",
        replacement="dict.fromkeys",
        advice=f"Write `{code}`.{remark}",
        make_plan=None if remark else lambda: fixing.drop_repeats(line, loop, names, code, facts),
    )


def _steps_for_unseen_item(loop: cst.For) -> tuple[str, list[cst.CSTNode]]:
    """The `seen` of `if item not in seen`, and what is then done."""
    match syntax.statements_of(loop.body):
        case [cst.If(cst.Comparison(item, [comparison]), block, None) as guard, *rest]:
            if not same(item, loop.target):
                return "", []
            match comparison:
                case cst.ComparisonTarget(cst.NotIn(), cst.Name(seen)) if not rest:
                    return seen, syntax.statements_of(block)
                case cst.ComparisonTarget(cst.In(), cst.Name(seen)) if matching.only_skips(guard):
                    return seen, rest
    return "", []


def _receivers(steps: list[cst.CSTNode], item: cst.CSTNode) -> dict[str, str]:
    """For `add` and `append`, the variable of `variable.method(item)`."""
    receivers = {}
    for step in steps:
        match step:
            case cst.Expr(cst.Call(cst.Attribute(cst.Name(variable), method), [argument])):
                if method.value in ("add", "append") and same(argument.value, item):
                    receivers[method.value] = variable
    return receivers


def _is_scratch_set(name: str, loop: Statement, facts: Facts) -> bool:
    if matching.first_use_after(loop, name, facts):
        return False
    return matching.starts_empty(name, "set", loop, facts)


def _holds_hashables(result: str, loop: cst.For, line: Statement, facts: Facts) -> bool:
    """Whether the result, or what the loop runs over, is declared as `list[str]` or the like."""
    for name in (result, *syntax.dotted(loop.iter)[-1:]):
        for reference in facts.references.beside(line, name):
            annotation = matching.annotation_of(reference)
            if isinstance(annotation, cst.BinaryOperation):  # list[str] | None
                annotation = annotation.left
            match annotation:
                case cst.Subscript(kind, [cst.SubscriptElement(cst.Index(cst.Name(item)))]):
                    if syntax.last_name(kind) in _SEQUENCES and item in _HASHABLES:
                        return True
    return False


FROMKEYS = Idiom(_fromkeys, since=(3, 7), words=["for"], may_match=_may_drop_repeats)
