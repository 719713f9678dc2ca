"""Turn one call of a function into a call of another that does the same."""

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ratchet_gate.plan import DoubtError, Plan, joined
from ratchet_gate.planning import names
from ratchet_gate.planning.steps import on_node, place
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, Use, definitions, nodes
from ratchet_gate.python.model.nodes import Item
from ratchet_gate.python.model.shape import plain_shape, same

_MUTABLE = (ast.Call, ast.List, ast.Dict, ast.Set, *nodes.COMPREHENSIONS)
_ONLY_CALL_THEIR_ARGUMENT = ("map", "filter", "sorted", "min", "max")


class Redirection(NamedTuple):
    old: Statement
    new: Statement
    parameters: Mapping[str, str]  # for each named parameter of the old, that of the new
    drops_result: bool = False  # the old gives None, whatever the new gives

    @property
    def is_drop_in(self) -> bool:
        """Whether every call of the old works on the new as it is written."""
        if [each.star for each in definitions.parameters_of(self.old)] == ["*", "**"]:
            return not self.drops_result
        keeps_names = all(name == other for name, other in self.parameters.items())
        if not keeps_names or self.drops_result or self.is_decorated:
            return False
        return _layout(self.old) == _layout(self.new)

    @property
    def is_decorated(self) -> bool:
        """A decorator of the new, such as a cache, can tell how each argument is passed."""
        owner = self.new.owner
        may_be_wrapped = owner and (owner.decorators or owner.node.bases or owner.node.keywords)
        return definitions.is_decorated(self.new) or bool(may_be_wrapped)


def require_same_defaults(redirection: Redirection, facts: Facts) -> None:
    old, new, parameters, _ = redirection
    theirs = {each.name: each.default for each in definitions.parameters_of(new)}
    for parameter in definitions.parameters_of(old):
        name = parameter.name
        default = parameter.default
        if not default:
            continue
        words = plain_shape([default]).free_names
        mean_the_same = all(_has_one_value(word, old, new, facts) for word in words)
        if not same(default, theirs.get(parameters[name])) or not mean_the_same:
            value = old.source_of(default)
            raise DoubtError(f"pass `{value}` in each call that leaves out `{name}`")
        if nodes.holds(default, *_MUTABLE) or _may_differ_in_time(default, old, facts):
            raise DoubtError(f"make sure that the two can share the default of `{name}`")


def rewrite(
    use: Use, new_name: Sequence[str], redirection: Redirection, binder: Statement, facts: Facts
) -> Plan:
    """`binder` is the definition or import by which the use reaches the old function."""
    line = use.line
    old = redirection.old
    own_words = () if old.owner else use.names[:1]
    for name in (new_name[0], *(own_words if use.is_attribute else ())):
        names.require_unpatched(name, binder.module, facts)
    for name in (*own_words, new_name[0]):
        if names.is_shadowed(name, use, own=binder):
            raise DoubtError(f"rename the `{name}` that hides the function at {place(line)}")
    if any(name.startswith("__") for name in (*own_words, *new_name)):
        raise DoubtError(f"make sure that no class mangles the name at {place(line)}")
    is_early = redirection.new.module is line.module and line.number < redirection.new.number
    if is_early and not use.call and not line.enclosing:
        raise DoubtError(f"move `{redirection.new.name}` above {place(line)}")
    # As in `Cart._net(self, 1)`.
    if old.owner and not old.decorators and use.names[:-1] != ("self",):
        raise DoubtError(f"take any `self` out of the arguments at {place(line)}")

    plan = _fit(_arguments_at(use, redirection, facts), line, redirection)
    if tuple(new_name) == use.names:
        return plan
    return joined([plan, Plan((on_node("replace", line, use.node, ".".join(new_name)),))])


