"""Loops that stop at the first match, as `any`, `all` and `shutil.which` do."""

import ast

from ratchet_gate.detectors.stdlib import fixing, matching
from ratchet_gate.detectors.stdlib.matching import Suggestion, operand
from ratchet_gate.detectors.stdlib.spelling import spell
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes

_WAYS_TO_READ_PATH = {"environ", "getenv", "get_exec_path"}
_FILE_TESTS = {"isfile", "is_file", "exists", "access"}


def any_or_all(line: Statement, facts: Facts) -> Suggestion | None:
    """A loop that returns True or False at the first match, and the other after it."""
    loop = matching.plain_loop(line)
    if not loop or not line.following:
        return None
    match nodes.effective(loop.body), line.following.node:
        case [ast.If(test, block, [])], ast.Return(ast.Constant(bool(otherwise))):
            pass
        case _:
            return None
    match nodes.effective(block):
        case [ast.Return(answer)] if nodes.is_constant(answer, not otherwise):
            pass
        case _:
            return None
    if any(map(_needs_its_function, line.walk())):
        return None
    if not matching.is_short(test):  # a long test reads better as a loop
        return None

    function = "any"
    negation = ""
    if otherwise and isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        function = "all"
        test = test.operand
    elif otherwise:
        negation = "not "
    name, remark = spell("builtins", function, line)
    clause = f"for {line.source_of(loop.target)} in {operand(loop.iter, line)}"
    code = f"return {negation}{name}({operand(test, line)} {clause})"
    return Suggestion(
        does="loops only to answer yes or no",
        replacement=function,
        advice=f"Write `{code}`.{remark}",
        make_plan=(lambda: fixing.answer_at_once(line, code)) if name == function else None,
    )


def _needs_its_function(node: ast.AST) -> bool:
    return isinstance(node, (*nodes.SUSPENDING, ast.NamedExpr)) or getattr(node, "is_async", False)


def which(line: Statement, facts: Facts) -> Suggestion | None:
    """A function that loops over PATH, and returns when a file is there."""
    if line.kind != "def" or not any(map(line.near, ("PATH", "get_exec_path"))):
        return None
    if not line.names_any(*_WAYS_TO_READ_PATH):
        return None
    if line.name != "which" and line.names_any("which"):
        return None
    holders = set()  # of PATH, or of a part of it
    for inner in line.own_lines():
        if isinstance(inner.node, ast.Assign) and _reads_path(inner.node.value):
            holders.add(nodes.last_name(inner.node.targets[0]))
    for inner in line.own_lines():
        if inner.kind == "for" and _returns_a_file_on_path(inner, holders):
            name, remark = spell("shutil", "which", inner)
            advice = f"Call `{name}`, which also checks that the file can be run.{remark}"
            return Suggestion("searches PATH for a program", "shutil.which", advice)
    return None


def _returns_a_file_on_path(loop: Statement, holders: set[str]) -> bool:
    if not _reads_path(loop.node.iter) and not holders & nodes.names_in(loop.node.iter):
        return False
    return any(line.kind == "return" for line in loop.lines()) and loop.names_any(*_FILE_TESTS)


def _reads_path(expression: ast.expr) -> bool:
    for node in nodes.walk(expression):
        if nodes.last_name(node) == "get_exec_path" or nodes.text_of(node) == "PATH":
            return True
    return False
