"""Questions about one function or class."""

import re

import libcst as cst

from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.text.statement import Statement

BINDING_DECORATORS = frozenset({"staticmethod", "classmethod"})
_NAME_AND_SIGN = re.compile(r"[^\s.\[(,]+[\s\\]*[:=]")


def function_of(statement: Statement) -> cst.FunctionDef:
    return cst.ensure_type(fragments.parse(statement), cst.FunctionDef)


def header_of(definition: Statement) -> cst.ClassDef:
    """A class without its decorators and body."""
    return cst.ensure_type(fragments.parse_line(definition), cst.ClassDef)


def signature_of(function: Statement) -> cst.FunctionDef:
    """A function without its decorators and body, which may be long."""
    return cst.ensure_type(fragments.parse_line(function), cst.FunctionDef)


def declared_name(line: Statement) -> str:
    """`a` of a line that is only `a = 1`, `a: int = 1` or `a: int`."""
    if line.keyword or not _NAME_AND_SIGN.match(line.code):
        return ""
    match fragments.parse_line(line):
        case cst.SimpleStatementLine([cst.Assign([cst.AssignTarget(cst.Name(name))])]):
            return name
        case cst.SimpleStatementLine([cst.AnnAssign(cst.Name(name))]):
            return name
    return ""


def decorators_of(definition: Statement) -> list[cst.BaseExpression]:
    found = []
    for line in definition.decorators:
        [decorator] = header_of(line).decorators
        found.append(decorator.decorator)
    return found


def decorator_names(definition: Statement) -> set[str]:
    """`b` of `@a.b`, and of `@a.b(c)`."""
    names = set()
    for decorator in decorators_of(definition):
        if isinstance(decorator, cst.Call):
            decorator = decorator.func
        names.add(syntax.last_name(decorator))
    return names


def is_static_or_class_method(function: Statement) -> bool:
    return bool(decorator_names(function) & BINDING_DECORATORS)


def base_names(definition: Statement) -> list[tuple[str, ...]]:
    """The dotted name of each base but `object`, without its type arguments."""
    found = []
    for base in header_of(definition).bases:
        node = base.value
        if isinstance(node, cst.Subscript):
            node = node.value
        if syntax.dotted(node) != ("object",):
            found.append(syntax.dotted(node))
    return found


def docstring_of(function: Statement) -> str:
    """Only its first line is parsed, since the whole function may be long."""
    if function.body and '"' in function.body[0].code:
        match fragments.parse_line(function.body[0]):
            case cst.SimpleStatementLine([cst.Expr(text)]):
                return strings.text_of(text) or ""
    return ""


def is_placeholder(function: Statement) -> bool:
    """Whether the body is only a docstring, `pass`, `...` or `raise NotImplementedError`."""
    match syntax.statements_of(function_of(function).body):
        case [] | [cst.Pass()] | [cst.Expr(value=cst.Ellipsis())]:
            return True
        case [cst.Raise(exc=error)] | [cst.Assign(), cst.Raise(exc=error)]:
            if isinstance(error, cst.Call):
                error = error.func
            return syntax.last_name(error) == "NotImplementedError"
    return False


def parameters_of(function: Statement) -> list[cst.Param]:
    """In order, without a method's `self` or `cls`."""
    params = signature_of(function).params
    every = [*_positional(function), params.star_arg, *params.kwonly_params, params.star_kwarg]
    receiver = receiver_of(function)
    found = []
    for param in every:
        if isinstance(param, cst.Param) and param.name.value != receiver:
            found.append(param)
    return found


def parameter_names(function: Statement) -> list[str]:
    return [param.name.value for param in parameters_of(function)]


def positional_names(function: Statement) -> list[str]:
    """Of the parameters that can be passed by position, without a method's `self` or `cls`."""
    receiver = receiver_of(function)
    return [param.name.value for param in _positional(function) if param.name.value != receiver]


def receiver_of(function: Statement) -> str | None:
    """The name of a method's `self` or `cls`."""
    positional = _positional(function)
    if function.owner and positional and "staticmethod" not in decorator_names(function):
        return positional[0].name.value
    return None


def _positional(function: Statement) -> list[cst.Param]:
    params = signature_of(function).params
    return [*params.posonly_params, *params.params]