def require_only_called(use: Use, facts: Facts) -> None:
    """Or handed to a builtin that calls it, as in `sorted(rows, key=_weight)`."""
    if use.call:
        return
    caller: object
    match use.around():
        case [ast.keyword("key"), ast.Call(ast.Attribute(attr="sort")), *_]:
            caller = None if facts.classes.methods_named("sort") else "builtins.sorted"
        case [ast.keyword("key"), ast.Call(function), *_]:
            caller = facts.resolver.meaning(function, use.line)
        case [ast.Call(function, [first, *_]), *_] if first is use.node:
            caller = facts.resolver.meaning(function, use.line)
        case _:
            caller = None
    if caller not in [f"builtins.{name}" for name in _ONLY_CALL_THEIR_ARGUMENT]:
        raise DoubtError(f"make sure that {place(use.line)} does not rely on its name or identity")


def _has_one_value(name: str, old: Statement, new: Statement, facts: Facts) -> bool:
    """Each default is worked out when its function is defined."""
    target, *others = {facts.resolver.meaning_in((name,), each.scope) for each in (old, new)}
    if others:
        return False
    names.require_one_value(target, facts)
    return all(names.is_settled((name,), each.module, facts) for each in (old, new))


def _may_differ_in_time(default: ast.expr, function: Statement, facts: Facts) -> bool:
    """An item or attribute may be set anew between the two definitions, unless it is a constant."""
    for node in nodes.walk(default):
        if isinstance(node, ast.Attribute):
            is_outside = isinstance(facts.resolver.meaning(node, function), str)
            if not is_outside or not node.attr.isupper():
                return True
    return nodes.holds(default, ast.Subscript)


def _arguments_at(use: Use, redirection: Redirection, facts: Facts) -> list[Item]:
    """Where a builtin makes the call, some that stand in for its arguments."""
    require_only_called(use, facts)
    around = [node for node in use.around() if not isinstance(node, ast.Await)]
    if redirection.drops_result and not (use.call and isinstance(around[1], ast.Expr)):
        raise DoubtError(f"make sure that {place(use.line)} does not rely on getting None")
    if use.call:
        return nodes.items_of(use.call)
    return [Item(None, None) for _ in definitions.positional_names(redirection.old)]


def _fit(arguments: list[Item], line: Statement, redirection: Redirection) -> Plan:
    """Renames the keywords of a call."""
    old, new, parameters, _ = redirection
    if redirection.is_drop_in:
        return Plan(())
    if not _can_fit(arguments, redirection):
        raise DoubtError(f"fit the arguments at {place(line)} to `{new.symbol}`")
    steps = []
    remarks = []
    for argument in arguments:
        name = argument.keyword
        if name in _nameable(old) and parameters[name] != name:
            steps.append(on_node("replace", line, argument.node, parameters[name]))
            remarks.append(f"Pass `{name}=` as `{parameters[name]}=`.")
    return Plan(tuple(steps), remarks=tuple(remarks))


def _can_fit(arguments: list[Item], redirection: Redirection) -> bool:
    """A call that fails today must go on failing, so it is left alone too."""
    old, new, parameters, _ = redirection
    old_order = definitions.positional_names(old)
    new_order = definitions.positional_names(new)
    given = set()
    for number, argument in enumerate(arguments):
        name = argument.keyword
        if argument.star or (name and redirection.is_decorated):
            return False
        if name in _nameable(old):
            given.add(name)
            fits = parameters[name] in _nameable(new)  # in `**kwargs`, their order would show
        elif name:
            fits = bool(old.node.args.kwarg) and name not in parameters.values()
        elif number < len(old_order):
            given.add(old_order[number])
            fits = (new_order[number:] or ["*"])[0] == parameters[old_order[number]]
        else:
            fits = bool(old.node.args.vararg)
        if not fits:
            return False
    for parameter in definitions.parameters_of(old):
        may_be_left_out = parameter.star or (parameter.default and not redirection.is_decorated)
        if not may_be_left_out and parameter.name not in given:
            return False
    return True


def _nameable(function: Statement) -> list[str]:
    """The parameters that a keyword can name."""
    return definitions.parameter_names(function, ",=")


def _layout(function: Statement) -> list[tuple[str, str, bool]]:
    """How each parameter can be passed."""
    parameters = definitions.parameters_of(function)
    return [(each.star or each.name, each.kind, each.default is None) for each in parameters]
