"""Whether two functions of one shape also mean the same by the names that they use."""

import ast
from collections.abc import Hashable, Iterable

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.model import Role, Statement, Use, definitions, memoized, nodes
from ratchet_gate.python.model.shape import Shape, body_shape, plain_shape

_MODULE_STATE = {"__file__", "__name__", "__package__", "__path__", "globals"}
_CONSTANT_MAKERS = {"compile", "frozenset"}
_MUTATORS = {
    *("append", "extend", "insert", "add", "update", "setdefault"),
    *("pop", "popitem", "remove", "discard", "clear", "sort", "reverse"),
}

_Pairs = frozenset[tuple[Statement, Statement]]


def does_the_same(
    one: Statement, other: Statement, facts: Facts, assumed: _Pairs = frozenset()
) -> bool:
    """`assumed` holds the pairs already being compared, which ends mutual recursion."""
    if body_shape(one).key != body_shape(other).key:
        return False
    if _run_when_defined(one).key != _run_when_defined(other).key:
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
        if not isinstance(target, Statement) or target.kind == "class":
            meanings.append(target)
        elif target.kind == "def":
            meanings.append(body_shape(target).key)
        elif _makes_a_logger(target):
            meanings.append("a logger")
        else:
            meanings.append(_constant_value(target) or target)
    return tuple(meanings)


def is_changed(name: str, assignment: Statement) -> bool:
    """Whether other code rebinds a variable, or changes what it holds."""
    uses = assignment.scope.uses(name)
    return any(use.line is not assignment and _changes_it(use) for use in uses)


@memoized
def _run_when_defined(function: Statement) -> Shape:
    """Its decorators, and the calls among its parameters, such as `Depends(admin)`."""
    parts: list[ast.AST] = []
    for decorator in function.decorators:
        if nodes.last_name(decorator) not in definitions.BINDING_DECORATORS:
            parts.append(decorator)
    parts += [part for part in nodes.walk(function.node.args) if isinstance(part, ast.Call)]
    return plain_shape(parts)


def _meaning(name: str, user: Statement, facts: Facts) -> Target:
    target = facts.resolver.meaning_in((name,), user.inner_scope if user.name else user.scope)
    # What is not bound comes from one of the star imports.
    return target or str([(each.level, each.target) for each in user.module.star_imports])


def _equal(one: Target, other: Target, facts: Facts, assumed: _Pairs) -> bool:
    if one == other or (one, other) in assumed:
        return True
    if not (isinstance(one, Statement) and isinstance(other, Statement)):
        return False
    if one.name or other.name:
        return one.kind == other.kind == "def" and does_the_same(one, other, facts, assumed)
    if _makes_a_logger(one) and _makes_a_logger(other):
        return True  # each module has its own, but a shared function would log just as well
    value = _constant_value(one)
    if value is None or value != _constant_value(other):
        return False
    return names_agree(value.free_names, one, other, facts, assumed)


def _makes_a_logger(line: Statement) -> bool:
    called = map(nodes.called_name, nodes.walk(line.node))
    return any(name.lower().endswith(("getlogger", "get_logger")) for name in called)


@memoized
def _constant_value(line: Statement) -> Shape | None:
    """What a line assigns, unless that is state: an object, or what is filled or changed later."""
    match nodes.assignment_in(line.node):
        case _, ast.Call(function) if nodes.last_name(function) not in _CONSTANT_MAKERS:
            return None
        case _, ast.List([]) | ast.Dict([]):
            return None
        case ast.Name(name), value:
            return None if is_changed(name, line) else plain_shape([value])
    return None


def _changes_it(use: Use) -> bool:
    """As in `global a`, `a += b`, `a[b] = c` and `a[b].append(c)`."""
    if use.is_set or use.role is Role.DECLARED:
        return True
    changed = use.node
    for outer in use.around():
        if isinstance(outer, ast.Attribute):
            return outer.attr in _MUTATORS
        if not isinstance(outer, ast.Subscript) or outer.value is not changed:
            break
        if not isinstance(outer.ctx, ast.Load):
            return True
        changed = outer
    return False
