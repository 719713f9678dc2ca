"""Follow a string from where it is written to where it is matched as a regular expression."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Certainty
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import Role, Statement, Use, nodes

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
    node: ast.AST, line: Statement, facts: Facts, flags: int = 0, hops: int = _MAX_HOPS
) -> Iterator[PatternUse]:
    """Where the value of `node`, a pattern's text or a compiled pattern, is matched."""
    match line.around(node):
        case [ast.Attribute(attr=method), call, *_] if method in _MATCHERS:
            has_one_argument = isinstance(call, ast.Call) and len(nodes.items_of(call)) == 1
            yield PatternUse(line, method, flags, has_one_argument and _is_condition(call, line))
        case [ast.Call(args=[first, *_]) as call, *_] if first is node:
            yield from _uses_in_call(call, False, line, facts, flags, hops)
        case [ast.keyword(keyword), ast.Call() as call, *_] if keyword in _DECLARING_KEYWORDS:
            yield from _uses_in_call(call, True, line, facts, flags, hops)
        case [ast.Assign([target]) | ast.AnnAssign(target)] if hops and line.node.value is node:
            for reader in _readers(target, line, facts):
                yield from uses_of_pattern(reader.node, reader.line, facts, flags, hops - 1)


def _uses_in_call(
    call: ast.Call, is_declared: bool, line: Statement, facts: Facts, flags: int, hops: int
) -> Iterator[PatternUse]:
    callee = facts.resolver.meaning(call.func, line)
    module, _, function = (callee if isinstance(callee, str) else "").rpartition(".")
    for argument in nodes.items_of(call)[1:]:
        for name in nodes.names_in(argument.value):
            flags |= int(_FLAGS.get(name, 0))
    if module not in ("re", "regex"):
        name = nodes.last_name(call.func)
        declares_a_rule = name[:1].isupper() or name == "constr"
        if declares_a_rule and (is_declared or "Regex" in function):
            yield PatternUse(line, "search", flags)
    elif function == "compile":
        yield from uses_of_pattern(call, line, facts, flags, hops)
    elif function in _MATCHERS:
        yield PatternUse(line, function, flags, _is_condition(call, line))


def _readers(target: ast.expr, line: Statement, facts: Facts) -> Iterator[Use]:
    """The places that read the variable or attribute which a line assigns."""
    name = nodes.last_name(target)
    if isinstance(target, ast.Name) and line.scope.home_of(name).is_local:
        yield from _local_readers(name, line)
    elif name:
        owner = line.unit.owner if isinstance(target, ast.Attribute) else line.owner
        subject = Subject("attribute" if owner else "constant", name, line, owner)
        for use in facts.uses.in_order(subject):
            is_sure = facts.uses.certainty(use, subject) is Certainty.SURE
            if use.role is Role.READ and (is_sure or line in facts.resolver.meanings_of(use)):
                yield use


def _local_readers(name: str, line: Statement) -> Iterator[Use]:
    """Up to where the variable is surely assigned again."""
    last_line = None
    for use in line.scope.uses(name):
        other = use.line
        if other.number <= line.number:
            continue
        if last_line and other is not last_line:
            return
        if use.role is Role.READ:
            yield use
        elif use.is_set and other.parent and other.parent.holds(line):
            last_line = other


def _is_condition(call: ast.AST, line: Statement) -> bool:
    parent = line.around(call)[0]
    match parent:
        case ast.Call(ast.Name("bool")):
            return True
        case ast.Return():
            return line.unit.name.startswith(("is_", "_is_")) or "valid" in line.unit.name
        case ast.If(test) | ast.IfExp(test) | ast.Assert(test) | ast.While(test):
            return test is call
        case ast.comprehension(ifs=tests):
            return call in tests
    return isinstance(parent, ast.UnaryOp | ast.Compare | ast.BoolOp)
