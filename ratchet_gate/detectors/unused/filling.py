"""Uses that only put something into a container or registry, which is no use of it."""

import ast
import re

from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import Use, definitions, nodes

_ALTERING = re.compile(r"append|extend|update|clear|discard|pop|(add|include|register)(_\w+)?")
_EMPTY_CONTAINERS = ("list", "dict", "set", "deque", "defaultdict", "Counter", "OrderedDict")
_KEPT_ALIVE = re.compile(r"task|future|thread|alive|keep|kept|ref(s|erence)", re.IGNORECASE)


def only_fills(use: Use, subject: Subject) -> bool:
    if subject.kind != "registry" and not _starts_empty(subject):
        return False
    match use.around():
        case [ast.Subscript(holder, ctx=ast.Store() | ast.Del()), *_]:
            return holder is use.node
        case [ast.Attribute(attr=method), ast.Call(function), ast.Expr()] if function is use.parent:
            return bool(_ALTERING.fullmatch(method))
    return use.node in map(_holder_of, definitions.decorator_functions(use.line))


def _holder_of(decorator: ast.expr) -> ast.expr | None:
    return decorator.value if isinstance(decorator, ast.Attribute) else None


def _starts_empty(subject: Subject) -> bool:
    """Unless it seems to be there so that Python does not free what it holds."""
    match definitions.value_of(subject.line):
        case ast.List([]) | ast.Dict([]):
            is_empty = True
        case value:
            is_empty = nodes.called_name(value) in _EMPTY_CONTAINERS
    return is_empty and not _KEPT_ALIVE.search(subject.name)
