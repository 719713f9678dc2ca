"""The values that Python code shows without being run: literals, and names bound once to them."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate.python.model import nodes

_MUTATING_METHODS = ("append", "extend", "insert", "update", "setdefault")

Item = tuple[str | None, ast.expr]  # a key, or None if it is computed, and its value


class Names(NamedTuple):
    values: dict[str, ast.expr]  # of those that are assigned once, at module level
    mutated: set[str]  # those whose value may be changed in place


def names_in(tree: ast.Module) -> Names:
    bindings: Counter[str] = Counter()
    mutated = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                bindings[name] += 1
            case ast.AugAssign(target=ast.Name(id=name)):
                # Its target is counted as a binding, but the first value stays in it.
                bindings[name] -= 1
                mutated.add(name)
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                mutated.add(name)
            case ast.Attribute(value=ast.Name(id=name) | ast.Subscript(value=ast.Name(id=name))):
                if node.attr in _MUTATING_METHODS:
                    mutated.add(name)
    values = {}
    for target, value in filter(None, map(nodes.assignment_in, tree.body)):
        if isinstance(target, ast.Name) and bindings[target.id] == 1:
            values[target.id] = value
    return Names(values, mutated)


def value_of(node: ast.expr, names: Names) -> ast.expr:
    """What a name is bound to, if that is known. Any other node is its own value."""
    if isinstance(node, ast.Name):
        return names.values.get(node.id, node)
    return node


def text_of(node: ast.expr, names: Names) -> str:
    """A constant as text. It is empty if the value is computed."""
    value = value_of(node, names)
    if isinstance(value, ast.Constant):
        return str(value.value)
    return ""


def is_text(node: ast.expr, names: Names) -> bool:
    """Whether a sum builds one string from pieces, as against joining lists."""
    if isinstance(node, ast.BinOp):
        return is_text(node.left, names) or is_text(node.right, names)
    return isinstance(value_of(node, names), ast.Constant | ast.JoinedStr)


def items_of(node: ast.expr) -> list[Item] | None:
    """The items of a dictionary that is written out, or None for any other node."""
    match node:
        case ast.Dict():
            items: list[Item] = []
            for key, value in zip(node.keys, node.values, strict=True):
                if isinstance(key, ast.Constant):
                    items.append((str(key.value), value))
                else:
                    items.append((None, value))
            return items
        case ast.Call(func=ast.Name(id="dict"), args=[]):
            return [(keyword.arg, keyword.value) for keyword in node.keywords]
    return None


def keywords_of(call: ast.Call, names: Names) -> Iterator[Item]:
    """A call's keyword arguments. None stands for a `**` that may hold more than can be read."""
    for keyword in call.keywords:
        if keyword.arg:
            yield keyword.arg, keyword.value
            continue
        unpacked = keyword.value
        items = items_of(value_of(unpacked, names))
        if items:
            yield from items
        is_mutated = isinstance(unpacked, ast.Name) and unpacked.id in names.mutated
        if items is None or is_mutated:
            yield None, unpacked
