"""`wrapper`: a function that only passes its arguments to another function of the repository."""

import ast
import re
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.model import CodeDetector, Hit, planned
from ratchet_gate.planning.inline import inline
from ratchet_gate.python import cst
from ratchet_gate.python.facts.classes import PASSIVE_BASES
from ratchet_gate.python.facts.equivalence import names_agree
from ratchet_gate.python.facts.exposure import exports
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.modules import Modules
from ratchet_gate.python.facts.subjects import defined_by
from ratchet_gate.python.model import Role, Statement, Use, definitions, memoized_by_word, nodes
from ratchet_gate.python.model.nodes import Parameter
from ratchet_gate.python.model.shape import plain_shape, same

# This many modules with one public function name follow a convention, such as a plug-in's.
_CONVENTION_FILES = 3
_REPLACES_OR_QUOTES = r"""WORD["']|\.WORD\s*(=[^=]|[,:)]|$)|del\b.*WORD"""


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    call = _lone_call(unit) if _could_be_wrapper(unit) else None
    if not call:
        return
    callee = _callee(unit, call, facts)
    if not callee and _forwards_through_self(unit, call, facts):
        yield _through_self(unit, call)
    if not callee or not _passes_unchanged(unit, call, callee, facts):
        return
    if _earns_its_place(unit, facts):
        return
    has_temporary = len(nodes.effective(unit.node.body)) > 1
    where = f" in {callee.path}" if callee.name == unit.name else ""
    hit = Hit(
        grade="likely" if unit.is_private and not has_temporary else "heuristic",
        message=f"`{unit.name}` only passes its arguments on to `{callee.symbol}`{where}.",
        advice=f"Call `{'.'.join(nodes.dotted(call.func))}` directly, and delete `{unit.name}`.",
        shape=cst.digests.of_body(unit),
        related=[callee.place],
    )
    if not unit.owner and not callee.owner and _is_public_face(unit, callee):
        advice = f"Rename `{callee.name}` to `{unit.name}`, and delete this definition."
        yield hit._replace(advice=advice)
    else:
        yield planned(hit, lambda: inline(unit, call, callee, facts))


def _forwards_through_self(method: Statement, call: ast.Call, facts: Facts) -> bool:
    """To another method, or to one of an object that the constructor is given or makes."""
    receiver, *path = nodes.dotted(call.func) or [""]
    if not method.owner or receiver != definitions.receiver_of(method) or len(path) not in (1, 2):
        return False
    parameters = definitions.parameters_of(method)
    given = [(each.star, nodes.dotted(each.value)) for each in nodes.items_of(call)]
    if given != [(each.star, (each.name,)) for each in parameters]:
        return False
    if any(each.default for each in parameters) or path == [method.name]:
        return False
    match facts.classes.declarations(method.owner, path[0]), path:
        case [Statement(kind="def") as callee, *_], [_]:
            is_fixed = not definitions.is_decorated(callee) and callee.is_async == method.is_async
        case [setter], [_, _] if setter.unit.name == "__init__":
            is_fixed = _stores_own_object(setter, facts)
        case _:
            return False
    if not is_fixed or not all(use.call for use in facts.uses.of(defined_by(method))):
        return False
    return not _earns_its_place(method, facts)


def _stores_own_object(setter: Statement, facts: Facts) -> bool:
    value = definitions.value_of(setter)
    instance = facts.values.class_of(value, setter) if value else None
    if instance:
        return not instance.may_be_none
    required = [each for each in definitions.parameters_of(setter.unit) if not each.default]
    return nodes.last_name(value) in [each.name for each in required if not each.node.annotation]


def _through_self(method: Statement, call: ast.Call) -> Hit:
    callee = ".".join(nodes.dotted(call.func))
    return Hit(
        grade="heuristic",
        message=f"`{method.name}` only passes its arguments on to `{callee}`.",
        advice=f"Call `{callee}` directly, and delete `{method.name}`.",
        shape=cst.digests.of_body(method),
    )


def _could_be_wrapper(unit: Statement) -> bool:
    if unit.kind != "def" or unit.is_dunder or not unit.is_unconditional:
        return False
    return unit.is_private or not unit.owner


def _is_public_face(function: Statement, callee: Statement) -> bool:
    """Whether it is the one user of a private function beside it."""
    if callee.module is not function.module or not callee.is_private or function.is_private:
        return False
    uses = callee.module.uses(callee.name)
    return all(use.line is callee or function.holds(use.line) for use in uses)


def _lone_call(function: Statement) -> ast.Call | None:
    """The call that is the whole body: awaited in a coroutine, and plain in any other function."""
    match nodes.effective(function.node.body):
        case [ast.Return(value) | ast.Expr(value)]:
            pass
        # An annotated variable is there for a type checker.
        case [ast.Assign([ast.Name(name)], value), ast.Return(ast.Name(result))] if name == result:
            pass
        case _:
            return None
    if isinstance(value, ast.Await) != function.is_async or definitions.is_decorated(function):
        return None
    returns = function.node.returns
    if returns and {"TypeGuard", "TypeIs"} & plain_shape([returns]).words:
        return None
    call = value.value if isinstance(value, ast.Await) else value
    return call if isinstance(call, ast.Call) else None


