"""The shape of code: what is left without layout, comments, docstrings, annotations and local names.

Baselines store the digest of a function's body. The tokens are built from LibCST's public node and
field names, with empty fields left out, so that a new release of LibCST or Python changes nothing.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import libcst as cst

from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import digest

BINDING_DECORATORS = frozenset({"staticmethod", "classmethod"})
_TYPE_FIELDS = ("annotation", "returns", "type_parameters")
# How many tokens of the source a node owns, where that is not one. An element owns the comma or bracket after it.
_OWN_TOKENS: dict[type[cst.CSTNode], int] = {
    **dict.fromkeys(
        [cst.Expr, cst.Assign, cst.AugAssign, cst.Index, cst.Tuple, cst.Parameters, cst.WithItem], 0
    ),
    **dict.fromkeys([cst.BinaryOperation, cst.BooleanOperation, cst.UnaryOperation], 0),
    **dict.fromkeys([cst.Comparison, cst.ComparisonTarget], 0),
    **dict.fromkeys(
        [cst.For, cst.CompFor, cst.IfExp, cst.Lambda, cst.DictElement, cst.ListComp, cst.SetComp], 2
    ),
    cst.DictComp: 3,
}
_BINDING_FIELDS: dict[type[cst.CSTNode], str] = {
    **dict.fromkeys(
        [cst.AssignTarget, cst.AnnAssign, cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr],
        "target",
    ),
    **dict.fromkeys(
        [cst.AsName, cst.Param, cst.FunctionDef, cst.ClassDef, cst.MatchAs, cst.MatchStar], "name"
    ),
    cst.MatchMapping: "rest",
}


@dataclass(frozen=True)
class _Word:
    """An attribute, keyword or imported name: spelt out in the shape, and never a variable."""

    value: str


_Part = cst.CSTNode | _Word | str


@dataclass(frozen=True)
class Shape:
    digest: str
    size: int  # close to the number of tokens
    statements: int
    uses_receiver: bool  # `self` or `cls`
    free_names: frozenset[str]
    identifiers: frozenset[str]  # what every copy must spell the same
    words: frozenset[str]  # the identifiers, and the words in strings


@syntax.memoized
def body_shape(function: Statement) -> Shape:
    node = syntax.function_of(function)
    # Python reads a function's own name from outside it; a renamed copy calls itself by its new name.
    known = {} if function.owner else {function.name: "itself"}
    known |= {p.name.value: f"{p.star}{n}" for n, p in enumerate(syntax.parameters_of(function))}
    if receiver := syntax.receiver_of(function):
        known[receiver] = "self"
    kind = ["async"] if node.asynchronous else []
    return _shape([*kind, *syntax.statements_of(node.body)], known, _local_names(node.body))


def signature_digest(function: Statement) -> str:
    node = syntax.function_of(function)
    return plain_shape([*node.decorators, node.params]).digest


@syntax.memoized
def content_digest(unit: Statement) -> str:
    """Equal for two versions of a definition or line that differ in nothing but their own name."""
    match node := syntax.parse(unit):
        case cst.FunctionDef():
            return digest(signature_digest(unit), body_shape(unit).digest)
        case cst.ClassDef():
            return _shape([node], {unit.name: "itself"}, set()).digest
    return plain_shape([node]).digest


def fragment_digest(node: cst.CSTNode, unit: Statement) -> str:
    """Of a part of a unit, with the variables of its function numbered."""
    return _shape(
        [node], {}, _local_names(syntax.parse(unit)) if unit.keyword == "def" else set()
    ).digest


def plain_shape(nodes: Iterable[cst.CSTNode]) -> Shape:
    """A shape in which every name is spelt out."""
    return _shape(list(nodes), {}, set())


def _shape(roots: Sequence[_Part], known: Mapping[str, str], local_names: set[str]) -> Shape:
    tokens, numbered = [], dict(known)
    free, identifiers, words = set(), set(), set()
    size = statements = 0
    for part in _flatten(roots):
        if isinstance(part, str):
            tokens.append(part)
        elif isinstance(part, _Word):
            tokens.append(f"word {part.value}")
            identifiers.add(part.value)
            size += 1
        elif isinstance(part, cst.Name):
            if part.value in known or part.value in local_names:
                tokens.append(
                    "local "
                    + numbered.setdefault(part.value, str(len(numbered) - len(known)) + "v")
                )
            else:
                tokens.append(f"free {part.value}")
                free.add(part.value)
            size += 1
        else:
            size += _tokens_of(part)
            statements += isinstance(part, cst.BaseSmallStatement | cst.BaseCompoundStatement)
            if isinstance(part, strings.STRINGS):
                text = " ".join(
                    piece for piece in strings.content_of(part) if isinstance(piece, str)
                )
                words.update(re.findall(r"[^\W\d]\w+", text))
    identifiers |= free
    return Shape(
        digest=digest(*tokens),
        size=size,
        statements=statements,
        uses_receiver="local self" in tokens,
        free_names=frozenset(free),
        identifiers=frozenset(identifiers),
        words=frozenset(words | identifiers),
    )


def _tokens_of(node: cst.CSTNode) -> int:
    is_empty_or_named = (
        getattr(node, "args", None) in ((), []) or getattr(node, "keyword", None) is not None
    )
    return (
        _OWN_TOKENS.get(type(node), 1) + is_empty_or_named
    )  # the `)` of `f()`, the `=` of `f(a=1)`


def _flatten(roots: Sequence[_Part]) -> Iterator[_Part]:
    """Each node, followed by its parts. A loop, since long expressions nest deeper than Python recurses."""
    stack = list(reversed(roots))
    while stack:
        part = stack.pop()
        yield part
        if isinstance(part, cst.CSTNode):
            stack += reversed(_parts(part))


def _parts(node: cst.CSTNode) -> list[_Part]:
    match node:
        case cst.Name():
            return []
        case cst.Integer():
            return [f"number {int(node.value.replace('_', ''), 0):x}"]
        case cst.Float() | cst.Imaginary():
            return [f"number {node.evaluated_value!r}"]
        case cst.Attribute():
            return ["(attribute", node.value, _Word(node.attr.value), ")"]
        case cst.Arg(keyword=cst.Name(value=keyword)):
            return ["(keyword", _Word(keyword), node.value, ")"]
        case cst.MatchKeywordElement():
            return ["(keyword", _Word(node.key.value), node.pattern, ")"]
        case cst.ImportAlias():
            names = [*syntax.dotted(node.name), *syntax.dotted(node.asname and node.asname.name)]
            return ["(import", *map(_Word, names), ")"]
        case cst.ImportFrom():
            imported = [node.names] if isinstance(node.names, cst.ImportStar) else node.names
            return [
                f"(from {len(node.relative)}",
                *map(_Word, syntax.dotted(node.module)),
                *imported,
                ")",
            ]
        case cst.AnnAssign(value=cst.BaseExpression() as value):
            return _parts(cst.Assign([cst.AssignTarget(node.target)], value))
        case cst.BaseSuite():
            return ["(block", *syntax.statements_of(node), ")"]
        case _ if isinstance(node, strings.STRINGS):
            first = strings.pieces_of(node)[0]
            kind = getattr(first, "prefix", "").strip("rfu")  # bytes or a template
            content = strings.content_of(node)
            return [
                f"(string {kind}",
                *(f"text {p!a}" if isinstance(p, str) else p for p in content),
                ")",
            ]
    parts: list[_Part] = [f"({type(node).__name__}"]
    if isinstance(node, cst.FormattedStringExpression) and node.equal:
        parts.append("=")
    for field in syntax.fields_of(type(node)):
        if field not in _TYPE_FIELDS and (values := syntax.values_of(node, field)):
            parts += [f"{field}=", *values]
    return [*parts, ")"]


def _local_names(body: cst.CSTNode) -> set[str]:
    """The variables that a function binds, in nested functions too. A nested class's members are none."""
    bound: set[str] = set()
    declared_global: set[str] = set()
    for node in syntax.walk(body, leaves=(cst.ClassDef, cst.ImportAlias)):
        if isinstance(node, cst.Global):
            declared_global.update(item.name.value for item in node.names)
        bound.update(names_bound_by(node))
    return bound - declared_global


def names_bound_by(node: cst.CSTNode) -> list[str]:
    """The names that this node itself binds, imports aside."""
    field = _BINDING_FIELDS.get(type(node))
    target = getattr(node, field) if field else None
    names = syntax.walk(target, leaves=(cst.Attribute, cst.Subscript)) if target else []
    return [name.value for name in names if isinstance(name, cst.Name)]
