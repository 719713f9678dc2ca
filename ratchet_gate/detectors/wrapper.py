"""`wrapper`: a function that only passes its own arguments to another function of the repository."""

from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.shape import BINDING_DECORATORS, body_shape, plain_shape
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.facts.equivalence import same_value
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import Finding

# This many modules with one public function name follow a convention, such as a plug-in's.
_CONVENTION_FILES = 3
_BASES_WITHOUT_HOOKS = ("abc.ABC", "typing.Generic")


def find(unit: Statement, resolver: Resolver) -> Iterator[Finding]:
    if (
        unit.keyword != "def"
        or not unit.is_unconditional
        or unit.is_dunder
        or not narrow.may_forward(unit)
    ):
        return
    if unit.owner and not unit.is_private:
        return
    call = _lone_call(syntax.function_of(unit))
    callee = call and _callee(unit, call, resolver)
    if not (
        call and callee and _passes_unchanged(unit, call, callee, resolver)
    ) or _earns_its_place(unit, resolver):
        return
    where = f" in {callee.path}" if callee.name == unit.name else ""
    yield Finding(
        tag="wrapper",
        grade="likely" if unit.is_private else "heuristic",
        path=unit.path,
        line=unit.line,
        symbol=unit.symbol,
        message=f"`{unit.name}` only passes its arguments on to `{callee.symbol}`{where}.",
        advice=_advice(unit, callee),
        related=(callee.place,),
        shape=body_shape(unit).digest,
        excerpt=unit.excerpt(),
    )


def _advice(function: Statement, callee: Statement) -> str:
    if not function.owner and not callee.owner:
        if function.name == callee.name:
            return f"Import `{callee.name}` under its own name, and delete this definition."
        is_sole_caller = all(
            line is callee or function.holds(line) for line in callee.module.mentioning(callee.name)
        )
        if (
            callee.module is function.module
            and is_sole_caller
            and callee.is_private
            and not function.is_private
        ):
            return f"Rename `{callee.name}` to `{function.name}`, and delete this definition."
    return f"Call `{callee.symbol}` directly, and delete `{function.name}`."


def _lone_call(function: cst.FunctionDef) -> cst.Call | None:
    """The call that is the whole body: awaited in a coroutine, and plain in any other function."""
    narrows_a_type = (
        function.returns
        and {"TypeGuard", "TypeIs"} & plain_shape([function.returns.annotation]).words
    )
    if narrows_a_type or syntax.decorator_names(function) - BINDING_DECORATORS:
        return None
    match syntax.statements_of(function.body):
        case [cst.Return(value=value) | cst.Expr(value=value)]:
            if function.asynchronous:
                value = value.expression if isinstance(value, cst.Await) else None
            return value if isinstance(value, cst.Call) else None
    return None


def _callee(function: Statement, call: cst.Call, resolver: Resolver) -> Statement | None:
    """The function in our own source that is called, if it is named outright and not through an object."""
    names = syntax.dotted(call.func)
    own_names = {
        syntax.receiver_of(function),
        *(param.name.value for param in syntax.parameters_of(function)),
    }
    if not names or names[0] in own_names:
        return None
    callee = resolver.resolve_in(names, function.module, function)
    if not isinstance(callee, Statement) or callee.keyword != "def" or callee is function:
        return None
    if not callee.is_unconditional or not resolver.codebase.is_source(callee.path):
        return None
    node = syntax.function_of(callee)
    needs_an_instance = callee.owner and not syntax.decorator_names(node) & BINDING_DECORATORS
    is_bridge = bool(node.asynchronous) != bool(syntax.function_of(function).asynchronous)
    return None if needs_an_instance or is_bridge else callee


