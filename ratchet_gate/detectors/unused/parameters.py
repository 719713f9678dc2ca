"""Parameters that a function never reads, and options that no call passes."""

import ast
from collections.abc import Iterator
from itertools import islice
from typing import NoReturn

from ratchet_gate.detectors.model import Hit, planned
from ratchet_gate.detectors.unused import fixing, liveness, wording
from ratchet_gate.plan import DoubtError
from ratchet_gate.planning import clauses
from ratchet_gate.python.facts import exposure
from ratchet_gate.python.facts.exposure import computed, exports, whole_modules
from ratchet_gate.python.facts.exposure.decorators import has_active_decorator
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import Role, Statement, Use, definitions, nodes
from ratchet_gate.python.model.justifications import comment_in
from ratchet_gate.python.model.nodes import Parameter
from ratchet_gate.result import digest
from ratchet_gate.text import quoted

_SHARERS = 2  # other functions with the same parameters make a family
_SAID_TO_BE_MEANT = r"noqa:.*\bARG|unused-argument"


def find(function: Subject, facts: Facts) -> Iterator[Hit]:
    unit = function.line
    unread = []
    options = []
    for parameter in definitions.parameters_of(unit):
        if parameter.star or parameter.name.startswith("_"):
            continue
        if not _is_mentioned(parameter.name, unit):
            unread.append(parameter)
        elif _is_a_switch(parameter, function, facts):
            options.append(parameter)
    if not (unread or options) or _is_called_from_outside(function, facts):
        return
    if unread and _must_keep_signature(unit):
        unread = []
    if function.owner and _shares_its_name(function, facts):  # this spares reading its many calls
        return
    for use in liveness.uses_of(function, facts):  # most options are passed by an early one
        if not use.call and use.role is not Role.IMPORTED:
            return
        options = [each for each in options if not _may_pass(use, each, function)]
        if not (unread or options):
            return
    calls = _all_calls(function, facts)
    if not function.is_local and liveness.is_for_users(function, facts):
        options = []
    for call in calls:
        options = [each for each in options if not _may_pass(call, each, function)]
    if not calls or not (unread or options):
        return
    if not function.owner and _shares_its_name(function, facts):
        return
    if _may_have_unseen_calls(function, facts):
        return
    for parameter in unread:
        yield _unread(parameter, function, calls, facts)
    for parameter in options:
        yield _never_passed(parameter, function, calls)


def _is_a_switch(parameter: Parameter, function: Subject, facts: Facts) -> bool:
    """A number that only tunes reads best as a parameter, and so does what binds a closure."""
    value = parameter.default
    if not value or function.is_local:
        return bool(_left_dead_by_default(parameter, function.line))
    target = facts.resolver.meaning(value, function.line)
    if isinstance(target, Statement):
        value = definitions.value_of(target)
    return isinstance(value, ast.Constant) and type(value.value) not in (int, float)


def _is_mentioned(name: str, function: Statement) -> bool:
    scope = function.inner_scope
    for line in function.near(name):  # this spares reading the rest
        uses = () if line is function else line.own_uses.get(name, ())
        if any(use.is_bare and use.scope is scope for use in uses):
            return True
    return len(scope.uses(name)) > 1


def _is_called_from_outside(function: Subject, facts: Facts) -> bool:
    if exports.is_in_manual(function, facts) or has_active_decorator(function.line, facts):
        return True
    return exposure.is_hook(function, facts) or exposure.is_registered(function, facts)


def _shares_its_name(function: Subject, facts: Facts) -> bool:
    """With another function. One may have to stand in for the other."""
    uses = facts.codebase.uses_like(r"def\s+WORD\b", function.name)
    return any(use.role is Role.DEFINED and use.line is not function.line for use in uses)


def _may_have_unseen_calls(function: Subject, facts: Facts) -> bool:
    """What a loader of plug-ins calls shares its name, and seldom has a caller in sight."""
    if exposure.is_reached_through_object(function, facts):
        return True
    if computed.reads_globals(function.line.module):
        return True
    if not function.is_private and whole_modules.is_handed_out(function, facts):
        return True
    return exposure.is_named_out_of_sight(function, facts)


def _all_calls(function: Subject, facts: Facts) -> list[Use]:
    calls = [use for use in wording.uses_in_order(function, facts) if use.role is not Role.IMPORTED]
    return calls + [use for use in function.line.uses(function.name) if use.call]


