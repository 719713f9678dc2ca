"""Loops that stop at the first match, as `any`, `all` and `shutil.which` do."""

import re

import libcst as cst

from ratchet_gate.detectors.planning.scope import spell
from ratchet_gate.detectors.stdlib import fixing, matching
from ratchet_gate.detectors.stdlib.matching import Idiom, Suggestion, operand
from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.cst.syntax import statements_of
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.search import squeezed
from ratchet_gate.python.text.statement import Statement

_ENDS_WITH_AN_ANSWER = re.compile(r'return(True|False)"*\Z')
_WAYS_TO_READ_PATH = {"environ", "getenv", "get_exec_path"}
_FILE_TESTS = {"isfile", "is_file", "exists", "access"}


def _may_answer_yes_or_no(line: Statement) -> bool:
    return line.code.startswith("for") and bool(_ENDS_WITH_AN_ANSWER.search(squeezed(line)))


def _any_or_all(line: Statement, facts: Facts) -> Suggestion | None:
    """A loop that returns True or False at the first match, and the other after it."""
    loop = matching.plain_loop(line)
    if not loop or not line.following:
        return None
    match statements_of(loop.body), fragments.parse_line(line.following):
        case [cst.If(test, block, None)], cst.SimpleStatementLine(after):
            at_match = _returned_name(statements_of(block))
            otherwise = _returned_name(list(after))
        case _:
            return None
    if {at_match, otherwise} != {"True", "False"}:
        return None
    if syntax.holds(loop, cst.Await, cst.Yield, cst.NamedExpr):
        return None
    if not matching.is_short(test):  # a long test reads better as a loop
        return None

    function = "any"
    negation = ""
    if (
        at_match == "False"
        and isinstance(test, cst.UnaryOperation)
        and isinstance(test.operator, cst.Not)
    ):
        function = "all"
        test = test.expression
    elif at_match == "False":
        negation = "not "
    name, remark = spell("builtins", function, line, facts)
    clause = f"for {syntax.one_line(loop.target)} in {operand(loop.iter)}"
    code = f"return {negation}{name}({syntax.bare_line(test)} {clause})"
    return Suggestion(
        does="loops only to answer yes or no",
        replacement=function,
        advice=f"Write `{code}`.{remark}",
        make_plan=(lambda: fixing.answer_at_once(line, loop, code, facts))
        if name == function
        else None,
    )


def _returned_name(statements: list[cst.CSTNode]) -> str | None:
    match statements:
        case [cst.Return(cst.Name(name))]:
            return name
    return None


def _may_search_path(line: Statement) -> bool:
    if line.keyword != "def":
        return False
    return any("PATH" in own.line_text or "get_exec_path" in own.code for own in line.own_lines())


def _which(function: Statement, facts: Facts) -> Suggestion | None:
    """A function that loops over PATH, and returns when a file is there."""
    if function.keyword != "def":
        return None
    names: set[str] = set()
    holders = set()  # of PATH, or of a part of it
    for line in function.own_lines():
        for node in syntax.walk(fragments.parse_line(line)):
            names.add(syntax.last_name(node))
            if isinstance(node, cst.Assign) and _reads_path(node.value):
                holders.add(syntax.last_name(node.targets[0].target))
    if "which" in names - {function.name} or not names & _WAYS_TO_READ_PATH:
        return None
    for line in function.own_lines():
        if line.first_word == "for" and _returns_a_file_on_path(line, holders):
            name, remark = spell("shutil", "which", line, facts)
            advice = f"Call `{name}`, which also checks that the file can be run.{remark}"
            return Suggestion("searches PATH for a program", "shutil.which", advice)
    return None


def _returns_a_file_on_path(line: Statement, holders: set[str]) -> bool:
    loop = cst.ensure_type(fragments.parse_block(line), cst.For)
    if not _reads_path(loop.iter) and not holders & syntax.names_in(loop.iter):
        return False
    return syntax.holds(loop.body, cst.Return) and bool(_FILE_TESTS & syntax.names_in(loop.body))


def _reads_path(expression: cst.CSTNode) -> bool:
    for node in syntax.walk(expression):
        if syntax.last_name(node) == "get_exec_path" or strings.text_of(node) == "PATH":
            return True
    return False


ANY_OR_ALL = Idiom(_any_or_all, since=(3, 0), words=["for"], may_match=_may_answer_yes_or_no)
WHICH = Idiom(_which, since=(3, 3), words=_WAYS_TO_READ_PATH, may_match=_may_search_path)
