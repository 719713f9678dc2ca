"""Questions about one function, class or assignment."""

import ast

from ratchet_gate.python.model import nodes
from ratchet_gate.python.model.memo import memoized
from ratchet_gate.python.model.nodes import Parameter
from ratchet_gate.python.model.statement import Statement

BINDING_DECORATORS = frozenset({"staticmethod", "classmethod"})


def declared_name(line: Statement) -> str:
    """`a` of a line that is only `a = 1`, `a: int = 1` or `a: int`."""
    match line.node:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""


def value_of(line: Statement) -> ast.expr | None:
    """What a line assigns to its one target."""
    assignment = nodes.assignment_in(line.node)
    return assignment[1] if assignment else None


def assigned_attributes(line: Statement) -> list[str]:
    """`a` and `b` of `self.a = self.b = 1`, and of `self.a, self.b = pair`."""
    match line.node:
        case ast.Assign(targets):
            parts = [each for target in targets for each in _unpacked(target)]
        case ast.AnnAssign(target):
            parts = [target]
        case _:
            return []
    return [names[1] for names in map(nodes.dotted, parts) if names[:-1] == ("self",)]


def _unpacked(target: ast.expr) -> list[ast.AST]:
    return list(nodes.walk(target, leaves=(ast.Attribute, ast.Subscript)))


def decorator_functions(definition: Statement) -> list[ast.expr]:
    """`a.b` of `@a.b`, and of `@a.b(c)`."""
    return [each.func if isinstance(each, ast.Call) else each for each in definition.decorators]


def decorator_names(definition: Statement) -> set[str]:
    return set(map(nodes.last_name, decorator_functions(definition)))


def is_static_or_class_method(function: Statement) -> bool:
    return bool(decorator_names(function) & BINDING_DECORATORS)


def is_decorated(function: Statement) -> bool:
    """Other than as a static or class method."""
    return bool(decorator_names(function) - BINDING_DECORATORS)


def bases_of(definition: Statement) -> list[ast.expr]:
    """Without `object`, and without their type arguments."""
    bases = [b.value if isinstance(b, ast.Subscript) else b for b in definition.node.bases]
    return [base for base in bases if nodes.dotted(base) != ("object",)]


def docstring_of(definition: Statement) -> str:
    if definition.body and definition.body[0].is_docstring:
        return nodes.text_around_fields(definition.body[0].node.value, "")
    return ""


def is_placeholder(function: Statement) -> bool:
    """Whether the body is only a docstring, `pass`, `...` or `raise NotImplementedError`."""
    match nodes.effective(function.node.body):
        case [] | [ast.Pass()]:
            return True
        case [ast.Expr(value)]:
            return nodes.is_constant(value, ...)
        case [ast.Raise(error)] | [ast.Assign(), ast.Raise(error)]:
            return (nodes.called_name(error) or nodes.last_name(error)) == "NotImplementedError"
    return False


@memoized
def parameters_of(function: Statement) -> list[Parameter]:
    """In order, without a method's `self` or `cls`."""
    every = nodes.parameters_in(function.node.args)
    return every[1:] if receiver_of(function) else every


def parameter_names(function: Statement, kinds: str = "/,=**") -> list[str]:
    return [each.name for each in parameters_of(function) if each.kind in kinds]


def positional_names(function: Statement) -> list[str]:
    return parameter_names(function, "/,")


def receiver_of(function: Statement) -> str | None:
    """The name of a method's `self` or `cls`."""
    positional: list[ast.arg] = function.node.args.posonlyargs or function.node.args.args
    if function.owner and positional and "staticmethod" not in decorator_names(function):
        return positional[0].arg
    return None


def is_example(line: Statement) -> bool:
    """Whether it is a docstring that doctest may run."""
    return line.is_docstring and ">>>" in line.text
