"""Turn a call of one function into a call of another that does the same."""

from collections.abc import Mapping
from typing import NamedTuple

import libcst as cst

from ratchet_gate.detectors.planning.steps import DoubtError, on_node, place
from ratchet_gate.plan import Step
from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.cst.shape import plain_shape, same
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_MUTABLE = (cst.Call, cst.List, cst.Dict, cst.Set, cst.BaseComp)


class Redirection(NamedTuple):
    old: Statement
    new: Statement
    names: Mapping[str, str]  # for each named parameter of the old, that of the new
    drops_result: bool = False  # the old gives None, whatever the new gives

    @property
    def is_drop_in(self) -> bool:
        """Whether every call of the old works on the new as it is written."""
        old = _layout(self.old)
        keeps_names = all(name == other for name, other in self.names.items())
        return keeps_names and not self.drops_result and old == _layout(self.new)


def require_same_defaults(redirection: Redirection, facts: Facts) -> None:
    old, new, names, _ = redirection
    theirs = {each.name.value: each.default for each in definitions.parameters_of(new)}
    for parameter in definitions.parameters_of(old):
        name = parameter.name.value
        default = parameter.default
        if not default:
            continue
        meanings = [
            (facts.resolver.resolve((word,), old), facts.resolver.resolve((word,), new))
            for word in plain_shape([default]).free_names
        ]
        are_equal = same(default, theirs.get(names[name])) and all(a == b for a, b in meanings)
        if not are_equal:
            value = syntax.one_line(default)
            raise DoubtError(f"pass `{value}` in each call that leaves out `{name}`")
        if syntax.holds(default, *_MUTABLE):
            raise DoubtError(f"make sure that the two can share the default of `{name}`")


def adapt(call: cst.Call, line: Statement, redirection: Redirection) -> list[Step]:
    """Renames the keywords of a call."""
    old, new, names, _ = redirection
    if redirection.is_drop_in:
        return []
    misfit = DoubtError(f"fit the arguments at {place(line)} to `{new.symbol}`")
    old_order = definitions.positional_names(old)
    new_order = definitions.positional_names(new)
    steps = []
    given = set()
    for number, argument in enumerate(call.args):
        if argument.star:
            raise misfit
        if argument.keyword:
            name = argument.keyword.value
            given.add(name)
            if not _takes_keyword(old, name) or not _takes_keyword(new, names.get(name, name)):
                raise misfit
            if names.get(name, name) != name:
                steps.append(on_node("replace", line, argument.keyword, names[name]))
        elif number < len(old_order):
            given.add(old_order[number])
            if new_order[number : number + 1] != [names[old_order[number]]]:
                raise misfit
        elif not isinstance(definitions.signature_of(old).params.star_arg, cst.Param):
            raise misfit
    for parameter in definitions.parameters_of(old):
        if not (parameter.star or parameter.default or parameter.name.value in given):
            raise misfit
    return steps


def _takes_keyword(function: Statement, name: str) -> bool:
    params = definitions.signature_of(function).params
    named = [each.name.value for each in (*params.params, *params.kwonly_params)]
    return name in named or params.star_kwarg is not None


def _layout(function: Statement) -> list[tuple[object, ...]]:
    """How each parameter can be passed."""
    params = definitions.signature_of(function).params
    layout: list[tuple[object, ...]] = []
    for each in definitions.parameters_of(function):
        kind = (each in params.posonly_params, each in params.kwonly_params)
        layout.append((each.star or each.name.value, *kind, each.default is None))
    return layout
