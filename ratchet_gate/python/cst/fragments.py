"""Parse single statements and expressions with LibCST, which is too slow for whole files."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

import libcst as cst

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.text.limits import require_shallow

if TYPE_CHECKING:
    from ratchet_gate.python.model import Statement

# What must stand around a clause for it to parse alone. Stored digests hold these placeholders.
_FRAMES = {
    "elif": ("if _: _\n", "_"),
    "else": ("if _: _\n", "_"),
    "except": ("try: _\n", "_"),
    "finally": ("try: _\n", "_"),
    "try": ("", "_\nfinally: _"),
    "match": ("", "case _: _"),
    "case": ("match _:\n ", "_"),
}


def parse_module(text: str) -> cst.Module:
    require_shallow(text, for_libcst=True)
    try:
        return cst.parse_module(text)
    except Exception as error:  # LibCST raises several kinds, on some valid code too
        raise UnreadableError(f"LibCST cannot parse it ({type(error).__name__})") from None


def parse_block(line: Statement) -> cst.CSTNode:
    """A definition, a `for` or an `if` with its block, though without its `else`."""
    # Dedenting would alter strings of several rows, so an indented one is put under an `if`.
    if line.parent:
        return cst.ensure_type(_first_in(f"if _:\n{line.text}"), cst.If).body.body[0]
    return _first_in(line.text)


def source_of_line(line: Statement, *, with_decorators: bool = False) -> tuple[str, int]:
    """The logical line, completed so that it stands alone; and the shift of its offsets."""
    module = line.module
    if not line.body:
        start, end = module.span_of(line.node)
        return module.text[start:end], -start
    before, after = _FRAMES.get(line.kind, ("", "_"))
    row = module.rows[line.line - 1]
    start = module.offset(line.line) + len(row) - len(row.lstrip())
    if with_decorators and line.decorators:
        before = "if _:\n" if line.parent else ""
        start = module.offset(line.first_row)
    end = module.offset(line.body[0].first_row, line.body[0].column)
    return before + module.text[start:end] + after, len(before) - start


def parse_line(line: Statement) -> cst.CSTNode:
    source, _ = source_of_line(line)
    return _first_in(source)


def parse_expression(node: ast.AST, line: Statement) -> cst.CSTNode:
    start, end = line.module.span_of(node)
    source = ast.unparse(node) if line.is_in_template(node) else line.module.text[start:end]
    [statement] = cst.ensure_type(_first_in(f"({source})"), cst.SimpleStatementLine).body
    return cst.ensure_type(statement, cst.Expr).value


def _first_in(source: str) -> cst.CSTNode:
    return parse_module(f"{source}\n").body[0]
