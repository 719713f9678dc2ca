"""What the idioms share."""

import re
from dataclasses import dataclass

import libcst as cst

from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.bindings import assignment_of
from ratchet_gate.python.cst.shape import plain_shape
from ratchet_gate.python.text.outline import Statement

_MAX_QUOTE = 50


@dataclass(frozen=True)
class Suggestion:
    does: str  # completes "This code ..."
    replacement: str  # in the standard library
    advice: str
    line: int | None = None  # if not the first of the statement


def same(one: cst.CSTNode | None, other: cst.CSTNode | None) -> bool:
    """Whether two expressions are equal but for their layout."""
    return type(one) is type(other) and bool(
        one and other and plain_shape([one]) == plain_shape([other])
    )


def quoted(node: cst.CSTNode) -> str:
    """An expression's source if it is short enough to repeat in advice, else an ellipsis."""
    text = cst.Module([]).code_for_node(node)
    return text if len(text) <= _MAX_QUOTE and "\n" not in text else "..."


def iterable_of(loop: cst.For) -> str:
    """What a loop runs over, written so that it can stand as an argument or in a generator."""
    needs_brackets = isinstance(loop.iter, cst.Tuple | cst.IfExp) and not loop.iter.lpar
    return f"({quoted(loop.iter)})" if needs_brackets else quoted(loop.iter)


def is_empty(node: cst.CSTNode | None, kind: str) -> bool:
    """Whether it makes an empty `list`, `dict` or `set`."""
    match node:
        case cst.List(elements=[]) | cst.Dict(elements=[]):
            return type(node).__name__.lower() == kind
        case cst.Call(func=cst.Name(value=name), args=[]):
            return name == kind
    return False


def lines_using(name: str, near: Statement) -> list[Statement]:
    """The lines of a statement's function, or module, that hold a name."""
    scope = near.scope
    lines = near.module.mentioning(name)
    return [line for line in lines if not line.is_docstring and (not scope or scope.holds(line))]


def fresh_start(name: str, kind: str, loop: Statement) -> Statement | None:
    """The line that makes a variable an empty container, if nothing touches it from there to the loop."""
    earlier = [line for line in lines_using(name, loop) if line.start < loop.start]
    if (
        not earlier
        or earlier[-1].parent is not loop.parent
        or any("global" in line.code for line in earlier)
    ):
        return None
    target, value = assignment_of(earlier[-1]) or (None, None)
    return earlier[-1] if syntax.dotted(target) == (name,) and is_empty(value, kind) else None


def count_uses(name: str, tree: cst.CSTNode) -> int:
    return sum(isinstance(node, cst.Name) and node.value == name for node in syntax.walk(tree))


def plain_loop(line: Statement) -> cst.For | None:
    """A `for` loop that is not `async` and has no `else`."""
    if not re.match(r"for\b", line.code) or line.has_else:
        return None
    return cst.ensure_type(syntax.parse_block(line), cst.For)
