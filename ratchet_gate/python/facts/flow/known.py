"""What the lines on the way to a line have shown of a variable, by a test or by what they did."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.flow import claims, kinds
from ratchet_gate.python.facts.flow.claims import Claim
from ratchet_gate.python.facts.flow.exits import ends_in_exit
from ratchet_gate.python.model import Statement, memoized, nodes

_MOST_EARLIER = 100  # statements in each block, so that a huge function costs no more for each line
_ALWAYS_TRUE = (kinds.TRUE_OBJECT, "Path")


class Known(NamedTuple):
    claim: Claim
    test: ast.expr  # that showed it, or one that would
    line: Statement
    is_inside: bool = False  # whether the way leads into that line's block, and not past it
    deed: str = ""  # what the line does to show it, if it is no test; as in "is given an item"


def known_at(line: Statement, facts: Facts) -> Iterator[Known]:
    """The nearest first. What has been changed since is among it."""
    inner = line
    while inner.parent and not inner.name:
        is_in_chain = inner.kind in ("elif", "else")
        above = inner.parent.body[max(inner.index - _MOST_EARLIER, 0) : inner.index]
        for earlier in reversed(above):
            if not is_in_chain:
                yield from _shown_past(earlier, facts)
            elif earlier.kind in ("if", "elif"):
                yield from _shown_by_failing(earlier)
            is_in_chain = is_in_chain and earlier.kind == "elif"
        inner = inner.parent
        if inner.kind in ("if", "elif", "while"):
            yield from _shown_by_passing(inner)


def known_on_line(node: ast.AST, line: Statement) -> Iterator[Known]:
    """From the tests that decide whether a node is worked out at all."""
    for outer in line.around(node):
        if isinstance(outer, ast.Lambda | ast.GeneratorExp):  # it runs later
            return
        if isinstance(outer, ast.BoolOp):
            for earlier in reversed(outer.values[: nodes.children(outer).index(node)]):
                yield from _shown_by(earlier, isinstance(outer.op, ast.And), line)
        elif isinstance(outer, ast.IfExp) and node is not outer.test:
            yield from _shown_by(outer.test, node is outer.body, line)
        node = outer


def _shown_by(test: ast.expr, outcome: bool, line: Statement) -> list[Known]:
    found = []
    for part, its_outcome in claims.parts_of(test, outcome):
        if claim := claims.claim_of(part, its_outcome):
            found.append(Known(claim, part, line, outcome))
    return found


def shown_by_kind(asked: Claim, test: ast.expr, line: Statement, facts: Facts) -> Iterator[Known]:
    """What holds for every value that a variable may have on a line."""
    name = asked.subject
    bindings = kinds.reaching(name, line) if name.isidentifier() else []
    if not bindings:
        return
    source = bindings[-1].line
    is_not_nan = Claim(name, "==", True, name)
    if all(nodes.dotted(each.annotation) == ("int",) for each in bindings):
        yield Known(is_not_nan, test, source, deed="is declared an int")
    kind = kinds.kind_of(ast.Name(name), line, facts)
    if kind in _ALWAYS_TRUE:
        yield Known(Claim(name, "true", True), test, source, deed="is given a true value")
    if kind:
        yield Known(claims.is_none(name, False), test, source, deed="is given a value")
    if kind and kind not in (kinds.SOMETHING, kinds.TRUE_OBJECT):
        yield Known(Claim(name, "isinstance", True, kind), test, source, deed=f"is made a `{kind}`")
    if kind == "int":
        yield Known(is_not_nan, test, source, deed="is made an `int`")


@memoized
def _shown_by_passing(header: Statement) -> list[Known]:
    return _shown_by(header.node.test, True, header)


@memoized
def _shown_by_failing(header: Statement) -> list[Known]:
    return _shown_by(header.node.test, False, header)


@memoized
def _shown_past(line: Statement, facts: Facts) -> list[Known]:
    if line.kind == "if":
        return _shown_by_failing(line) if ends_in_exit(line) else _default_given(line, facts)
    match line.node:
        case ast.Assign([ast.Name(name) as target], value) | ast.AnnAssign(
            ast.Name(name) as target, _, value
        ):
            if nodes.is_constant(value, None):
                return [Known(claims.is_none(name, True), _is_none(target), line, deed="is set")]
            is_filled = _is_filled(value)
            if is_filled is not None:
                deed = "is made with an item" if is_filled else "is made empty"
                return [Known(claims.is_filled(name, is_filled), target, line, deed=deed)]
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target, "append" | "add"))):
            if kinds.kind_of(target, line, facts) in ("list", "set"):
                return [Known(claims.is_filled(name, True), target, line, deed="is given an item")]
    return []


def _default_given(header: Statement, facts: Facts) -> list[Known]:
    """As in `if rows is None: rows = []`."""
    last = header.body[-1]
    assignment = nodes.assignment_in(last.node)
    if not assignment or not isinstance(assignment[0], ast.Name) or header.has_else:
        return []
    target, value = assignment
    name = nodes.last_name(target)
    rules_out_none = (claims.is_none(name, False), Claim(name, "true", True))
    if not any(each.claim in rules_out_none for each in _shown_by_failing(header)):
        return []
    if not kinds.kind_of(value, last, facts):
        return []
    return [Known(rules_out_none[0], _is_none(target), header, deed="is given a default")]


def _is_none(name: ast.expr) -> ast.expr:
    return ast.Compare(name, [ast.Is()], [ast.Constant(None)])


def _is_filled(value: ast.expr | None) -> bool | None:
    match value:
        case ast.List() | ast.Tuple() | ast.Set() | ast.Dict():
            items = nodes.items_of(value)
            return None if items and all(item.star for item in items) else bool(items)
        case ast.Call(ast.Attribute(text, "split" | "rsplit"), [ast.Constant(str()), *_]):
            # Not pandas' `column.str.split`, nor a function of a module.
            return None if nodes.last_name(text) in ("str", "shlex") else True
    return None
