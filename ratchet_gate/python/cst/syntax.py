"""LibCST trees for single statements, and small questions about them.

LibCST's visitors and metadata are too slow for a commit hook, so trees are walked through their fields.
"""

import dataclasses
import re
import symtable
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cache, wraps
from typing import TypeVar

import libcst as cst

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.text.depth import require_shallow
from ratchet_gate.python.text.outline import Module, Statement

T = TypeVar("T")

# Fields that hold only layout, punctuation or a copy of the source's spelling.
_LAYOUT_FIELDS = """
    lpar rpar lbrace rbrace lbracket rbracket comma trailing_comma colon first_colon second_colon dot equal
    semicolon separator header footer indent leading_lines lines_after_decorators
"""
# What must stand before a clause for it to parse alone.
_OPENINGS = {"elif": "if _: _", "else": "if _: _", "except": "try: _", "finally": "try: _"}


def memoized(compute: Callable[[Statement], T]) -> Callable[[Statement], T]:
    """Like `functools.cache`, but the result lives no longer than the statement."""

    @wraps(compute)
    def remembered(statement: Statement) -> T:
        if compute not in statement.memo:
            statement.memo[compute] = compute(statement)
        result: T = statement.memo[compute]
        return result

    return remembered


def require_valid(module: Module) -> None:
    """Python's own parser is ten times as fast, so LibCST reads a whole file only if that rejects it."""
    if error := _syntax_error(module.text):
        require_shallow(module.text)
        try:
            _parse(module.text)
        except UnreadableError:
            raise UnreadableError(f"not valid Python: {error}") from None


@memoized
def parse(statement: Statement) -> cst.CSTNode:
    """A function or class with its body; of any other statement, the logical line."""
    return (
        _parse_fragment(statement, statement.text) if statement.keyword else parse_line(statement)
    )


@memoized
def parse_block(statement: Statement) -> cst.CSTNode:
    """A `for` or `if` with its block, but without its `else`. Of any other statement, what `parse` gives."""
    has_block = re.match(r"(for|if)\b", statement.code)
    return _parse_fragment(statement, statement.text) if has_block else parse(statement)


@memoized
def parse_line(statement: Statement) -> cst.CSTNode:
    """The logical line, completed so that it stands alone."""
    code = statement.code
    text = statement.module.text[statement.start : statement.line_end].lstrip()
    first_word = re.split(r"\W", code, maxsplit=1)[0]
    if code.startswith("@"):
        text += "\nclass _: _"
    elif code.endswith(":"):
        text += "\n  case _: _" if first_word == "match" else "\n  _"
    if first_word in _OPENINGS:
        text = f"{_OPENINGS[first_word]}\n{text}"
    elif first_word == "try":
        text += "\nfinally: _"
    elif statement.parent and re.match(r"match\b", statement.parent.code):
        text = f"match _:\n {text}"
    return _parse_fragment(statement, text)


def _parse_fragment(statement: Statement, text: str) -> cst.CSTNode:
    # Dedenting would alter multi-line strings, so an indented definition is put under an `if`.
    is_indented = text.lstrip("\f")[0].isspace()
    source = f"if _:\n{text}\n" if is_indented else f"{text}\n"
    try:
        require_shallow(source)
        node = _parse(source).body[0]
    except UnreadableError as error:
        raise UnreadableError(f"{statement.path}:{statement.line}: {error}") from None
    return cst.ensure_type(node, cst.If).body.body[0] if is_indented else node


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


def _parse(text: str) -> cst.Module:
    try:
        return cst.parse_module(text)
    except Exception as error:  # LibCST raises several kinds, on some valid code too
        raise UnreadableError(f"LibCST cannot parse it ({type(error).__name__})") from None


