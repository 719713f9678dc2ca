"""Walk `ast` nodes, and answer small questions about them.

No walk enters a block, since each line of that is a `Statement` of its own. Nor does one recurse:
an expression can nest deeper than Python's stack allows.
"""

import ast
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple


def _newer(name: str, base: type, *fields: str) -> Any:
    """A kind of node that the running Python may lack."""
    return getattr(ast, name, None) or type(name, (base,), {"_fields": fields})


TypeAlias = _newer("TypeAlias", ast.stmt, "name", "type_params", "value")
TemplateStr = _newer("TemplateStr", ast.expr, "values")
Clause = _newer("Clause", ast.stmt, "word")  # `else` or `finally`, for which no Python has a node
TryStar = _newer("TryStar", ast.Try, *ast.Try._fields)
TEMPLATES = (ast.JoinedStr, TemplateStr)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SUSPENDING = (ast.Await, ast.Yield, ast.YieldFrom)
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")
_NO_CHILDREN = ("ctx", "op", "ops", "type_comment", "type_params", "kind", "id", "attr")


class Item(NamedTuple):
    """An argument of a call, or an entry of a list, tuple, set or dictionary."""

    node: Any  # where it starts
    value: Any
    keyword: str = ""
    star: str = ""
    key: ast.expr | None = None


class Parameter(NamedTuple):
    node: ast.arg
    kind: str  # "/" if only by position, "," if either way, "=" if only by keyword, "*" or "**"
    default: ast.expr | None = None

    @property
    def name(self) -> str:
        return self.node.arg

    @property
    def star(self) -> str:
        return self.kind if "*" in self.kind else ""


@cache
def _fields_of(kind: type[ast.AST]) -> list[str]:
    left_out = _NO_CHILDREN if issubclass(kind, ast.expr) else _NO_CHILDREN + _BLOCKS
    fields = [field for field in kind._fields if field not in left_out]
    if kind in (*FUNCTIONS, ast.ClassDef, TypeAlias):
        fields.append("type_params")
    return fields


def children(node: ast.AST) -> list[ast.AST]:
    found = []
    kind: type = type(node)
    for field in _fields_of(kind):
        value = getattr(node, field, None)
        if type(value) is list:
            found += [each for each in value if isinstance(each, ast.AST)]
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def walk(root: ast.AST, *, leaves: tuple[type, ...] = ()) -> Iterator[ast.AST]:
    """Every node, parents first. What is inside a node of the kinds in `leaves` is left out."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if type(node) is not ast.Name and not isinstance(node, leaves):
            stack += reversed(children(node))


def holds(root: ast.AST, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in walk(root))


def names_in(root: ast.AST) -> set[str]:
    """Those of attributes too."""
    return set(map(last_name, walk(root))) - {""}


def dotted(node: ast.AST | None) -> tuple[str, ...]:
    """`a.b.c` as its three names. Empty for any other expression."""
    names: tuple[str, ...] = ()
    while type(node) is ast.Attribute:
        names = (node.attr, *names)
        node = node.value
    return (node.id, *names) if type(node) is ast.Name else ()


def last_name(node: ast.AST | None) -> str:
    """`c` of `a().b.c`, or of `c` alone. Empty for any other expression."""
    if type(node) is ast.Attribute:
        return node.attr
    return node.id if type(node) is ast.Name else ""


def called_name(node: ast.AST | None) -> str:
    """`b` of `a.b()`. Empty if it is no call."""
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def is_constant(node: ast.AST | None, *values: object) -> bool:
    """Whether it is a literal of one of these values. `0` is not `False` here."""
    if not isinstance(node, ast.Constant):
        return False
    return any(type(node.value) is type(each) and node.value == each for each in values)


def is_string(node: ast.AST | None) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, (str, bytes))
    return isinstance(node, TEMPLATES)


def fields_in(string: ast.AST) -> list[ast.AST]:
    """Those of an f-string or t-string."""
    return [each for each in getattr(string, "values", ()) if not isinstance(each, ast.Constant)]


def text_around_fields(node: ast.AST | None, filler: str) -> str:
    """A string's text, with `filler` in the place of each field. Empty for any other node."""
    if not is_string(node):
        return ""
    text = ""
    for part in getattr(node, "values", [node]):
        value: Any = part.value if isinstance(part, ast.Constant) else filler
        text += value.decode("latin-1") if isinstance(value, bytes) else value
    return text


def text_of(node: ast.AST | None) -> str | None:
    """The value of a string without fields, or of a sum of such. None for any other node."""
    terms: list[Any] = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        terms.append(node.right)
        node = node.left
    terms.append(node)
    if not all(is_string(term) and not fields_in(term) for term in terms):
        return None
    return "".join(text_around_fields(term, "") for term in reversed(terms))


def items_of(node: ast.AST) -> list[Item]:
    """Empty for any node but a call or a display."""
    if isinstance(node, ast.Call):
        items = list(map(_item, node.args))
        for each in node.keywords:
            items.append(Item(each, each.value, each.arg or "", "" if each.arg else "**"))
        return items
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return [Item(key or value, value, "", "" if key else "**", key) for key, value in pairs]
    return list(map(_item, getattr(node, "elts", ())))


def _item(node: ast.expr) -> Item:
    if isinstance(node, ast.Starred):
        return Item(node, node.value, star="*")
    return Item(node, node)


def parameters_in(arguments: ast.arguments) -> list[Parameter]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    found = []
    for node, default in zip(positional, defaults, strict=True):
        found.append(Parameter(node, "/" if node in arguments.posonlyargs else ",", default))
    if arguments.vararg:
        found.append(Parameter(arguments.vararg, "*"))
    for node, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        found.append(Parameter(node, "=", default))
    if arguments.kwarg:
        found.append(Parameter(arguments.kwarg, "**"))
    return found


def assignment_in(node: ast.AST | None) -> tuple[ast.expr, ast.expr] | None:
    """The one target and the value of an assignment, whether or not it is annotated."""
    match node:
        case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
            return target, value
    return None


def does_nothing(statement: ast.AST) -> bool:
    """Whether it is a docstring or a bare annotation."""
    if type(statement) is ast.Expr:
        return type(statement.value) is ast.Constant and is_string(statement.value)
    return type(statement) is ast.AnnAssign and not statement.value


def effective(block: Sequence[ast.stmt]) -> list[ast.stmt]:
    return [statement for statement in block if not does_nothing(statement)]
