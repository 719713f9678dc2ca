"""Dropping the repeats of a sequence by hand."""

import ast

from ratchet_gate.detectors.stdlib import fixing, matching
from ratchet_gate.detectors.stdlib.matching import Suggestion, operand
from ratchet_gate.detectors.stdlib.spelling import spell
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.model.shape import same

_SEQUENCES = ("list", "List", "Sequence", "Iterable")
_HASHABLES = ("str", "int", "bytes", "Path")


def fromkeys(line: Statement, facts: Facts) -> Suggestion | None:
    """A loop that copies each item that it has not seen into an empty list."""
    loop = matching.plain_loop(line)
    if not loop:
        return None
    seen, steps = _steps_for_unseen_item(loop)
    receivers = _receivers(steps, loop.target)
    result = receivers.get("append")
    if not result or len(receivers) != len(steps):
        return None
    if not matching.starts_empty(result, "list", line):
        return None
    if "add" in receivers:
        is_equivalent = receivers["add"] == seen and _is_scratch_set(seen, line)
    else:  # without a set, only a type shows that the items can be hashed
        is_equivalent = seen == result and _holds_hashables(result, line)
    if not is_equivalent:
        return None
    to_list = spell("builtins", "list", line)
    to_dict = spell("builtins", "dict", line)
    code = f"{result} = {to_list.name}({to_dict.name}.fromkeys({operand(loop.iter, line)}))"
    names = list(dict.fromkeys([result, seen]))
    remark = to_list.remark or to_dict.remark
    return Suggestion(
        does="drops repeated items by hand",
        replacement="dict.fromkeys",
        advice=f"Write `{code}`.{remark}",
        make_plan=None if remark else lambda: fixing.drop_repeats(line, names, code),
    )


def _steps_for_unseen_item(loop: ast.For) -> tuple[str, list[ast.stmt]]:
    """The `seen` of `if item not in seen`, and what is then done."""
    match nodes.effective(loop.body):
        case [ast.If(ast.Compare(item, [ast.NotIn()], [ast.Name(seen)]), block, [])]:
            steps = nodes.effective(block)
        case [ast.If(ast.Compare(item, [ast.In()], [ast.Name(seen)])) as guard, *rest]:
            steps = rest if matching.only_skips(guard) else []
        case _:
            return "", []
    return seen, steps if same(item, loop.target) else []


def _receivers(steps: list[ast.stmt], item: ast.expr) -> dict[str, str]:
    """For `add` and `append`, the variable of `variable.method(item)`."""
    receivers = {}
    for step in steps:
        match step:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(variable), method), [argument], [])):
                if method in ("add", "append") and same(argument, item):
                    receivers[method] = variable
    return receivers


def _is_scratch_set(name: str, loop: Statement) -> bool:
    return not matching.first_use_after(loop, name) and matching.starts_empty(name, "set", loop)


def _holds_hashables(result: str, loop: Statement) -> bool:
    """Whether the result, or what the loop runs over, is declared as `list[str]` or the like."""
    for name in (result, *nodes.dotted(loop.node.iter)[-1:]):
        for annotation in matching.annotations_of(name, loop):
            match annotation:
                case ast.Subscript(kind, ast.Name(item)):
                    if nodes.last_name(kind) in _SEQUENCES and item in _HASHABLES:
                        return True
    return False
