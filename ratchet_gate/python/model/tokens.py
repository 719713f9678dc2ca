"""Spell a node out as tokens and inner nodes, without layout, docstrings and annotations.

Shapes, the keys of steps and the comparison of copies are all made from this.
"""

import ast
from functools import cache
from itertools import repeat
from typing import Any

from ratchet_gate.python.model import nodes
from ratchet_gate.python.model.nodes import Item


class Word(str):
    """An attribute, a keyword or an imported name, which is never a variable."""

    __slots__ = ()


class Literal(str):
    __slots__ = ()


Part = ast.AST | Item | str

# By the names of nodes. `a>b` puts the token `a` before each value of the field `b`, and `$` marks
# a field that names a variable. Any other word is a field if the node has it, and else a token.
_FORMS = {
    "Attribute": "value . attr",
    "Subscript": "value [ slice ]",
    "Slice": "lower : upper :>step",
    "BinOp": "left op right",
    "UnaryOp": "op operand",
    "IfExp": "body if test else orelse",
    "NamedExpr": "target := value",
    "Lambda": "lambda args : body",
    "Await": "await value",
    "Yield": "yield value",
    "YieldFrom": "yield from value",
    "Starred": "*>value",
    "ListComp": "[ elt generators ]",
    "SetComp": "{ elt generators }",
    "DictComp": "{ key : value generators }",
    "GeneratorExp": "( elt generators",
    "comprehension": "async>is_async for target in iter if>ifs",
    "FormattedValue Interpolation": "{ value !>conversion format_spec",
    "Expr": "value",
    "AnnAssign": "target = value",
    "Return": "return value",
    "Raise": "raise exc from>cause",
    "Assert": "assert test msg",
    "Delete": "del targets",
    "Global": "global ,>$names",
    "Nonlocal": "nonlocal ,>$names",
    "Import": "import names",
    "ImportFrom": "from .>level module names",
    "alias": ", name asname",
    "If": "if test :",
    "While": "while test :",
    "For": "for target in iter :",
    "AsyncFor": "async for target in iter :",
    "With": "with items :",
    "AsyncWith": "async with items :",
    "withitem": "context_expr as>optional_vars",
    "Try": "try :",
    "TryStar": "try' :",
    "ExceptHandler": "except type as>$name :",
    "FunctionDef": "@>decorator_list def $name args :",
    "AsyncFunctionDef": "@>decorator_list async def $name args :",
    "ClassDef": "@>decorator_list class $name ,>bases keywords :",
    "keyword": "arg = value",
    "TypeAlias": "type name = value",
    "Match": "match subject",
    "match_case": "case pattern if>guard :",
    "MatchValue": "value",
    "MatchSequence": "( ,>patterns",
    "MatchStar": "* $name",
    "MatchAs": "pattern $name",
    "MatchOr": "|>patterns",
}
_OPERATORS = """Add + Sub - Mult * MatMult @ Div / FloorDiv // Mod % Pow ** LShift << RShift >>
    BitOr | BitXor ^ BitAnd & Invert ~ UAdd + USub - Eq == NotEq != Lt < LtE <= Gt > GtE >=
    And and Or or Not not Is is In in Pass pass Break break Continue continue""".split()  # noqa: SIM905
_TOKENS = dict(zip(_OPERATORS[::2], _OPERATORS[1::2], strict=True))
_TOKENS |= {"IsNot": "is not", "NotIn": "not in"}
_BY_KIND = {"/": "positional", "=": "named"}
_OPENINGS = {ast.List: ["["], ast.Set: ["{"], ast.Dict: ["{"], ast.Tuple: []}


def parts_of(node: Any) -> list[Part]:
    """Of any node but a name. Each token, word and name counts as one in the size of code."""
    kind: type = type(node)
    if kind is Item:
        if node.keyword:
            return [",", Word(node.keyword), "=", node.value]
        return [",", node.key, ":", node.value] if node.key else [node.star or ",", node.value]
    if kind is ast.Call:
        return [node.func, "(", *(nodes.items_of(node) or ")")]
    if kind is ast.Assign:
        return [*(part for target in node.targets for part in (target, "=")), node.value]
    if kind in _OPENINGS:
        return [*_OPENINGS[kind], *nodes.items_of(node)]
    if kind is ast.Constant or kind is ast.MatchSingleton:
        return [_literal(node.value)]
    form = _form_of(kind)
    return _by_form(node, form) if form else _without_form(node)


def _literal(value: object) -> str:
    if value is None or isinstance(value, bool):
        return Word(value)
    return Literal(hex(value) if isinstance(value, int) else repr(value))


def _template(node: Any) -> Literal:
    """Two fillers show where the fields are. A t-string also tells the names of its variables."""
    texts = dict.fromkeys(repr(nodes.text_around_fields(node, filler)) for filler in "01")
    names = map(nodes.last_name, nodes.walk(node)) if type(node) is nodes.TemplateStr else ()
    return Literal(" ".join([*texts, *names]))


def _without_form(node: Any) -> list[Part]:
    parts: list[Part] = []
    if isinstance(node, nodes.TEMPLATES):
        return [_template(node), *nodes.fields_in(node)]
    if isinstance(node, ast.BoolOp):
        for value in node.values:
            parts += [node.op, value]
        return parts[1:]
    if isinstance(node, ast.Compare):
        for pair in zip(node.ops, node.comparators, strict=True):
            parts += pair
        return [node.left, *parts]
    if isinstance(node, ast.MatchMapping):
        entries = map(Item, node.keys, node.patterns, repeat(""), repeat(""), node.keys)
        return ["{", *entries, *([ast.Name(node.rest)] if node.rest else [])]
    if isinstance(node, ast.MatchClass):
        keywords = map(Item, node.kwd_patterns, node.kwd_patterns, node.kwd_attrs)
        return [node.cls, "(", *node.patterns, *keywords]
    if isinstance(node, ast.AugAssign):
        return [node.target, f"{_TOKENS[type(node.op).__name__]}=", node.value]
    if isinstance(node, ast.arguments):
        for each in nodes.parameters_in(node):
            parts += [_BY_KIND.get(each.kind, each.kind), ast.Name(each.name)]
            parts += ["=", each.default] if each.default else []
        return parts
    if isinstance(node, nodes.Clause):
        return [node.word, ":"]
    return [_TOKENS.get(type(node).__name__, type(node).__name__)]


@cache
def _form_of(kind: type[ast.AST]) -> list[tuple[str, str, bool]]:
    """Each entry has a token, a field, and whether that field names a variable."""
    form = next((form for names, form in _FORMS.items() if kind.__name__ in names.split()), "")
    entries = []
    for word in form.split():
        token, _, field = word.rpartition(">")
        if field.lstrip("$") in kind._fields:
            entries.append((token, field.lstrip("$"), field.startswith("$")))
        else:
            entries.append((word, "", False))
    return entries


def _by_form(node: ast.AST, form: list[tuple[str, str, bool]]) -> list[Part]:
    parts: list[Part] = []
    for token, field, is_variable in form:
        if not field:
            parts.append(token)
            continue
        values = getattr(node, field)
        for value in values if type(values) is list else (values,):
            if type(value) is int:
                parts += [f"{token}{value}"] if value > 0 else []
            elif value is not None:
                if token:
                    parts.append(token)
                if type(value) is str:
                    value = ast.Name(value) if is_variable else Word(value)
                parts.append(value)
    return parts