def _passes_unchanged(
    function: Statement, call: cst.Call, callee: Statement, resolver: Resolver
) -> bool:
    """Whether every call of the function would work as it is on the callee, names of positionals aside."""
    own = syntax.parameters_of(function)
    passed = {(arg.star, syntax.dotted(arg.value)): arg for arg in call.args}
    if len(call.args) != len(own) or passed.keys() != {
        (param.star, (param.name.value,)) for param in own
    }:
        return False
    theirs = {param.name.value: param for param in syntax.parameters_of(callee) if not param.star}
    own_positional, their_positional = _positional(function), _positional(callee)
    for param in (param for param in own if not param.star):
        name = param.name.value
        arg = passed["", (name,)]
        if name in own_positional:
            position = own_positional.index(name)
            receiving = their_positional[position] if position < len(their_positional) else ""
            if (
                arg.keyword and not receiving and arg.keyword.value == name
            ):  # the callee takes it by keyword only
                receiving = name
            is_in_place = (
                arg.keyword.value == receiving if arg.keyword else call.args.index(arg) == position
            )
        else:
            receiving = name
            is_in_place = syntax.dotted(arg.keyword) == (name,)
        their_default = theirs[receiving].default if receiving in theirs else None
        is_same_default = not param.default or same_value(
            (param.default, function), (their_default, callee), resolver
        )
        if not (is_in_place and is_same_default):
            return False
    return True


def _positional(function: Statement) -> list[str]:
    params = syntax.function_of(function).params
    names = (param.name.value for param in (*params.posonly_params, *params.params))
    return [name for name in names if name != syntax.receiver_of(function)]


def _earns_its_place(function: Statement, resolver: Resolver) -> bool:
    namesakes = (
        line for line in function.module.mentioning(function.name) if line.name == function.name
    )
    if any("overload" in decorator.code for line in namesakes for decorator in line.decorators):
        return True  # it is there to give the callee better types
    if function.owner and _is_hook(function, function.owner, resolver):
        return True
    if not function.is_private and (
        len({other.path for other in resolver.codebase.namesakes(function)}) + 1
        >= _CONVENTION_FILES
        or resolver.is_re_exported(function)
        or resolver.codebase.is_published(function.name)
    ):
        return True
    return any(
        _looks_up_or_patches(line, function, resolver)
        for line in resolver.codebase.lines_mentioning(function.name)
    )


def _is_hook(method: Statement, owner: Statement, resolver: Resolver) -> bool:
    """Whether a base or subclass has the name too, or a base that is out of sight may call it."""
    ancestors = [base for base in resolver.ancestors(owner) if base not in _BASES_WITHOUT_HOOKS]
    in_sight = [base for base in ancestors if isinstance(base, Statement)]
    is_called_static = method.decorators and len(method.module.mentioning(method.name)) > 1
    if len(in_sight) < len(ancestors) and not is_called_static:
        return True
    return any(
        method.name in relative.members for relative in (*in_sight, *resolver.subclasses(owner))
    )


def _looks_up_or_patches(line: Statement, function: Statement, resolver: Resolver) -> bool:
    """Whether the line reaches the function by its name in a string, or replaces it."""
    if line.code.startswith("__all__"):
        return False
    for node in syntax.walk(syntax.parse_line(line), leaves=strings.STRINGS):
        if isinstance(node, cst.AssignTarget) and isinstance(node.target, cst.Attribute):
            if node.target.attr.value == function.name and _may_concern(line, function):
                return True
        elif isinstance(node, strings.STRINGS) and isinstance(
            end := (strings.content_of(node) or [""])[-1], str
        ):
            names = tuple(end.replace(":", ".").split("."))
            if names[-1] == function.name:
                target = resolver.resolve_absolute(names, line.module)
                if target is function or (
                    not isinstance(target, Statement) and _may_concern(line, function)
                ):
                    return True
    return False


def _may_concern(line: Statement, function: Statement) -> bool:
    """Source may look a name up on anything. A test that replaces one names its module or class."""
    module_name = paths.name(function.path.removesuffix("/__init__.py")).removesuffix(".py")
    homes = [module_name, *([function.owner.name] if function.owner else [])]
    return not paths.is_test(line.path) or any(line.module.mentioning(home) for home in homes)
