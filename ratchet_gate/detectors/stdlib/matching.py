"""What the idioms share."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from ratchet_gate.plan import Plan
from ratchet_gate.python.model import Role, Statement, Use, definitions, nodes
from ratchet_gate.python.model.shape import plain_shape

_MAX_QUOTE = 50  # characters, without those of its layout


class Suggestion(NamedTuple):
    does: str  # completes "This code ..."
    replacement: str  # in the standard library
    advice: str
    line: int | None = None  # if not the first of the statement
    keeps_its_lines: bool = False  # as when only a loop's header changes
    make_plan: Callable[[], Plan] | None = None


def is_short(node: ast.AST) -> bool:
    key = plain_shape([node]).key
    return sum(len(token) for token in key.split() if token not in "(),") <= _MAX_QUOTE


def operand(node: ast.AST, line: Statement) -> str:
    """An expression of a line or its block, as it can stand as an argument or in a generator."""
    source = line.source_of(node)
    is_bare_tuple = isinstance(node, ast.Tuple) and not source.startswith("(")
    is_loose = is_bare_tuple or isinstance(node, ast.IfExp | ast.Lambda | ast.NamedExpr)
    return f"({source})" if is_loose else source


def empty_kind(node: ast.AST | None) -> str | None:
    """`list`, `dict` or `set`, if the node makes an empty one."""
    match node:
        case ast.List([]):
            return "list"
        case ast.Dict([]):
            return "dict"
        case ast.Call(ast.Name("list" | "dict" | "set" as kind), [], []):
            return kind
    return None


def starts_empty(name: str, kind: str, loop: Statement) -> bool:
    """Whether a variable is made an empty container, and nothing touches it up to the loop."""
    earlier = [use for use in loop.scope.uses(name) if use.line.number < loop.number]
    if not earlier or any(use.role is Role.DECLARED for use in earlier):
        return False
    start = earlier[-1].line
    is_beside = start.parent is loop.parent and definitions.declared_name(start) == name
    return is_beside and empty_kind(definitions.value_of(start)) == kind


def first_use_after(loop: Statement, name: str) -> Use | None:
    return next((use for use in loop.scope.uses(name) if use.line.number >= loop.stop), None)


def annotations_of(name: str, line: Statement) -> list[ast.expr]:
    """The types that a variable or an attribute of this name is declared with, near a line."""
    found = []
    for use in (line.enclosing or line.module).uses(name):
        declaration = use.node if use.role is Role.PARAMETER else use.parent if use.is_set else None
        annotation = getattr(declaration, "annotation", None)
        while isinstance(annotation, ast.BinOp):  # list[str] | None
            annotation = annotation.left
        found += [annotation] if annotation else []
    return found


def plain_loop(line: Statement) -> ast.For | None:
    """A `for` loop that is not `async` and has no `else`."""
    return line.node if isinstance(line.node, ast.For) and not line.node.orelse else None


def only_skips(statement: ast.AST) -> bool:
    """Whether it is `if ...: continue`."""
    match statement:
        case ast.If(_, block, []):
            return [type(inner) for inner in nodes.effective(block)] == [ast.Continue]
    return False
