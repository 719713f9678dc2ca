"""What an idiom is, and what the idioms share."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import libcst as cst

from ratchet_gate.plan import Plan
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.spelling import spelling
from ratchet_gate.python.text.statement import Statement

_MAX_QUOTE = 50  # characters, without those of its layout


class Suggestion(NamedTuple):
    does: str  # completes "This code ..."
    replacement: str  # in the standard library
    advice: str
    line: int | None = None  # if not the first of the statement
    keeps_its_lines: bool = False  # as when only a loop's header changes
    make_plan: Callable[[], Plan] | None = None


class Idiom(NamedTuple):
    rule: Callable[[Statement, Facts], Suggestion | None]  # of a logical line
    since: tuple[int, int]  # the first Python that has the replacement
    # These two only save time: words of which the unit must hold one, and a test on a line's text.
    words: Collection[str]
    may_match: Callable[[Statement], bool]


def is_short(node: cst.CSTNode) -> bool:
    return len(spelling(syntax.source_of(node))) <= _MAX_QUOTE


def operand(node: cst.CSTNode) -> str:
    """An expression, written so that it can stand as an argument or in a generator's clause."""
    source = syntax.one_line(node)
    is_loose = (
        isinstance(node, cst.Tuple | cst.IfExp | cst.Lambda | cst.NamedExpr) and not node.lpar
    )
    return f"({source})" if is_loose else source


def empty_kind(node: cst.CSTNode) -> str | None:
    """`list`, `dict` or `set`, if the node makes an empty one."""
    match node:
        case cst.List([]):
            return "list"
        case cst.Dict([]):
            return "dict"
        case cst.Call(cst.Name("list" | "dict" | "set" as kind), []):
            return kind
    return None


def starts_empty(name: str, kind: str, loop: Statement, facts: Facts) -> bool:
    """Whether a variable is made an empty container, and nothing touches it up to the loop."""
    last_use = None
    for reference in facts.references.beside(loop, name):
        if reference.line.start >= loop.start:
            break
        if reference.how is How.DECLARED:
            return False
        last_use = reference.line
    if not last_use or last_use.parent is not loop.parent:
        return False
    match fragments.assignment_of(last_use):
        case cst.Assign([cst.AssignTarget(target)], value):
            return syntax.dotted(target) == (name,) and empty_kind(value) == kind
    return False


def first_use_after(loop: Statement, name: str, facts: Facts) -> Reference | None:
    for reference in facts.references.beside(loop, name):
        if reference.line.start >= loop.end:
            return reference
    return None


def annotation_of(reference: Reference) -> cst.BaseExpression | None:
    """The type that a parameter or variable is declared with, if this is its declaration."""
    match reference.parent:
        case cst.Param(annotation=cst.Annotation(kind)) if reference.how is How.DEFINED:
            return kind
        case cst.AnnAssign(annotation=cst.Annotation(kind)) if reference.how is How.ASSIGNED:
            return kind
    return None


def count_uses(name: str, tree: cst.CSTNode) -> int:
    return sum(isinstance(node, cst.Name) and node.value == name for node in syntax.walk(tree))


def plain_loop(line: Statement) -> cst.For | None:
    """A `for` loop that is not `async` and has no `else`."""
    if line.first_word != "for" or line.has_else:
        return None
    return cst.ensure_type(fragments.parse_block(line), cst.For)


def only_skips(statement: cst.CSTNode) -> bool:
    """Whether it is `if ...: continue`."""
    match statement:
        case cst.If(body=block, orelse=None):
            return [type(inner) for inner in syntax.statements_of(block)] == [cst.Continue]
    return False