def _must_keep_signature(function: Statement) -> bool:
    if definitions.is_placeholder(function) or computed.reads_locals(function):
        return True
    names = definitions.parameter_names(function)
    near = (function.enclosing or function.module).near(names[0])
    siblings = (
        each for each in near if each.kind == "def" and each.enclosing is function.enclosing
    )
    sharers = (each for each in siblings if definitions.parameter_names(each) == names)
    return len(list(islice(sharers, _SHARERS + 1))) > _SHARERS


def _left_dead_by_default(parameter: Parameter, function: Statement) -> list[Statement]:
    """The blocks that run only if it is given another value than its default."""
    scope = function.inner_scope
    default = parameter.default
    if not isinstance(default, ast.Constant) or not nodes.is_constant(default, None, True, False):
        return []
    dead = []
    for line in function.near(parameter.name):
        if line.kind in ("if", "elif") and line.scope is scope:
            outcome = _outcome(line.node.test, parameter.name, default.value)
            if outcome is False:
                dead.append(line)
            elif outcome and line.following and line.following.kind == "else":
                dead.append(line.following)
    return dead if dead and len(scope.bindings(parameter.name)) == 1 else []


def _outcome(test: ast.expr, name: str, default: object) -> bool | None:
    """Of a test, if the default decides it."""
    match test:
        case ast.Name(value) if value == name:
            return default is True
        case ast.UnaryOp(ast.Not(), inner):
            outcome = _outcome(inner, name, default)
            return None if outcome is None else not outcome
        case ast.Compare(
            ast.Name(value), [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]
        ):
            return (default is None) == isinstance(operator, ast.Is) if value == name else None
        case ast.BoolOp(ast.And(), values):
            if False in [_outcome(each, name, default) for each in values]:
                return False
    return None


def _may_pass(call: Use, parameter: Parameter, function: Subject) -> bool:
    positional = definitions.positional_names(function.line)
    for number, argument in enumerate(nodes.items_of(call.call) if call.call else ()):
        if argument.star or argument.keyword == parameter.name:
            return True
        if not argument.keyword and parameter.name in positional[: number + 1]:
            return True
    return False


def _unread(parameter: Parameter, function: Subject, calls: list[Use], facts: Facts) -> Hit:
    name = parameter.name
    unit = function.line
    message = f"`{function.name}` never reads its parameter `{name}`."
    advice = f"Remove `{name}` from `{function.name}`, and from the calls that pass it."
    last_row = max(unit.header_end, unit.body[0].first_row - 1)
    hit = _hit(message, advice, parameter, function, calls)
    hit = hit._replace(justification=comment_in(unit, last_row, _SAID_TO_BE_MEANT))
    return planned(hit, lambda: fixing.drop_parameter(parameter, function, facts))


def _never_passed(parameter: Parameter, function: Subject, calls: list[Use]) -> Hit:
    name = parameter.name
    assert parameter.default
    default = quoted(function.line.source_of(parameter.default))
    dead = _left_dead_by_default(parameter, function.line)
    message = f"No call of `{function.name}` passes `{name}`, so it is always {default}"
    advice = f"Remove `{name}`, and use {default} in its place."
    if dead:
        message += f", and the block at line {dead[0].line} never runs"
        advice = f"Remove `{name}`, and keep only the code that runs when it is {default}."
    hit = _hit(f"{message}.", advice, parameter, function, calls)
    hit = hit._replace(grade="heuristic", saves=sum(len(block.span) for block in dead))
    return planned(hit, lambda: _no_plan(dead))


def _no_plan(dead: list[Statement]) -> NoReturn:
    """The advice must still say what stands in its way."""
    for block in dead:
        clauses.require_no_declaration(block)
    raise DoubtError


def _hit(
    message: str, advice: str, parameter: Parameter, function: Subject, calls: list[Use]
) -> Hit:
    name = parameter.name
    return Hit(
        grade="likely" if function.is_private and not function.owner else "heuristic",
        message=message,
        advice=advice,
        shape=digest("parameter", name),
        related=list(dict.fromkeys(call.line.place for call in calls)),
        span=function.line.header_span,
        line=parameter.node.lineno,
        saves=0,
        symbol=f"{function.symbol}.{name}",
    )
