"""`wrapper`: a function that only passes its arguments to another function of the repository."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.detectors.planning.steps import planned
from ratchet_gate.python.cst import definitions, strings, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.cst.shape import body_shape, plain_shape, same
from ratchet_gate.python.facts.equivalence import names_agree
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.outlines import Outlines
from ratchet_gate.python.text import bodies
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized_by_word
from ratchet_gate.python.text.statement import Statement

# This many modules with one public function name follow a convention, such as a plug-in's.
_CONVENTION_FILES = 3
_BASES_WITHOUT_HOOKS = ("abc.ABC", "typing.Generic")
_CALL_OF_PLAIN_NAMES = re.compile(rf"({NAME_CHARACTER}|[\s.,=*()])*\)")
_RETURN_OF_NAME = re.compile(rf"return[\s\\(]+{NAME_CHARACTER}+[\s)]*")
_CALL_ON_RECEIVER = re.compile(r"(?:return|await|[\s(])*(self|cls)\.")


def may_forward(unit: Statement) -> bool:
    if not _could_be_wrapper(unit):
        return False
    statements = bodies.first_statements(unit, 3)
    if len(statements) == 2 and _RETURN_OF_NAME.fullmatch(statements[1]):
        statements.pop()
    if len(statements) != 1 or not _CALL_OF_PLAIN_NAMES.fullmatch(statements[0]):
        return False
    return not (unit.owner and _CALL_ON_RECEIVER.match(statements[0]))


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    if not _could_be_wrapper(unit):
        return
    call = _lone_call(unit)
    if not call:
        return
    callee = _callee(unit, call, facts)
    if not callee or not _passes_unchanged(unit, call, callee, facts):
        return
    if _earns_its_place(unit, facts):
        return
    has_temporary = len(syntax.statements_of(definitions.function_of(unit).body)) > 1
    where = f" in {callee.path}" if callee.name == unit.name else ""
    hit = Hit(
        grade="likely" if unit.is_private and not has_temporary else "heuristic",
        message=f"`{unit.name}` only passes its arguments on to `{callee.symbol}`{where}.",
        advice=f"Call `{'.'.join(syntax.dotted(call.func))}` directly, and delete `{unit.name}`.",
        shape=body_shape(unit).digest,
        related=[callee.place],
    )
    if not unit.owner and not callee.owner and _is_public_face(unit, callee, facts):
        advice = f"Rename `{callee.name}` to `{unit.name}`, and delete this definition."
        yield hit._replace(advice=advice)
    else:
        from ratchet_gate.detectors.planning.inline import inline  # few checks need it

        yield planned(hit, lambda: inline(unit, call, callee, facts))


def _could_be_wrapper(unit: Statement) -> bool:
    if unit.keyword != "def" or unit.is_dunder or not unit.is_unconditional:
        return False
    return unit.is_private or not unit.owner


def _is_public_face(function: Statement, callee: Statement, facts: Facts) -> bool:
    """Whether it is the one user of a private function beside it."""
    if callee.module is not function.module or not callee.is_private or function.is_private:
        return False
    for reference in facts.references.in_module(callee.module, callee.name):
        if reference.line is not callee and not function.holds(reference.line):
            return False
    return True


def _lone_call(function: Statement) -> cst.Call | None:
    """The call that is the whole body: awaited in a coroutine, and plain in any other function."""
    node = definitions.function_of(function)
    if definitions.decorator_names(function) - definitions.BINDING_DECORATORS:
        return None
    if node.returns and {"TypeGuard", "TypeIs"} & plain_shape([node.returns.annotation]).words:
        return None
    match _without_temporary(syntax.statements_of(node.body)):
        case [cst.Return(cst.Await(cst.Call() as call)) | cst.Expr(cst.Await(cst.Call() as call))]:
            return call if node.asynchronous else None
        case [cst.Return(cst.Call() as call) | cst.Expr(cst.Call() as call)]:
            return None if node.asynchronous else call
    return None


def _without_temporary(statements: list[cst.CSTNode]) -> list[cst.CSTNode]:
    """`return f()` for `rows = f(); return rows`. An annotated one is there for a type checker."""
    match statements:
        case [cst.Assign([cst.AssignTarget(cst.Name(name))], value), cst.Return(cst.Name(result))]:
            if name == result:
                return [cst.Return(value)]
    return statements


def _callee(function: Statement, call: cst.Call, facts: Facts) -> Statement | None:
    """The function in our own source that is called, if it is not reached through an object."""
    names = syntax.dotted(call.func)
    own_names = [definitions.receiver_of(function), *definitions.parameter_names(function)]
    if not names or names[0] in own_names:
        return None
    callee = facts.resolver.resolve_in(names, function.module, function)
    if not isinstance(callee, Statement) or callee.keyword != "def" or callee is function:
        return None
    if not callee.is_unconditional or not facts.codebase.is_source(callee.path):
        return None
    if callee.owner and not definitions.is_static_or_class_method(callee):
        return None
    if _is_async(callee) != _is_async(function):
        return None
    return callee


def _is_async(function: Statement) -> bool:
    return definitions.function_of(function).asynchronous is not None


def _passes_unchanged(function: Statement, call: cst.Call, callee: Statement, facts: Facts) -> bool:
    """Whether each call of the function would work on the callee, names of positionals aside."""
    parameters = definitions.parameters_of(function)
    if len(call.args) != len(parameters):
        return False
    arguments = {
        (str(argument.star), syntax.dotted(argument.value)): argument for argument in call.args
    }
    for parameter in parameters:
        argument = arguments.get((str(parameter.star), (parameter.name.value,)))
        if not argument:
            return False
        if parameter.star:
            continue
        if not _is_passed_in_place(argument, call, function, callee):
            return False
        if not _has_same_default(parameter, function, callee, facts):
            return False
    return True


def _is_passed_in_place(
    argument: cst.Arg, call: cst.Call, function: Statement, callee: Statement
) -> bool:
    name = syntax.last_name(argument.value)
    if argument.keyword:
        return argument.keyword.value == _counterpart(name, function, callee)
    positional = definitions.positional_names(function)
    return name in positional and positional.index(name) == call.args.index(argument)


def _counterpart(name: str, function: Statement, callee: Statement) -> str:
    """The callee's parameter in the place of one of the function's, or else of its name."""
    places = zip(
        definitions.positional_names(function), definitions.positional_names(callee), strict=False
    )
    return dict(places).get(name, name)


def _has_same_default(
    parameter: cst.Param, function: Statement, callee: Statement, facts: Facts
) -> bool:
    if not parameter.default:
        return True
    counterpart = _counterpart(parameter.name.value, function, callee)
    for theirs in definitions.parameters_of(callee):
        if theirs.name.value == counterpart and same(parameter.default, theirs.default):
            names = plain_shape([parameter.default]).free_names
            return names_agree(names, function, callee, facts)
    return False


def _earns_its_place(function: Statement, facts: Facts) -> bool:
    if _is_overloaded(function):  # it is there to give the callee better types
        return True
    if function.owner and _is_hook(function, function.owner, facts):
        return True
    if not function.is_private:
        files = {other.path for other in facts.lookalikes.with_its_name(function)}
        files.add(function.path)
        if len(files) >= _CONVENTION_FILES or facts.references.is_public(function):
            return True
    references = _quoted_or_set(facts.codebase.outlines, function.name, facts)
    return any(_looks_up_or_patches(each, function, facts) for each in references)


@memoized_by_word
def _quoted_or_set(_: Outlines, name: str, facts: Facts) -> list[Reference]:
    return [each for each in facts.references.named(name) if each.how in (How.QUOTED, How.ASSIGNED)]


def _is_overloaded(function: Statement) -> bool:
    for line in function.module.mentioning("overload"):
        while line.code.startswith("@") and line.following:
            line = line.following
        if line.name == function.name and "overload" in definitions.decorator_names(line):
            return True
    return False


def _is_hook(method: Statement, owner: Statement, facts: Facts) -> bool:
    """Whether a base or subclass has the name too, or a base that is out of sight may call it."""
    for base in facts.resolver.ancestors(owner):
        if isinstance(base, Statement):
            if method.name in base.members:
                return True
        elif base not in _BASES_WITHOUT_HOOKS and not _is_called_as_static(method, facts):
            return True
    return any(method.name in child.members for child in facts.references.subclasses(owner))


def _is_called_as_static(method: Statement, facts: Facts) -> bool:
    references = facts.references.in_module(method.module, method.name)
    return bool(method.decorators) and any(each.line is not method for each in references)


def _looks_up_or_patches(reference: Reference, function: Statement, facts: Facts) -> bool:
    """Whether it reaches the function by its name in a string, or replaces it."""
    if reference.how is How.ASSIGNED and isinstance(reference.node, cst.Attribute):
        return _may_concern(reference.line, function, facts)
    if reference.how is not How.QUOTED:
        return False
    ending = strings.content_of(reference.node)[-1]
    if not isinstance(ending, str):
        return False
    names = tuple(ending.replace(":", ".").split("."))
    if names[-1] != function.name:
        return False
    target = facts.resolver.resolve_absolute(names, reference.line.module)
    if isinstance(target, Statement):
        return target is function
    return _may_concern(reference.line, function, facts)


def _may_concern(line: Statement, function: Statement, facts: Facts) -> bool:
    """Source may look a name up on anything. A test that replaces one names its module or class."""
    if not paths.is_test(line.path):
        return True
    homes = [paths.module_name(function.path)]
    if function.owner:
        homes.append(function.owner.name)
    return any(any(facts.references.in_module(line.module, home)) for home in homes)


DETECTOR = CodeDetector(tag="wrapper", prefilter=may_forward, rule=find)
