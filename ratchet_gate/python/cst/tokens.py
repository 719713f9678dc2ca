"""Spell a tree out as a flat list of parts, without its layout and annotations.

Baselines store hashes of these parts, so their spelling can never change. They are built from
LibCST's public node and field names, with empty fields left out, so that a new release of LibCST
or Python changes nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import libcst as cst

from ratchet_gate.python.cst import strings, syntax

_TYPE_FIELDS = ("annotation", "returns", "type_parameters")
# How many tokens of the source a node owns, where that is not one. An element owns the comma or
# bracket after it.
_OWN_TOKENS: dict[type[cst.CSTNode], int] = {
    cst.Assign: 0,
    cst.AugAssign: 0,
    cst.BinaryOperation: 0,
    cst.BooleanOperation: 0,
    cst.Comparison: 0,
    cst.ComparisonTarget: 0,
    cst.Expr: 0,
    cst.Index: 0,
    cst.Parameters: 0,
    cst.Tuple: 0,
    cst.UnaryOperation: 0,
    cst.WithItem: 0,
    cst.CompFor: 2,
    cst.DictElement: 2,
    cst.For: 2,
    cst.IfExp: 2,
    cst.Lambda: 2,
    cst.ListComp: 2,
    cst.SetComp: 2,
    cst.DictComp: 3,
}


@dataclass(frozen=True)
class Word:
    """An attribute, keyword or imported name: always spelt out, and never a variable."""

    value: str


Part = cst.CSTNode | Word | str


def flatten(roots: Sequence[Part]) -> Iterator[Part]:
    """Each node, followed by its parts. It loops: expressions nest deeper than Python recurses."""
    stack = list(reversed(roots))
    while stack:
        part = stack.pop()
        yield part
        if not isinstance(part, (str, Word)):
            stack += reversed(parts_of(part))


def own_size(node: cst.CSTNode) -> int:
    """How many tokens of the source belong to a node, and not to its children."""
    size = _OWN_TOKENS.get(type(node), 1)
    if type(node) is cst.Call and not node.args:
        return size + 1  # the `)` of `f()`
    if type(node) is cst.Arg and node.keyword:
        return size + 1  # the `=` of `f(a=1)`
    return size


def parts_of(node: cst.CSTNode) -> list[Part]:
    if type(node) is cst.Name:
        return []
    if type(node) is cst.Attribute:
        return ["(attribute", node.value, Word(node.attr.value), ")"]
    if type(node) is cst.Arg and node.keyword:
        return ["(keyword", Word(node.keyword.value), node.value, ")"]
    if type(node) in strings.STRINGS:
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
        return parts_of(cst.Assign([cst.AssignTarget(node.target)], node.value))
    if type(node) is cst.IndentedBlock or type(node) is cst.SimpleStatementSuite:
        return ["(block", *syntax.statements_of(node), ")"]
    return _parts_by_field(node)


def _parts_by_field(node: cst.CSTNode) -> list[Part]:
    parts: list[Part] = [f"({type(node).__name__}"]
    if type(node) is cst.FormattedStringExpression and node.equal:
        parts.append("=")
    for field in syntax.fields_of(type(node)):
        values = syntax.values_of(node, field)
        if values and field not in _TYPE_FIELDS:
            parts.append(f"{field}=")
            parts += values
    parts.append(")")
    return parts


def _import_parts(node: cst.ImportAlias | cst.ImportFrom) -> list[Part]:
    if isinstance(node, cst.ImportAlias):
        names = syntax.dotted(node.name)
        if node.asname:
            names += syntax.dotted(node.asname.name)
        return ["(import", *map(Word, names), ")"]
    module = map(Word, syntax.dotted(node.module))
    return [f"(from {len(node.relative)}", *module, *syntax.values_of(node, "names"), ")"]


def _string_parts(node: cst.CSTNode) -> list[Part]:
    first = strings.pieces_of(node)[0]
    kind = getattr(first, "prefix", "").strip("rfu")  # bytes or a template
    parts: list[Part] = [f"(string {kind}"]
    for part in strings.content_of(node):
        parts.append(f"text {part!a}" if isinstance(part, str) else part)
    parts.append(")")
    return parts
