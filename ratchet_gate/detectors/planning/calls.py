"""Turn one call of a function into a call of another that does the same."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import libcst as cst

from ratchet_gate.detectors.planning import names
from ratchet_gate.detectors.planning.steps import DoubtError, on_node, place
from ratchet_gate.plan import Plan, joined
from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.cst.shape import plain_shape, same
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_MUTABLE = (cst.Call, cst.List, cst.Dict, cst.Set, cst.BaseComp)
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
        return bool(definitions.decorator_names(self.new) - definitions.BINDING_DECORATORS)


def require_same_defaults(redirection: Redirection, facts: Facts) -> None:
    old, new, parameters, _ = redirection
    theirs = {each.name.value: each.default for each in definitions.parameters_of(new)}
    for parameter in definitions.parameters_of(old):
        name = parameter.name.value
        default = parameter.default
        if not default:
            continue
        words = plain_shape([default]).free_names
        mean_the_same = all(_has_one_value(word, old, new, facts) for word in words)
        if not same(default, theirs.get(parameters[name])) or not mean_the_same:
            value = syntax.one_line(default)
            raise DoubtError(f"pass `{value}` in each call that leaves out `{name}`")
        if syntax.holds(default, *_MUTABLE):
            raise DoubtError(f"make sure that the two can share the default of `{name}`")


def respell(
    references: Sequence[Reference],
    spelling: Sequence[str],
    redirection: Redirection,
    binder: Statement,
    facts: Facts,
) -> Plan:
    """`binder` is the definition or import by which the references reach the old function."""
    names.require_unpatched(spelling[0], binder.module, facts)
    return joined(_respell(each, spelling, redirection, binder, facts) for each in references)


def _respell(
    reference: Reference,
    spelling: Sequence[str],
    redirection: Redirection,
    binder: Statement,
    facts: Facts,
) -> Plan:
    line = reference.line
    old = redirection.old
    own_words = () if old.owner else reference.names[:1]
    for name in (*own_words, spelling[0]):
        if names.is_shadowed(name, line, facts, own=binder):
            raise DoubtError(f"rename the `{name}` that hides the function at {place(line)}")
    if any(name.startswith("__") for name in (*own_words, *spelling)):
        raise DoubtError(f"make sure that no class mangles the name at {place(line)}")
    for node in reference.around():
        if isinstance(node, cst.FormattedStringExpression) and node.equal:
            raise DoubtError(f"make sure that {place(line)} may print another function's name")
    is_early = redirection.new.module is line.module and line.start < redirection.new.start
    if is_early and reference.how is not How.CALLED and not line.scope:
        raise DoubtError(f"move `{redirection.new.name}` above {place(line)}")
    # As in `Cart._net(self, 1)`.
    if old.owner and not old.decorators and reference.names[:-1] != ("self",):
        raise DoubtError(f"take any `self` out of the arguments at {place(line)}")

    plan = _fit(_call_at(reference, redirection, facts), line, redirection)
    if tuple(spelling) == reference.names:
        return plan
    return joined([plan, Plan((on_node("replace", line, reference.node, ".".join(spelling)),))])


def require_only_called(reference: Reference, facts: Facts) -> None:
    """Or handed to a builtin that calls it, as in `sorted(rows, key=_weight)`."""
    if reference.how is How.CALLED and isinstance(reference.parent, cst.Call):
        return
    line = reference.line
    match list(reference.around()):
        case [cst.Arg(cst.CSTNode(), cst.Name("key")), cst.Call(cst.Attribute(attr=method)), *_]:
            if method.value == "sort":
                return
        case [cst.Arg() as argument, cst.Call(cst.Name(name), [first, *_]), *_]:
            is_function = argument is first or syntax.last_name(argument.keyword) == "key"
            is_builtin = facts.resolver.resolve((name,), line) is None
            if is_function and is_builtin and name in _ONLY_CALL_THEIR_ARGUMENT:
                return
    raise DoubtError(f"make sure that {place(line)} does not rely on its name or identity")


def _has_one_value(name: str, old: Statement, new: Statement, facts: Facts) -> bool:
    """Each default is worked out when its function is defined."""
    if facts.resolver.resolve((name,), old) != facts.resolver.resolve((name,), new):
        return False
    return all(names.is_settled((name,), each.module, facts) for each in (old, new))


def _call_at(reference: Reference, redirection: Redirection, facts: Facts) -> cst.Call:
    """Where a builtin makes the call, one that stands in for it."""
    require_only_called(reference, facts)
    call = reference.parent
    around = [node for node in reference.around() if not isinstance(node, cst.Await)]
    is_statement = isinstance(call, cst.Call) and isinstance(around[1], cst.Expr)
    if redirection.drops_result and not is_statement:
        raise DoubtError(f"make sure that {place(reference.line)} does not rely on getting None")
    if isinstance(call, cst.Call):
        return call
    parameters = definitions.positional_names(redirection.old)
    return cst.Call(cst.Name("_"), [cst.Arg(cst.Name(name)) for name in parameters])


def _fit(call: cst.Call, line: Statement, redirection: Redirection) -> Plan:
    """Renames the keywords of a call."""
    old, new, parameters, _ = redirection
    if redirection.is_drop_in:
        return Plan(())
    if not _can_fit(call, redirection):
        raise DoubtError(f"fit the arguments at {place(line)} to `{new.symbol}`")
    steps = []
    remarks = []
    for argument in call.args:
        name = syntax.last_name(argument.keyword)
        if argument.keyword and name in _nameable(old) and parameters[name] != name:
            steps.append(on_node("replace", line, argument.keyword, parameters[name]))
            remarks.append(f"Pass `{name}=` as `{parameters[name]}=`.")
    return Plan(tuple(steps), remarks=tuple(remarks))


def _can_fit(call: cst.Call, redirection: Redirection) -> bool:
    """A call that fails today must go on failing, so it is left alone too."""
    old, new, parameters, _ = redirection
    params = definitions.signature_of(old).params
    old_order = definitions.positional_names(old)
    new_order = definitions.positional_names(new)
    given = set()
    for number, argument in enumerate(call.args):
        name = syntax.last_name(argument.keyword)
        if argument.star or (name and redirection.is_decorated):
            return False
        if name in _nameable(old):
            given.add(name)
            fits = parameters[name] in _nameable(new)  # in `**kwargs`, their order would show
        elif name:
            fits = bool(params.star_kwarg) and name not in parameters.values()
        elif number < len(old_order):
            given.add(old_order[number])
            fits = (new_order[number:] or ["*"])[0] == parameters[old_order[number]]
        else:
            fits = isinstance(params.star_arg, cst.Param)
        if not fits:
            return False
    for parameter in definitions.parameters_of(old):
        may_be_left_out = parameter.star or (parameter.default and not redirection.is_decorated)
        if not may_be_left_out and parameter.name.value not in given:
            return False
    return True


def _nameable(function: Statement) -> list[str]:
    """The parameters that a keyword can name."""
    params = definitions.signature_of(function).params
    named = [each.name.value for each in (*params.params, *params.kwonly_params)]
    return [name for name in named if name != definitions.receiver_of(function)]


def _layout(function: Statement) -> list[tuple[object, ...]]:
    """How each parameter can be passed."""
    params = definitions.signature_of(function).params
    layout: list[tuple[object, ...]] = []
    for each in definitions.parameters_of(function):
        kind = (each in params.posonly_params, each in params.kwonly_params)
        layout.append((each.star or each.name.value, *kind, each.default is None))
    return layout
