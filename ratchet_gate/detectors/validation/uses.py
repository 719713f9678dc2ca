"""Follow a string from where it is written to where it is matched as a regular expression."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.mentions import How, Reference, parents_in
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_MATCHERS = ("fullmatch", "match", "search")
_DECLARING_KEYWORDS = ("pattern", "regex")  # as in pydantic's Field and Django's RegexField
# The other flags change no sample's result.
_FLAGS = {"I": re.I, "IGNORECASE": re.I, "X": re.X, "VERBOSE": re.X}
_MAX_HOPS = 3  # text, compiled pattern, alias


class PatternUse(NamedTuple):
    line: Statement
    method: str
    flags: int
    is_condition: bool = False  # only whether it matched is asked


def uses_of_pattern(
    node: cst.CSTNode, line: Statement, facts: Facts, flags: int = 0, hops: int = _MAX_HOPS
) -> Iterator[PatternUse]:
    """Where the value of `node`, a pattern's text or a compiled pattern, is matched."""
    parents = parents_in(line)
    parent = parents[node]
    call = parents.get(parent)
    assignment = fragments.assignment_of(line)
    if isinstance(parent, cst.Attribute) and parent.attr.value in _MATCHERS:
        has_one_argument = isinstance(call, cst.Call) and len(call.args) == 1
        is_condition = has_one_argument and _is_condition(parents[parent], line)
        yield PatternUse(line, parent.attr.value, flags, is_condition)
    elif isinstance(parent, cst.Arg) and isinstance(call, cst.Call):
        yield from _uses_as_argument(parent, call, line, facts, flags, hops)
    elif hops and assignment and assignment.value is node:
        for reader in _readers(assignment.targets[0].target, line, facts):
            yield from uses_of_pattern(reader.node, reader.line, facts, flags, hops - 1)


def _uses_as_argument(
    argument: cst.Arg, call: cst.Call, line: Statement, facts: Facts, flags: int, hops: int
) -> Iterator[PatternUse]:
    is_first = argument is call.args[0] and not argument.keyword
    is_declared = syntax.last_name(argument.keyword) in _DECLARING_KEYWORDS
    if not is_first and not is_declared:
        return
    callee = facts.resolver.resolve(syntax.dotted(call.func), line)
    outside_name = callee if isinstance(callee, str) else ""
    module, _, function = outside_name.rpartition(".")
    flags |= _flags_in(call)
    if module not in ("re", "regex"):
        if _declares_a_rule(call) and (is_declared or "Regex" in function):
            yield PatternUse(line, "search", flags)
    elif function == "compile":
        yield from uses_of_pattern(call, line, facts, flags, hops)
    elif function in _MATCHERS:
        yield PatternUse(line, function, flags, _is_condition(call, line))


def _declares_a_rule(call: cst.Call) -> bool:
    name = syntax.last_name(call.func)
    return name[:1].isupper() or name == "constr"


def _readers(target: cst.CSTNode, line: Statement, facts: Facts) -> Iterator[Reference]:
    """The places that read the variable or attribute which a line assigns."""
    name = syntax.last_name(target)
    if not name:
        return
    if isinstance(target, cst.Name) and line.scope and line.scope.keyword == "def":
        yield from _local_readers(name, line, facts)
        return
    for _, reference in facts.references.named_or_aliased(line, name):
        if reference.how is not How.READ:
            continue
        is_on_receiver = reference.names[:-1] in (("self",), ("cls",))
        is_own_attribute = is_on_receiver and line.scope and reference.line.module is line.module
        if is_own_attribute or facts.resolver.resolve(reference.names, reference.line) is line:
            yield reference


def _local_readers(name: str, line: Statement, facts: Facts) -> Iterator[Reference]:
    """Up to where the variable is surely assigned again."""
    last_line = None
    for reference in facts.references.beside(line, name):
        other = reference.line
        if other.start <= line.start or reference.names != (name,):
            continue
        if last_line and other is not last_line:
            return
        if reference.how is How.READ:
            yield reference
        elif reference.how is How.ASSIGNED and other.parent and other.parent.holds(line):
            last_line = other


def _flags_in(call: cst.Call) -> int:
    flags = 0
    for argument in call.args[1:]:
        for name in syntax.names_in(argument):
            flags |= _FLAGS.get(name, 0)
    return int(flags)


def _is_condition(call: cst.CSTNode, line: Statement) -> bool:
    parents = parents_in(line)
    parent = parents[call]
    match parent:
        case cst.Arg():
            outer = parents[parent]
            return isinstance(outer, cst.Call) and syntax.dotted(outer.func) == ("bool",)
        case cst.Return():
            name = line.scope.name if line.scope else ""
            return name.startswith(("is_", "_is_")) or "valid" in name
        case cst.If() | cst.IfExp() | cst.CompIf() | cst.Assert() | cst.While():
            return parent.test is call
    return isinstance(parent, cst.UnaryOperation | cst.Comparison | cst.BooleanOperation)