@cache
def fields_of(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    """The fields of a node that carry meaning, in an order that LibCST's version cannot change."""
    names = (field.name for field in dataclasses.fields(kind))
    return tuple(
        sorted(
            name
            for name in names
            if "whitespace" not in name and name not in _LAYOUT_FIELDS.split()
        )
    )


def values_of(node: cst.CSTNode, field: str) -> Sequence[cst.CSTNode | str]:
    value = getattr(node, field)
    if isinstance(value, (list, tuple)):
        return value
    return (value,) if value and value is not cst.MaybeSentinel.DEFAULT else ()


def walk(root: cst.CSTNode, *, leaves: tuple[type[cst.CSTNode], ...] = ()) -> Iterator[cst.CSTNode]:
    """Every node, parents first. What is inside a node of the kinds in `leaves` is left out."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, leaves):
            stack += _children(node)


@memoized
def parents_in(line: Statement) -> dict[cst.CSTNode, cst.CSTNode]:
    return {child: node for node in walk(parse_line(line)) for child in _children(node)}


def _children(node: cst.CSTNode) -> list[cst.CSTNode]:
    values = (value for field in fields_of(type(node)) for value in values_of(node, field))
    return [value for value in values if not isinstance(value, str)]


def dotted(node: cst.CSTNode | None) -> tuple[str, ...]:
    """`a.b.c` as its three names. Empty for any other expression."""
    names: list[str] = []
    while isinstance(node, cst.Attribute):
        names.insert(0, node.attr.value)
        node = node.value
    return (node.value, *names) if isinstance(node, cst.Name) else ()


def last_name(node: cst.CSTNode) -> str:
    """`c` of `a().b.c`, or of `c` alone."""
    if isinstance(node, cst.Attribute):
        return node.attr.value
    return node.value if isinstance(node, cst.Name) else ""


def function_of(statement: Statement) -> cst.FunctionDef:
    return cst.ensure_type(parse(statement), cst.FunctionDef)


def decorator_names(definition: cst.FunctionDef | cst.ClassDef) -> set[str]:
    decorators = (decorator.decorator for decorator in definition.decorators)
    return {last_name(node.func if isinstance(node, cst.Call) else node) for node in decorators}


def statements_of(suite: cst.BaseSuite) -> list[cst.CSTNode]:
    """A block's statements, however they are spread over lines, without docstrings and bare annotations."""
    lines: Sequence[cst.CSTNode] = suite.body
    flat = (
        s
        for line in lines
        for s in (line.body if isinstance(line, cst.SimpleStatementLine) else [line])
    )
    return [statement for statement in flat if not does_nothing(statement)]


def does_nothing(statement: cst.CSTNode) -> bool:
    match statement:
        case (
            cst.Expr(value=cst.SimpleString() | cst.ConcatenatedString())
            | cst.AnnAssign(value=None)
        ):
            return True
    return False


def is_placeholder(function: cst.FunctionDef) -> bool:
    """Whether the body is only a docstring, `pass`, `...` or `raise NotImplementedError`."""
    match statements_of(function.body):
        case [] | [cst.Pass()] | [cst.Expr(value=cst.Ellipsis())]:
            return True
        case [*setup, cst.Raise(exc=cst.Call(func=error) | error)] if error:
            only_a_message = len(setup) <= 1 and all(isinstance(line, cst.Assign) for line in setup)
            return only_a_message and last_name(error) == "NotImplementedError"
    return False


def parameters_of(function: Statement) -> list[cst.Param]:
    """In order, without a method's `self` or `cls`."""
    params = function_of(function).params
    every = [
        *params.posonly_params,
        *params.params,
        params.star_arg,
        *params.kwonly_params,
        params.star_kwarg,
    ]
    return [
        param
        for param in every
        if isinstance(param, cst.Param) and param.name.value != receiver_of(function)
    ]


def receiver_of(function: Statement) -> str | None:
    """The name of a method's `self` or `cls`."""
    node = function_of(function)
    positional = [*node.params.posonly_params, *node.params.params]
    is_bound = function.owner and positional and "staticmethod" not in decorator_names(node)
    return positional[0].name.value if is_bound else None
