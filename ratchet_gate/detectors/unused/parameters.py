"""Parameters that a function never reads, and options that no call passes."""

import re
from collections.abc import Iterator
from typing import NoReturn

import libcst as cst

from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.planning import clauses
from ratchet_gate.detectors.planning.steps import DoubtError, planned
from ratchet_gate.detectors.unused import computed, implicit, promises
from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.detectors.unused.uses import uses_of
from ratchet_gate.python.cst import definitions, fragments, syntax
from ratchet_gate.python.cst.bindings import lines_in_scope
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text import bodies
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.prose import comment_in, without_prose
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import digest

_SHARERS = 2  # other functions with the same parameters make a family
_VARIABLE = re.compile(
    rf"(?<!{NAME_CHARACTER})(?<!\.){NAME_CHARACTER}+(?!{NAME_CHARACTER}|\s*=[^=])"
)
_SWITCH_DEFAULT = re.compile(r"=[\s(]*(False|None|True)")
_SAID_TO_BE_MEANT = r"noqa:.*\bARG|unused-argument"


def find(function: Subject, facts: Facts) -> Iterator[Hit]:
    unit = function.line
    plainly_read = set(_VARIABLE.findall(unit.module.code, unit.line_end, unit.end))
    if not _is_worth_parsing(unit, plainly_read) or _has_set_signature(function, facts):
        return
    unread = []
    switches = []
    for parameter in definitions.parameters_of(unit):
        name = parameter.name.value
        if parameter.star or name.startswith("_"):
            continue
        if name not in plainly_read and not _is_mentioned(name, unit, facts):
            unread.append(parameter)
        elif dead := _left_dead_by_default(parameter, unit, facts):
            switches.append((parameter, dead))
    if unread and _must_keep_signature(unit):
        unread = []
    calls = _all_calls(function, facts) if unread or switches else []
    never_passed = []
    for parameter, dead in switches:
        if not any(_may_pass(call, parameter, function) for call in calls):
            never_passed.append((parameter, dead))
    if not calls or not (unread or never_passed) or _may_have_unseen_calls(function, facts):
        return
    for parameter in unread:
        yield _unread(parameter, function, calls, facts)
    for parameter, dead in never_passed:
        yield _never_passed(parameter, function, dead, calls)


def _is_worth_parsing(function: Statement, plainly_read: set[str]) -> bool:
    """Not if each parameter plainly stands in the body, and none may switch a block."""
    if not set(bodies.parameters(function)) <= plainly_read | {"self", "cls"}:
        return True
    return "if" in plainly_read and bool(_SWITCH_DEFAULT.search(function.code))


def _has_set_signature(function: Subject, facts: Facts) -> bool:
    if promises.is_in_manual(function, facts):
        return True
    return implicit.is_hook(function, facts) or implicit.is_registered(function, facts)


def _may_have_unseen_calls(function: Subject, facts: Facts) -> bool:
    if function.owner and implicit.is_reached_through_object(function, facts):
        return True
    return implicit.is_reached_by_name(function, facts)


def _is_mentioned(name: str, function: Statement, facts: Facts) -> bool:
    for reference in facts.references.within(function, name):
        if reference.names == (name,) and reference.how not in (How.DEFINED, How.KEYWORD):
            return True
    return False


def _all_calls(function: Subject, facts: Facts) -> list[Reference]:
    """Empty if it is used in any other way too."""
    for namesake in facts.references.definitions(function.name):
        if namesake is not function.line and namesake.keyword == "def":
            return []  # it may have to stand in for that, or that for it
    calls = []
    for reference in uses_of(function, facts):
        if reference.how is How.CALLED and isinstance(reference.parent, cst.Call):
            calls.append(reference)
        elif reference.how is not How.IMPORTED:
            return []
    for reference in facts.references.within(function.line, function.name):
        if reference.how is How.CALLED:  # by itself
            calls.append(reference)
    return calls


def _must_keep_signature(function: Statement) -> bool:
    if definitions.is_placeholder(function) or computed.reads_own_names(without_prose(function)):
        return True
    names = definitions.parameter_names(function)
    sharers = 0
    for other in lines_in_scope(function.module, function.scope, names[0]):
        if other.keyword == "def" and other is not function:
            sharers += definitions.parameter_names(other) == names
        if sharers == _SHARERS:
            return True
    return False


