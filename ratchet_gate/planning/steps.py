"""The steps of a plan."""

import ast

from ratchet_gate.plan import Action, DoubtError, Step
from ratchet_gate.python.model import Statement, nodes


def place(line: Statement) -> str:
    return f"{line.path}:{line.line}"


def delete(statement: Statement) -> Step:
    if not statement.name:
        require_own_line(statement)
    return Step("delete", statement.position)


def on_node(action: Action, line: Statement, node: ast.AST, text: str = "") -> Step:
    """To replace a keyword argument is to rename it."""
    if line.shares_row and (len(line.header_span) > 1 or isinstance(node, ast.alias)):
        raise _crowded(line)
    start, end = line.module.span_of(node)
    if line.is_in_template(node):
        _require_true_position(node, line)
    if isinstance(node, ast.keyword) and node.arg and action == "replace":
        end = start + len(node.arg)
    return Step(action, line.position, text, (start, end))


def require_own_line(line: Statement) -> None:
    """It must be one simple statement, with no other beside or above it on its line."""
    if line.shares_row or line.body:
        raise _crowded(line)


def insert(action: Action, statement: Statement, text: str) -> Step:
    if statement.shares_row and not statement.body:
        raise _crowded(statement)
    return Step(action, statement.position, text)


def _require_true_position(node: ast.AST, line: Statement) -> None:
    """Before 3.12, Python misplaces the fields of nested and of triple-quoted f-strings."""
    module = line.module
    *inner, template = [each for each in line.around(node) if isinstance(each, nodes.TEMPLATES)]
    source = module.text[slice(*module.span_of(template))]
    is_long = "\n" in source and ('"""' in source or "'''" in source)
    if inner or is_long:
        raise DoubtError(f"take the call out of the string at {place(line)}")


def _crowded(line: Statement) -> DoubtError:
    return DoubtError(f"give each statement at {place(line)} a line of its own")
