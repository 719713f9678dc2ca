"""Whether a decorator may register what it is put on."""

import ast

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, definitions, nodes
from ratchet_gate.python.model.effects import is_inert

_PLAIN = """
    builtins.property builtins.staticmethod builtins.classmethod abc.abstractmethod typing.final
    typing.runtime_checkable functools.cache functools.lru_cache functools.cached_property
    functools.total_ordering functools.wraps contextlib.contextmanager
    contextlib.asynccontextmanager dataclasses.dataclass enum.unique
"""
_ONLY_LOOK = ("signature", "iscoroutinefunction", "isgeneratorfunction", "wraps", "cast")


def has_active_decorator(definition: Statement, facts: Facts) -> bool:
    """One that may register it, or change it."""
    decorators = definitions.decorator_functions(definition)
    return any(
        facts.resolver.meaning(each, definition) not in _PLAIN.split() for each in decorators
    )


def may_be_registered(definition: Statement, facts: Facts) -> bool:
    """A decorator of the project's own that only wraps a function does not."""
    functions = definitions.decorator_functions(definition)
    for decorator, function in zip(definition.decorators, functions, strict=True):
        layers = 1 if decorator is function else 2
        match facts.resolver.meanings(nodes.dotted(function), definition.scope):
            case [Statement(kind="def") as own] if definition.kind == "def":
                is_plain = _only_wraps(own, layers, facts)
            case [meaning, *_]:
                is_plain = meaning in _PLAIN.split()
        if not is_plain:
            return True
    return False


def _only_wraps(decorator: Statement, layers: int, facts: Facts) -> bool:
    """Whether it only defines a function and returns that. So many layers run at once."""
    inner = [each for each in decorator.members.values() if each.kind == "def"]
    if not inner or any(has_active_decorator(each, facts) for each in [decorator, *inner]):
        return False
    if not all(map(_does_nothing_lasting, decorator.own_lines()[1:])):
        return False
    return layers == 1 or all(_only_wraps(each, 1, facts) for each in inner)


def _does_nothing_lasting(line: Statement) -> bool:
    match line.node:
        case ast.Assign([ast.Name()], value) | ast.Return(value) | ast.If(value) if value:
            calls = [node for node in nodes.walk(value) if isinstance(node, ast.Call)]
            names = [nodes.called_name(each.func) or nodes.called_name(each) for each in calls]
            return is_inert(value) or set(names) <= set(_ONLY_LOOK)
    return line.kind in ("else", "import") or line.is_docstring