def _left_dead_by_default(
    parameter: cst.Param, function: Statement, facts: Facts
) -> list[Statement]:
    """The blocks that run only if it is given another value than its default."""
    name = parameter.name.value
    default = syntax.last_name(parameter.default)
    if default not in ("False", "None", "True"):
        return []
    dead = []
    for line in function.mentioning(name):
        if line.first_word in ("if", "elif"):
            clause = fragments.clause_of(line)
            outcome = _outcome(cst.ensure_type(clause, cst.If).test, name, default)
            if outcome is False:
                dead.append(line)
            elif outcome and line.following and line.following.first_word == "else":
                dead.append(line.following)
    is_rebound = bool(dead) and len(facts.values.bindings(name, function)) > 1
    return [] if is_rebound else dead


def _outcome(test: cst.BaseExpression, name: str, default: str) -> bool | None:
    """Of a test, if the default decides it."""
    match test:
        case cst.Name(value) if value == name:
            return default == "True"
        case cst.UnaryOperation(cst.Not(), inner):
            outcome = _outcome(inner, name, default)
            return None if outcome is None else not outcome
        case cst.Comparison(cst.Name(value), [cst.ComparisonTarget(operator, cst.Name("None"))]):
            if value == name and isinstance(operator, cst.Is | cst.IsNot):
                return (default == "None") == isinstance(operator, cst.Is)
        case cst.BooleanOperation(left, cst.And(), right):
            if False in (_outcome(left, name, default), _outcome(right, name, default)):
                return False
    return None


def _may_pass(call: Reference, parameter: cst.Param, function: Subject) -> bool:
    name = parameter.name.value
    positional = definitions.positional_names(function.line)
    for number, argument in enumerate(cst.ensure_type(call.parent, cst.Call).args):
        if argument.star or syntax.last_name(argument.keyword) == name:
            return True
        if not argument.keyword and name in positional[: number + 1]:
            return True
    return False


def _unread(parameter: cst.Param, function: Subject, calls: list[Reference], facts: Facts) -> Hit:
    from ratchet_gate.detectors.unused import fixing  # few checks need it

    name = parameter.name.value
    unit = function.line
    body_start = unit.body[0].start if unit.body else unit.end
    hit = _hit(name, function, calls)._replace(
        excuse=comment_in(unit, body_start, _SAID_TO_BE_MEANT),
        message=f"`{function.name}` never reads its parameter `{name}`.",
        advice=f"Remove `{name}` from `{function.name}`, and from the calls that pass it.",
    )
    return planned(hit, lambda: fixing.drop_parameter(parameter, function, facts))


def _never_passed(
    parameter: cst.Param, function: Subject, dead: list[Statement], calls: list[Reference]
) -> Hit:
    name = parameter.name.value
    default = syntax.last_name(parameter.default)
    hit = _hit(name, function, calls)._replace(
        grade="heuristic",
        message=f"No call of `{function.name}` passes `{name}`, so it is always `{default}`, "
        f"and the block at line {dead[0].line} never runs.",
        advice=f"Remove `{name}`, and keep only the code that runs when it is `{default}`.",
        saves=sum(len(block.span) for block in dead),
    )
    return planned(hit, lambda: _no_plan(dead))


def _no_plan(dead: list[Statement]) -> NoReturn:
    """The advice must still say what stands in its way."""
    for block in dead:
        clauses.require_no_declaration(block)
    raise DoubtError


def _hit(name: str, function: Subject, calls: list[Reference]) -> Hit:
    unit = function.line
    declaration = re.compile(rf"[(,*]\s*({re.escape(name)})\s*[,:=)]")
    declared = declaration.search(unit.module.code, unit.start, unit.line_end)
    return Hit(
        grade="likely" if function.is_private and not function.owner else "heuristic",
        message="",
        advice="",
        shape=digest("parameter", name),
        related=list(dict.fromkeys(call.line.place for call in calls)),
        span=unit.line_span,
        line=unit.module.line_at(declared.start(1)) if declared else None,
        saves=0,
        symbol=f"{function.symbol}.{name}",
    )
