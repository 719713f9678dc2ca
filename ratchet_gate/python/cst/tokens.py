"""Spell a tree out as a flat list of parts, without its layout and annotations.

Baselines store hashes of these parts, so their spelling can never change. They are built from
LibCST's public node and field names, with empty fields left out, so that a new release of LibCST
or Python changes nothing.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache

import libcst as cst

STRINGS = (cst.SimpleString, cst.ConcatenatedString, cst.FormattedString, cst.TemplatedString)
# Fields that hold only layout, punctuation, types or a copy of the source's spelling.
_LEFT_OUT = """
    lpar rpar lbrace rbrace lbracket rbracket comma trailing_comma colon first_colon second_colon
    dot equal semicolon separator header footer indent leading_lines lines_after_decorators
    annotation returns type_parameters
"""


@dataclass(frozen=True)
class Word:
    """An attribute, keyword or imported name: always spelt out, and never a variable."""

    value: str


Part = cst.CSTNode | Word | str


def flatten(roots: Sequence[Part], leaves: tuple[type, ...] = ()) -> Iterator[Part]:
    """Each node, followed by its parts. It loops: expressions nest deeper than Python recurses."""
    stack = list(reversed(roots))
    while stack:
        part = stack.pop()
        yield part
        if not isinstance(part, (str, Word)) and type(part) not in leaves:
            stack += reversed(_parts_of(part))


def statements_of(suite: cst.BaseSuite) -> list[cst.CSTNode]:
    """A block's statements, but for docstrings and bare annotations."""
    statements: list[cst.CSTNode] = []
    for line in suite.body:
        for statement in line.body if isinstance(line, cst.SimpleStatementLine) else [line]:
            match statement:
                case cst.Expr(cst.SimpleString() | cst.ConcatenatedString()):
                    continue
                case cst.AnnAssign(value=None):
                    continue
            statements.append(statement)
    return statements


def content_of(string: cst.CSTNode) -> list[str | cst.CSTNode]:
    """A string's text, with the fields of an f-string between its parts."""
    content: list[str | cst.CSTNode] = []
    for piece in _pieces_of(string):
        for part in _content_of_piece(piece):
            if content and isinstance(part, str) and isinstance(content[-1], str):
                content[-1] += part
            elif part:
                content.append(part)
    return content


def _parts_of(node: cst.CSTNode) -> list[Part]:
    if type(node) is cst.Name:
        return []
    if type(node) is cst.Attribute:
        return ["(attribute", node.value, Word(node.attr.value), ")"]
    if type(node) is cst.Arg and node.keyword:
        return ["(keyword", Word(node.keyword.value), node.value, ")"]
    if type(node) in STRINGS:
        return _string_parts(node)
    if type(node) is cst.Integer:
        return [f"number {int(node.value.replace('_', ''), 0):x}"]
    if type(node) is cst.Float or type(node) is cst.Imaginary:
        return [f"number {node.evaluated_value!r}"]
    if type(node) is cst.MatchKeywordElement:
        return ["(keyword", Word(node.key.value), node.pattern, ")"]
    if type(node) is cst.ImportAlias or type(node) is cst.ImportFrom:
        return _import_parts(node)
    if type(node) is cst.AnnAssign and node.value:
        return _parts_of(cst.Assign([cst.AssignTarget(node.target)], node.value))
    if type(node) is cst.IndentedBlock or type(node) is cst.SimpleStatementSuite:
        return ["(block", *statements_of(node), ")"]
    return _parts_by_field(node)


def _parts_by_field(node: cst.CSTNode) -> list[Part]:
    parts: list[Part] = [f"({type(node).__name__}"]
    if type(node) is cst.FormattedStringExpression and node.equal:
        parts.append("=")
    for field in _fields_of(type(node)):
        values = _values_of(node, field)
        if values:
            parts.append(f"{field}=")
            parts += values
    parts.append(")")
    return parts


def _import_parts(node: cst.ImportAlias | cst.ImportFrom) -> list[Part]:
    if isinstance(node, cst.ImportAlias):
        names = _dotted(node.name)
        if node.asname:
            names += _dotted(node.asname.name)
        return ["(import", *map(Word, names), ")"]
    module = map(Word, _dotted(node.module))
    return [f"(from {len(node.relative)}", *module, *_values_of(node, "names"), ")"]


def _string_parts(node: cst.CSTNode) -> list[Part]:
    first = _pieces_of(node)[0]
    kind = getattr(first, "prefix", "").strip("rfu")  # bytes or a template
    parts: list[Part] = [f"(string {kind}"]
    for part in content_of(node):
        parts.append(f"text {part!a}" if isinstance(part, str) else part)
    parts.append(")")
    return parts


@cache
def _fields_of(kind: type[cst.CSTNode]) -> list[str]:
    """Those that carry meaning, in an order that LibCST's version cannot change."""
    names = {field.name for field in fields(kind) if "whitespace" not in field.name}
    return sorted(names.difference(_LEFT_OUT.split()))


def _values_of(node: cst.CSTNode, field: str) -> Sequence[cst.CSTNode | str]:
    value = getattr(node, field)
    if isinstance(value, (list, tuple)):
        return value
    return [value] if value and value is not cst.MaybeSentinel.DEFAULT else []


def _dotted(node: cst.CSTNode | None) -> list[str]:
    if isinstance(node, cst.Attribute):
        return [*_dotted(node.value), node.attr.value]
    return [node.value] if isinstance(node, cst.Name) else []


def _pieces_of(string: cst.CSTNode) -> list[cst.CSTNode]:
    """The literals that stand side by side in it."""
    pieces: list[cst.CSTNode] = []
    while type(string) is cst.ConcatenatedString:
        pieces.append(string.left)
        string = string.right
    return [*pieces, string]


def _content_of_piece(piece: cst.CSTNode) -> Iterator[str | cst.CSTNode]:
    if isinstance(piece, cst.SimpleString):
        yield _unescaped(piece.raw_value, piece.prefix)
    elif isinstance(piece, cst.FormattedString | cst.TemplatedString):
        for part in piece.parts:
            if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
                yield _unescaped(part.value.replace("{{", "{").replace("}}", "}"), piece.prefix)
            else:
                yield part


def _unescaped(text: str, prefix: str) -> str:
    if "r" in prefix or "\\" not in text:
        return text
    escaped = text.encode("latin-1", "backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an unknown escape such as \d stays as it is
        return escaped.decode("unicode_escape", "backslashreplace")
