"""Follow a string from where it is written to where it is matched as a regular expression."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import libcst as cst

from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.bindings import assignment_of
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement

_MATCHERS = ("fullmatch", "match", "search")
_DECLARING_KEYWORDS = ("pattern", "regex")  # as in pydantic's Field and Django's RegexField
_DECLARES_A_RULE = re.compile("^[A-Z]|^constr$")
_PREDICATE = re.compile("^_?is_|valid")
_FLAGS = {
    "I": re.I,
    "IGNORECASE": re.I,
    "X": re.X,
    "VERBOSE": re.X,
}  # the others change no sample's result
_MAX_HOPS = 3  # text, compiled pattern, alias


@dataclass(frozen=True)
class PatternUse:
    line: Statement
    method: str
    flags: int
    is_condition: bool = False  # only whether it matched is asked


def literals_of(line: Statement) -> Iterator[tuple[cst.CSTNode, str]]:
    """Each constant string on a line, with its value. Strings joined by `+` are one."""
    joined: set[cst.CSTNode] = set()
    for node in syntax.walk(syntax.parse_line(line), leaves=strings.STRINGS):
        if node not in joined and (text := strings.text_of(node)) is not None:
            joined.update(syntax.walk(node))
            yield node, text


def uses_of_pattern(
    node: cst.CSTNode, line: Statement, resolver: Resolver, flags: int = 0, hops: int = _MAX_HOPS
) -> Iterator[PatternUse]:
    """Where the value of `node`, a pattern's text or a compiled pattern, is matched against something."""
    parents = syntax.parents_in(line)
    parent = parents.get(node)
    call = parents.get(parent) if parent else None
    if (
        isinstance(parent, cst.Attribute)
        and parent.value is node
        and parent.attr.value in _MATCHERS
    ):
        is_condition = (
            isinstance(call, cst.Call) and len(call.args) == 1 and _is_condition(call, line)
        )
        yield PatternUse(line, parent.attr.value, flags, is_condition)
    elif isinstance(parent, cst.Arg) and isinstance(call, cst.Call):
        is_first = parent is call.args[0] and not parent.keyword
        if not is_first and syntax.last_name(parent.keyword or parent) not in _DECLARING_KEYWORDS:
            return
        callee = resolver.resolve(syntax.dotted(call.func), line)
        module, _, function = callee.rpartition(".") if isinstance(callee, str) else ("", "", "")
        flags |= _flags_in(call)
        if module not in ("re", "regex"):
            if _DECLARES_A_RULE.search(syntax.last_name(call.func)) and (
                not is_first or "Regex" in function
            ):
                yield PatternUse(line, "search", flags)
        elif function == "compile":
            yield from uses_of_pattern(call, line, resolver, flags, hops)
        elif function in _MATCHERS:
            yield PatternUse(line, function, flags, _is_condition(call, line))
    elif hops and (assignment := assignment_of(line)) and assignment[1] is node:
        for reader, reference in _readers(assignment[0], line, resolver):
            yield from uses_of_pattern(reference, reader, resolver, flags, hops - 1)


def _readers(
    target: cst.CSTNode, line: Statement, resolver: Resolver
) -> Iterator[tuple[Statement, cst.CSTNode]]:
    """The places that read the variable or attribute which a line assigns."""
    if not (name := syntax.last_name(target)):
        return
    if isinstance(target, cst.Name) and line.scope and line.scope.keyword == "def":
        yield from _local_readers(name, line, line.scope)
        return
    for other, word in resolver.mentions(line, name):
        for node in syntax.walk(syntax.parse_line(other)):
            if syntax.last_name(node) == word and node is not target:
                names = syntax.dotted(node)
                is_own_attribute = (
                    line.scope
                    and other.module is line.module
                    and names[:-1] in (("self",), ("cls",))
                )
                if is_own_attribute or resolver.resolve(names, other) is line:
                    yield other, node


def _local_readers(
    name: str, line: Statement, function: Statement
) -> Iterator[tuple[Statement, cst.CSTNode]]:
    """Up to where the variable is surely assigned again."""
    for other in line.module.mentioning(name):
        if function.holds(other) and other.start > line.start:
            nodes = syntax.walk(syntax.parse_line(other))
            yield from ((other, node) for node in nodes if syntax.dotted(node) == (name,))
            if other.assigned_name == name and other.parent and other.parent.holds(line):
                return


def _flags_in(call: cst.Call) -> int:
    names = {syntax.last_name(node) for arg in call.args[1:] for node in syntax.walk(arg)}
    return sum({_FLAGS[name] for name in names & _FLAGS.keys()})


def _is_condition(call: cst.Call, line: Statement) -> bool:
    parents = syntax.parents_in(line)
    match parent := parents[call]:
        case cst.Arg():
            return syntax.dotted(getattr(parents[parent], "func", None)) == ("bool",)
        case cst.Return():
            return bool(line.scope and _PREDICATE.search(line.scope.name))
        case cst.If() | cst.IfExp() | cst.CompIf() | cst.Assert() | cst.While():
            return parent.test is call
    return isinstance(parent, cst.UnaryOperation | cst.Comparison | cst.BooleanOperation)
