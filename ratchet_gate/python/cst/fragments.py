"""Parse single statements with LibCST, which is too slow to read whole files in a commit hook."""

import symtable
import warnings

import libcst as cst

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.text.depth import require_shallow
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

# What must stand before a clause for it to parse alone.
_OPENINGS = {"elif": "if _: _", "else": "if _: _", "except": "try: _", "finally": "try: _"}


@memoized
def require_valid(module: Module) -> None:
    """Python's own parser is ten times as fast, so LibCST reads a file only if that rejects it."""
    error = _syntax_error(module.text)
    if not error:
        return
    require_shallow(module.text)
    try:
        _parse_text(module.text)
    except UnreadableError:
        raise UnreadableError(f"not valid Python: {error}") from None


@memoized
def parse(statement: Statement) -> cst.CSTNode:
    """A function or class with its body. Of any other statement, the logical line."""
    if statement.keyword:
        return _parse_fragment(statement, statement.text)
    return parse_line(statement)


@memoized
def parse_block(statement: Statement) -> cst.CSTNode:
    """Like `parse`, but a `for` or `if` comes with its block, though without its `else`."""
    if statement.first_word in ("for", "if"):
        return _parse_fragment(statement, statement.text)
    return parse(statement)


@memoized
def parse_line(statement: Statement) -> cst.CSTNode:
    """The logical line, completed with placeholders named `_` so that it stands alone."""
    first_word = statement.first_word
    text = statement.line_text.lstrip()
    if statement.code.startswith("@"):
        text += "\nclass _: _"
    elif statement.code.endswith(":") and first_word == "match":
        text += "\n  case _: _"
    elif statement.code.endswith(":"):
        text += "\n  _"
    if first_word in _OPENINGS:
        text = f"{_OPENINGS[first_word]}\n{text}"
    elif first_word == "try":
        text += "\nfinally: _"
    elif statement.parent and statement.parent.first_word == "match":
        text = f"match _:\n {text}"
    return _parse_fragment(statement, text)


@memoized
def node_of(line: Statement) -> cst.CSTNode:
    """A simple statement, or a header without its block."""
    node = clause_of(line)
    if isinstance(node, cst.SimpleStatementLine):
        return node.body[0]
    if isinstance(node, cst.Match):
        return node
    return node.with_changes(body=cst.SimpleStatementSuite([]))


def clause_of(line: Statement) -> cst.CSTNode:
    """Like `parse_line`, but without the placeholders that stand before or around a clause."""
    node = parse_line(line)
    match line.first_word, node:
        case "elif" | "else", cst.If(orelse=cst.CSTNode() as clause):
            return clause
        case "except", cst.Try(handlers=[clause]) | cst.TryStar(handlers=[clause]):
            return clause
        case "finally", cst.Try(finalbody=cst.Finally() as clause):
            return clause
        case "case", cst.Match(cases=[clause]):
            return clause
    return node


def assignment_of(line: Statement) -> cst.Assign | None:
    """A line that is one assignment to one target, without any annotation."""
    match parse_line(line):
        case cst.SimpleStatementLine([cst.Assign(targets=[_]) as assignment]):
            return assignment
        case cst.SimpleStatementLine([cst.AnnAssign(target, _, cst.BaseExpression() as value)]):
            return cst.Assign([cst.AssignTarget(target)], value)
    return None


def _parse_fragment(statement: Statement, text: str) -> cst.CSTNode:
    # Dedenting would alter multi-line strings, so an indented definition is put under an `if`.
    is_indented = text.lstrip("\f")[0].isspace()
    source = f"if _:\n{text}\n" if is_indented else f"{text}\n"
    try:
        require_shallow(source)
        node = _parse_text(source).body[0]
    except UnreadableError as error:
        raise UnreadableError(f"{statement.path}:{statement.line}: {error}") from None
    if is_indented:
        return cst.ensure_type(node, cst.If).body.body[0]
    return node


def _syntax_error(text: str) -> str:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            symtable.symtable(text, "", "exec")  # unlike `ast.parse`, it builds no objects
    except (RecursionError, MemoryError):
        raise UnreadableError("nested too deeply to parse") from None
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    return ""


def _parse_text(text: str) -> cst.Module:
    try:
        return cst.parse_module(text)
    except Exception as error:  # LibCST raises several kinds, on some valid code too
        raise UnreadableError(f"LibCST cannot parse it ({type(error).__name__})") from None
