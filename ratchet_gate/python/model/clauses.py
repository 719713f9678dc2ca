"""A tree as a list of statements, in which each clause, such as `else`, is one of its own."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ratchet_gate.python.model.nodes import Clause
from ratchet_gate.python.model.statement import Statement

if TYPE_CHECKING:
    from ratchet_gate.python.model.module import Module

# By the name of the node, since not every Python has each. The others have no block.
_HEADERS = {
    "FunctionDef": "def",
    "AsyncFunctionDef": "def",
    "ClassDef": "class",
    "If": "if",
    "For": "for",
    "AsyncFor": "for",
    "While": "while",
    "With": "with",
    "AsyncWith": "with",
    "Try": "try",
    "TryStar": "try",
    "Match": "match",
}
_SIMPLE = {
    ast.Import: "import",
    ast.ImportFrom: "import",
    ast.Global: "global",
    ast.Nonlocal: "nonlocal",
    ast.Return: "return",
    ast.Raise: "raise",
    ast.Break: "break",
    ast.Continue: "continue",
    ast.Pass: "pass",
}


def add_block(block: Sequence[Any], parent: Statement | None, module: Module) -> None:
    """To the module's statements."""
    for node in block:
        kind = _HEADERS.get(type(node).__name__)
        if not kind:
            line = Statement(module, parent, node, _SIMPLE.get(type(node), ""), node.lineno)
            line.end = node.end_lineno
            continue
        _add_clause(Statement(module, parent, node, kind, node.lineno), getattr(node, "body", ()))
        for clause, word, rest in _later_clauses(node, module):
            row = getattr(clause, "lineno", 0) or _row_of(word, module.statements[-1].end, module)
            _add_clause(Statement(module, parent, clause, word, row), rest)


def _add_clause(header: Statement, block: Sequence[Any]) -> None:
    module = header.module
    for case in getattr(header.node, "cases", ()):
        after = header.body[-1].end if header.body else header.node.subject.end_lineno
        line = Statement(module, header, case, "case", _row_of("case", after, module))
        _add_clause(line, case.body)
    add_block(block, header, module)
    header.stop = len(module.statements)
    header.end = module.statements[-1].end


def _later_clauses(node: Any, module: Module) -> Iterator[tuple[ast.AST, str, list[ast.stmt]]]:
    for handler in getattr(node, "handlers", ()):
        yield handler, "except", handler.body
    rest = getattr(node, "orelse", None)
    while rest and type(rest[0]) is ast.If and _starts_with("elif", rest[0].lineno, module):
        yield rest[0], "elif", rest[0].body
        rest = rest[0].orelse
    if rest:
        yield Clause("else"), "else", rest
    if getattr(node, "finalbody", None):
        yield Clause("finally"), "finally", node.finalbody


def _row_of(word: str, after: int, module: Module) -> int:
    """`ast` does not say where these clauses start."""
    rows = range(after + 1, len(module.rows) + 1)
    return next(row for row in rows if _starts_with(word, row, module))


def _starts_with(word: str, row: int, module: Module) -> bool:
    return module.rows[row - 1].lstrip().startswith(word)