def _callee(function: Statement, call: ast.Call, facts: Facts) -> Statement | None:
    """The function in our own source that is called, if it is not reached through an object."""
    if not all(isinstance(item.value, ast.Name) for item in nodes.items_of(call)):
        return None
    callee = facts.resolver.meaning_in(nodes.dotted(call.func), function.inner_scope)
    if not isinstance(callee, Statement) or callee.kind != "def" or callee is function:
        return None
    if not callee.is_unconditional or not facts.codebase.is_source(callee.path):
        return None
    if callee.owner and not definitions.is_static_or_class_method(callee):
        return None
    return callee if callee.is_async == function.is_async else None


def _passes_unchanged(function: Statement, call: ast.Call, callee: Statement, facts: Facts) -> bool:
    """Whether each call of the function would work on the callee, names of positionals aside."""
    parameters = definitions.parameters_of(function)
    arguments = nodes.items_of(call)
    given = sorted((each.star, each.value.id) for each in arguments)
    if given != sorted((each.star, each.name) for each in parameters):
        return False
    positional = definitions.positional_names(function)
    for number, argument in enumerate(arguments):
        name = argument.value.id
        if argument.keyword and argument.keyword != _counterpart(name, function, callee):
            return False
        if not (argument.keyword or argument.star) and positional[number : number + 1] != [name]:
            return False
    return all(_has_same_default(each, function, callee, facts) for each in parameters)


def _counterpart(name: str, function: Statement, callee: Statement) -> str:
    """The callee's parameter in the place of one of the function's, or else of its name."""
    places = zip(
        definitions.positional_names(function), definitions.positional_names(callee), strict=False
    )
    return dict(places).get(name, name)


def _has_same_default(
    parameter: Parameter, function: Statement, callee: Statement, facts: Facts
) -> bool:
    if not parameter.default:
        return True
    counterpart = _counterpart(parameter.name, function, callee)
    for theirs in definitions.parameters_of(callee):
        if theirs.name == counterpart and same(parameter.default, theirs.default):
            names = plain_shape([parameter.default]).free_names
            return names_agree(names, function, callee, facts)
    return False


def _earns_its_place(function: Statement, facts: Facts) -> bool:
    if _is_overloaded(function):  # it is there to give the callee better types
        return True
    if function.owner and _is_hook(function, function.owner, facts):
        return True
    if not function.is_private:
        files = {other.path for other in facts.similar.with_its_name(function)}
        files.add(function.path)
        if len(files) >= _CONVENTION_FILES or exports.is_public(function, facts):
            return True
    uses = _quoted_or_set(facts.codebase.modules, function.name, facts)
    return any(_looks_up_or_patches(use, function, facts) for use in uses)


@memoized_by_word
def _quoted_or_set(_: Modules, name: str, facts: Facts) -> list[Use]:
    uses = facts.codebase.uses_like(f"(?m){_REPLACES_OR_QUOTES}", name)
    return [use for use in uses if use.role is Role.QUOTED or (use.is_set and use.is_attribute)]


def _is_overloaded(function: Statement) -> bool:
    versions = [binding.line for binding in function.scope.bindings(function.name)]
    return any("overload" in definitions.decorator_names(line) for line in versions)


def _is_hook(method: Statement, owner: Statement, facts: Facts) -> bool:
    """Whether a base or subclass has the name too, or a base that is out of sight may call it."""
    lineage = facts.classes.lineage(owner)
    if any(method.name in base.members for base in lineage[1:]):
        return True
    if facts.classes.outside_bases(lineage) - PASSIVE_BASES and not _is_called_as_static(method):
        return True
    return any(method.name in child.members for child in facts.classes.subclasses(owner))


def _is_called_as_static(method: Statement) -> bool:
    uses = method.module.uses(method.name)
    return bool(method.decorators) and any(use.line is not method for use in uses)


def _looks_up_or_patches(use: Use, function: Statement, facts: Facts) -> bool:
    """Whether it reaches the function by its name in a string, or replaces it."""
    if use.is_string:
        path = tuple(re.split(r"[.:]", nodes.text_around_fields(use.node, ".*.").removeprefix(".")))
        if path[-1] != function.name:
            return False
        target = facts.resolver.absolute(path, use.line.module)
        if isinstance(target, Statement):
            return target is function
    # Source may look a name up on anything. A test that replaces one names its module or class.
    homes = [paths.module_name(function.path), function.owner.name if function.owner else ""]
    return not paths.is_test(use.line.path) or any(map(use.line.module.uses, homes))


DETECTOR = CodeDetector(tag="wrapper", rule=find)
