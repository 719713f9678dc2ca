"""Whether two functions of one shape also mean the same by the names that they use."""

import builtins
from collections.abc import Hashable, Iterable

import libcst as cst

from ratchet_gate.python.cst import definitions, fragments, syntax
from ratchet_gate.python.cst.bindings import star_imports
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.cst.shape import Shape, body_shape, plain_shape
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement

_MODULE_STATE = {"__file__", "__name__", "__package__", "__path__", "globals"}
_CONSTANT_MAKERS = {"compile", "frozenset"}
_MUTATORS = {"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "clear"}

_Pairs = frozenset[tuple[Statement, Statement]]


def does_the_same(
    one: Statement, other: Statement, facts: Facts, assumed: _Pairs = frozenset()
) -> bool:
    """`assumed` holds the pairs already being compared, which ends mutual recursion."""
    if body_shape(one).digest != body_shape(other).digest:
        return False
    if _run_when_defined(one).digest != _run_when_defined(other).digest:
        return False
    names = body_shape(one).free_names | _run_when_defined(one).free_names
    return names_agree(names, one, other, facts, assumed)


def names_agree(
    names: Iterable[str],
    one: Statement,
    other: Statement,
    facts: Facts,
    assumed: _Pairs = frozenset(),
) -> bool:
    """Whether each name means the same in both statements."""
    assumed |= {(one, other)}
    for name in sorted(names):
        if name in _MODULE_STATE and one.module is not other.module:
            return False
        if not _equal(_meaning(name, one, facts), _meaning(name, other, facts), facts, assumed):
            return False
    return True


def rough_meaning(function: Statement, facts: Facts) -> Hashable:
    """Equal for any two functions of one shape that do the same, and for few others."""
    meanings: list[Hashable] = []
    for name in sorted(body_shape(function).free_names):
        target = _meaning(name, function, facts)
        if not isinstance(target, Statement) or target.keyword == "class":
            meanings.append(target)
        elif target.keyword == "def":
            meanings.append(body_shape(target).digest)
        elif _makes_a_logger(target):
            meanings.append("a logger")
        else:
            meanings.append(_constant_value(target, facts) or target)
    return tuple(meanings)


def is_changed(name: str, assignment: Statement, facts: Facts) -> bool:
    """Whether other code in its scope rebinds a variable, or changes what it holds."""
    for reference in facts.references.beside(assignment, name):
        if reference.line is not assignment and _changes_it(reference):
            return True
    return False


@memoized
def _run_when_defined(function: Statement) -> Shape:
    """Its decorators, and the calls among its parameters, such as `Depends(admin)`."""
    node = definitions.function_of(function)
    parts: list[cst.CSTNode] = []
    for decorator in node.decorators:
        if syntax.last_name(decorator.decorator) not in definitions.BINDING_DECORATORS:
            parts.append(decorator.decorator)
    parts += [part for part in syntax.walk(node.params) if isinstance(part, cst.Call)]
    return plain_shape(parts)


def _meaning(name: str, user: Statement, facts: Facts) -> Target:
    scope = user if user.keyword else user.scope
    target = facts.resolver.resolve_in((name,), user.module, scope)
    if target is None and not hasattr(builtins, name):
        return str(star_imports(user.module))  # it comes from one of these
    return target


def _equal(one: Target, other: Target, facts: Facts, assumed: _Pairs) -> bool:
    if one == other or (one, other) in assumed:
        return True
    if not (isinstance(one, Statement) and isinstance(other, Statement)):
        return False
    if one.keyword or other.keyword:
        return one.keyword == other.keyword == "def" and does_the_same(one, other, facts, assumed)
    if _makes_a_logger(one) and _makes_a_logger(other):
        return True  # each module has its own, but a shared function would log just as well
    value = _constant_value(one, facts)
    if value is None or value != _constant_value(other, facts):
        return False
    return names_agree(value.free_names, one, other, facts, assumed)


def _makes_a_logger(line: Statement) -> bool:
    for node in syntax.walk(fragments.parse_line(line)):
        if isinstance(node, cst.Call):
            name = syntax.last_name(node.func).lower()
            if name.endswith(("getlogger", "get_logger")):
                return True
    return False


@memoized
def _constant_value(line: Statement, facts: Facts) -> Shape | None:
    """What a line assigns, unless that is state: an object, or what is filled or changed later."""
    match fragments.assignment_of(line):
        case cst.Assign(value=cst.Call(func)) if syntax.last_name(func) not in _CONSTANT_MAKERS:
            return None
        case cst.Assign(value=cst.List([]) | cst.Dict([])):
            return None
        case cst.Assign([cst.AssignTarget(cst.Name(name))], value):
            return None if is_changed(name, line, facts) else plain_shape([value])
    return None


def _changes_it(reference: Reference) -> bool:
    """As in `global a`, `a += b`, `a[b] = c` and `a[b].append(c)`."""
    if not isinstance(reference.node, cst.Name):
        return False
    if reference.how in (How.ASSIGNED, How.DECLARED):
        return True
    changed: cst.CSTNode = reference.node
    for outer in reference.around():
        match outer:
            case cst.Subscript():
                changed = outer
                continue
            case cst.Attribute(attr=cst.Name(method)):
                return method in _MUTATORS
            case cst.AssignTarget(target) | cst.AugAssign(target) | cst.Del(target):
                return target is changed
        break
    return False
