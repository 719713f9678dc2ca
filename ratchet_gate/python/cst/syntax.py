"""Walk LibCST trees, and answer small questions about their nodes.

LibCST's visitors and metadata are too slow for a commit hook, so trees are walked through their
fields. `isinstance` is slow on nodes too, so what runs for every node compares its `type`.
"""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from functools import cache

import libcst as cst

from ratchet_gate.python.text.lexer import mask

IMPORTS = (cst.Import, cst.ImportFrom, cst.LazyImport, cst.LazyImportFrom)
# For each kind of node that binds names, the field that holds them. Imports are left out.
BINDING_FIELDS: dict[type[cst.CSTNode], str] = {
    cst.AssignTarget: "target",
    cst.AnnAssign: "target",
    cst.AugAssign: "target",
    cst.For: "target",
    cst.CompFor: "target",
    cst.NamedExpr: "target",
    cst.AsName: "name",
    cst.Param: "name",
    cst.FunctionDef: "name",
    cst.ClassDef: "name",
    cst.MatchAs: "name",
    cst.MatchStar: "name",
    cst.MatchMapping: "rest",
}
# Fields that hold only layout, punctuation or a copy of the source's spelling.
_LAYOUT_FIELDS = """
    lpar rpar lbrace rbrace lbracket rbracket comma trailing_comma colon first_colon second_colon
    dot equal semicolon separator header footer indent leading_lines lines_after_decorators
"""
_PARENTHESISED = (cst.Tuple, cst.GeneratorExp, cst.NamedExpr, cst.Yield, cst.IfExp, cst.Lambda)
_WRAPPING = re.compile(r"(?P<comma>,?) *\n\s*")
_CLOSING = (")", "]", "}")


@cache
def fields_of(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    """The fields of a node that carry meaning, in an order that LibCST's version cannot change."""
    names = []
    for field in dataclasses.fields(kind):
        if "whitespace" not in field.name and field.name not in _LAYOUT_FIELDS.split():
            names.append(field.name)
    return tuple(sorted(names))


@cache
def is_one_of(kind: type, kinds: tuple[type, ...]) -> bool:
    return any(base in kinds for base in kind.__mro__)


def values_of(node: cst.CSTNode, field: str) -> Sequence[cst.CSTNode | str]:
    value = getattr(node, field)
    if isinstance(value, (list, tuple)):
        return value
    if not value or value is cst.MaybeSentinel.DEFAULT:
        return ()
    return (value,)


def children(node: cst.CSTNode) -> list[cst.CSTNode]:
    found = []
    for field in fields_of(type(node)):
        for value in values_of(node, field):
            if not isinstance(value, str):
                found.append(value)
    return found


def walk(root: cst.CSTNode, *, leaves: tuple[type[cst.CSTNode], ...] = ()) -> Iterator[cst.CSTNode]:
    """Every node, parents first. What is inside a node of the kinds in `leaves` is left out."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if not is_one_of(type(node), leaves):
            stack += children(node)


def holds(root: cst.CSTNode, *kinds: type) -> bool:
    """Whether a tree has a node of one of these kinds."""
    return any(is_one_of(type(node), kinds) for node in walk(root))


def names_in(root: cst.CSTNode) -> set[str]:
    """Every name in a tree, those of attributes and keywords too."""
    return {node.value for node in walk(root) if type(node) is cst.Name}


def dotted(node: cst.CSTNode | None) -> tuple[str, ...]:
    """`a.b.c` as its three names. Empty for any other expression."""
    names: list[str] = []
    while type(node) is cst.Attribute:
        names.insert(0, node.attr.value)
        node = node.value
    if type(node) is cst.Name:
        return (node.value, *names)
    return ()


def last_name(node: cst.CSTNode | None) -> str:
    """`c` of `a().b.c`, or of `c` alone. Empty for any other expression."""
    if isinstance(node, cst.Attribute):
        return node.attr.value
    if isinstance(node, cst.Name):
        return node.value
    return ""


def source_of(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node)


def one_line(node: cst.CSTNode) -> str:
    """Its source as it would be if it were not wrapped, for a message."""
    source = source_of(node)
    if "\n" not in source:
        return source
    code, _ = mask(source)
    needs_comma = any(isinstance(n, cst.Tuple) and len(n.elements) == 1 for n in walk(node))
    pieces = []
    done = 0
    for gap in _WRAPPING.finditer(code):
        is_at_bracket = code[gap.start() - 1] in "([{" or code.startswith(_CLOSING, gap.end())
        comma = gap["comma"] if needs_comma or not is_at_bracket else ""
        pieces += [source[done : gap.start()], comma, "" if is_at_bracket else " "]
        done = gap.end()
    return "".join([*pieces, source[done:]])


def bare_line(node: cst.CSTNode) -> str:
    """Like `one_line`, without the parentheses that a formatter puts around what it wraps."""
    source = one_line(node)
    if isinstance(node, _PARENTHESISED):
        return source
    for _ in getattr(node, "lpar", ()):
        source = source[1:-1].strip()
    return source


def statements_of(suite: cst.BaseSuite) -> list[cst.CSTNode]:
    """A block's statements, however they are spread over lines, but for those that do nothing."""
    statements: list[cst.CSTNode] = []
    for line in suite.body:
        if isinstance(line, cst.SimpleStatementLine):
            statements += line.body
        else:
            statements.append(line)
    return [statement for statement in statements if not does_nothing(statement)]


def does_nothing(statement: cst.CSTNode) -> bool:
    """Whether it is a docstring or a bare annotation."""
    match statement:
        case cst.Expr(value=cst.SimpleString() | cst.ConcatenatedString()):
            return True
        case cst.AnnAssign(value=None):
            return True
    return False


def names_bound_by(node: cst.CSTNode) -> list[str]:
    """The names that this node itself binds, imports aside."""
    field = BINDING_FIELDS.get(type(node))
    if not field or not getattr(node, field):
        return []
    parts = walk(getattr(node, field), leaves=(cst.Attribute, cst.Subscript))
    return [part.value for part in parts if isinstance(part, cst.Name)]
