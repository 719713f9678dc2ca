"""What a function asserts, in one form for pytest, unittest and mocks, and what of it can fail."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate.python.facts import flow
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.flow import claims, exits
from ratchet_gate.python.facts.flow.constants import is_always
from ratchet_gate.python.model import Statement, memoized, nodes
from ratchet_gate.python.model.steps import is_aside
from ratchet_gate.text import quoted

_OPERATORS: dict[str, type[ast.cmpop]] = {
    "Equal": ast.Eq,
    "NotEqual": ast.NotEq,
    "Is": ast.Is,
    "IsNot": ast.IsNot,
    "In": ast.In,
    "NotIn": ast.NotIn,
    "Less": ast.Lt,
    "LessEqual": ast.LtE,
    "Greater": ast.Gt,
    "GreaterEqual": ast.GtE,
}
_OF_UNITTEST = re.compile(r"assert(?:List|Dict|Set|Tuple|Sequence|MultiLine)?(\w+?)(None)?")
_OF_PYTEST = re.compile("fail|raises|warns|deprecated_call")  # their error is no `Exception`
_ASSERTING = re.compile(f"_*assert.*|expect|{_OF_PYTEST.pattern}")
_NO_CHECK_OF_MOCK = re.compile("called_(once|with|once_with)|not_called")  # it makes any name up
_CATCHING = {"AssertionError", "Exception", "BaseException"}
_MOST_HELPERS = 2  # that call one another


class Assertion(NamedTuple):
    line: Statement
    node: ast.expr  # as it is written
    claim: ast.expr  # as the test of an `assert`, if it can be put so; else the call

    @property
    def quoted(self) -> str:
        return quoted(self.line.source_of(self.node))

    @property
    def names(self) -> set[str]:
        """The variables and functions that it looks at."""
        every = nodes.walk(self.node)
        return {node.id for node in every if isinstance(node, ast.Name)} - {"len", "isinstance"}


@memoized
def assertions_of(function: Statement, facts: Facts) -> list[Assertion]:
    """With those of the functions in it."""
    return [each for line in function.descendants() for each in _assertions_on(line, facts)]


def _assertions_on(line: Statement, facts: Facts) -> Iterator[Assertion]:
    if isinstance(line.node, ast.Assert):
        yield from _parts(line, line.node.test, line.node.test)
    elif line.kind == "raise" and nodes.called_name(line.node.exc) == "AssertionError":
        yield Assertion(line, line.node.exc, ast.Constant(False))
    elif not line.name:
        for call in nodes.walk(line.node):
            name = nodes.called_name(call)
            is_helper = name.lstrip("_").startswith("check") and _helper_of(call, line, facts)
            if isinstance(call, ast.Call) and (is_helper or _ASSERTING.fullmatch(name)):
                yield from _parts(line, call, _as_test(call))


@memoized
def live_assertions(function: Statement, facts: Facts) -> list[Assertion]:
    return [each for each in assertions_of(function, facts) if not why_idle(each, function, facts)]


def why_idle(assertion: Assertion, function: Statement, facts: Facts) -> str:
    """Why it cannot fail. Empty if it can."""
    line = assertion.line
    is_misspelt = _NO_CHECK_OF_MOCK.fullmatch(nodes.called_name(assertion.claim))
    is_uncalled = nodes.last_name(assertion.claim).startswith("assert_")
    if is_misspelt or is_uncalled:
        return "is no check that a mock has"
    if is_always(assertion.claim, True, line):
        return "is always true"
    for inner in (line, *line.ancestors()):
        header = inner.parent
        if inner is function or not header:
            break
        if inner in exits.never_reached_in(header) or _is_never_entered(header, function):
            return "is never reached"
        if _swallows(header, assertion, function, facts):
            return f"fails only into the handler of line {header.line}"
    return ""


def is_settled(assertion: Assertion, facts: Facts) -> bool:
    """Whether the lines above it show that it holds."""
    found = flow.settled(assertion.claim, assertion.line, facts)
    return bool(found and found.outcome)


def calls_helper(line: Statement, facts: Facts, depth: int = _MOST_HELPERS) -> bool:
    """Whether it calls a function of the tests that asserts, whatever its name."""
    for call in nodes.walk(line.node):
        helper = _helper_of(call, line, facts) if depth else None
        if helper and assertions_of(helper, facts):
            return True
        if helper and any(calls_helper(each, facts, depth - 1) for each in helper.descendants()):
            return True
    return False


def _helper_of(call: ast.AST, line: Statement, facts: Facts) -> Statement | None:
    names = nodes.dotted(getattr(call, "func", None))
    owner = line.outermost.owner
    found = facts.resolver.meaning_in(names, line.scope)
    if owner and names[:-1] in (("self",), ("cls",)):
        found = next(iter(facts.classes.declarations(owner, names[-1])), None)
    if isinstance(found, Statement) and found.kind == "def":
        return found if facts.codebase.is_source(found.path) else None
    return None


def _parts(line: Statement, node: ast.expr, test: ast.expr) -> Iterator[Assertion]:
    """`a and b` is two."""
    for part, outcome in claims.parts_of(test, True):
        yield Assertion(line, node, part if outcome else ast.UnaryOp(ast.Not(), part))


def _as_test(call: ast.Call) -> ast.expr:
    method = _OF_UNITTEST.fullmatch(nodes.called_name(call))
    if not method or not call.args or nodes.holds(call, ast.Starred):
        return call
    first, *rest = call.args
    rest = [ast.Constant(None)] if method[2] else rest
    kind = method[1]
    if kind in _OPERATORS and rest:
        return ast.Compare(first, [_OPERATORS[kind]()], rest[:1])
    if kind == "IsInstance":
        return ast.Call(ast.Name("isinstance"), call.args[:2], [])
    return {"True": first, "False": ast.UnaryOp(ast.Not(), first)}.get(kind, call)


def _is_never_entered(header: Statement, function: Statement) -> bool:
    match header.node:
        case ast.If(test) | ast.While(test):
            return is_always(test, False, header)
        case ast.For(iter=ast.List([]) | ast.Tuple([])):
            return True
    is_plain_inner = header.kind == "def" and header is not function and not header.decorators
    return is_plain_inner and not header.owner and len(function.uses(header.name)) == 1


def _swallows(header: Statement, assertion: Assertion, test: Statement, facts: Facts) -> bool:
    called = nodes.dotted(getattr(assertion.claim, "func", None))
    is_of_pytest = called[:1] != ("self",) and _OF_PYTEST.fullmatch("".join(called[-1:]))
    catching = {"BaseException"} if is_of_pytest else _CATCHING
    if header.kind == "with":
        calls = [item.context_expr for item in header.node.items]
        quiet = [call for call in calls if nodes.called_name(call) == "suppress"]
        return any(catching & nodes.names_in(call) for call in quiet)
    handler = header.following if header.kind == "try" else None
    while handler and handler.kind == "except":
        if not handler.node.type or catching & nodes.names_in(handler.node.type):
            is_retried = any(each.kind in ("for", "while") for each in header.ancestors())
            return not is_retried and all(_is_quiet(line, test, facts) for line in handler.body)
        handler = handler.following
    return False


def _is_quiet(line: Statement, test: Statement, facts: Facts) -> bool:
    """Anything else may skip, raise again, or keep the error for later."""
    value = getattr(line.node, "value", None)
    if line.kind == "return" and value:  # which only a runner of the project's own would read
        return line.unit is test and not any(use.is_read for use in facts.codebase.uses(test.name))
    is_trace = nodes.called_name(value) == "print_exc"
    return is_aside(line) or is_trace or line.kind == "return" or nodes.is_constant(value, ...)
