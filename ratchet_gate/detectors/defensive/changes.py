"""Whether the code between two tests may change what they test."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.defensive.conditions import Passed
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.mentions import How, Reference, is_variable, references_on
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_LOOKING_FUNCTIONS = """
    len isinstance str repr int float bool print abs round sum min max sorted any all
"""
_LOOKING_METHODS = "keys values items split strip lower upper format startswith endswith"
_LOGS = re.compile(r"log\w*\.(debug|info|warning|error|exception)$", re.IGNORECASE)
_IMMUTABLE = {"bool", "int", "float", "str", "bytes", "None", "Optional"}
_LITERALS = (cst.List, cst.Dict, cst.Set, cst.BaseComp, cst.BaseNumber, cst.BaseString)
_BINDS = (How.ASSIGNED, How.DEFINED, How.IMPORTED)
# A loop may advance an iterator, and other code runs while this code waits.
_LETS_OTHERS_RUN = re.compile(r"\b(await|yield|with|for|import|del)\b")
# As `session.get(url)` does, or a loop that another thread ends.
_MAY_WAIT = re.compile(r'^while\b|\.get\(\s*[^"\s]')


def may_change(test: cst.BaseExpression, earlier: Passed, line: Statement, facts: Facts) -> bool:
    between = list(_lines_between(earlier, line))
    names = syntax.names_in(test) - {"len", "isinstance", "None", "True", "False"}
    for name in names:
        if any(_binds(each, name) for each in between):
            return True
        for reference in facts.references.within(line.outermost, name):
            if reference.how is How.DECLARED and any(map(_may_do_anything, between)):
                return True
    if syntax.holds(test, cst.Attribute):
        return any(_may_do_anything(each) or _MAY_WAIT.search(each.code) for each in between)
    if not any(map(_may_do_anything, between)):
        return False
    match test:
        case cst.Comparison(cst.Name(name), [cst.ComparisonTarget(cst.Is() | cst.IsNot())]):
            return not is_variable(name, line)
        case cst.Call(cst.Name("isinstance"), [cst.Arg(cst.Name(name)), _]):
            return not is_variable(name, line)
    return not all(_is_out_of_reach(name, between, line, facts) for name in names)


def _lines_between(earlier: Passed, line: Statement) -> Iterator[Statement]:
    """Both lines too, and all of any loop that goes round after the earlier test."""
    first = earlier.line
    yield first
    end = line.start
    holder = line.parent
    while holder and not holder.holds(first):
        if holder.first_word in ("for", "while", "async"):
            end = holder.end
        holder = holder.parent
    start = first.start if earlier.outcome else first.end - 1
    skipped_end = 0
    for other in line.module.statements_between(start, end):
        if other.start < skipped_end:
            continue
        yield other
        is_left_for_good = end == line.start and other.first_word == "if" and not other.holds(line)
        if is_left_for_good and other.body and other.body[-1].first_word == "return":
            skipped_end = other.end if _cannot_be_left_early(other) else 0
    yield line


def _cannot_be_left_early(block: Statement) -> bool:
    """Not by a jump, nor by an exception that a later handler catches."""
    code = block.module.code[block.unit.start : block.unit.end]
    return not re.search(r"\b(try|with|break|continue)\b", code)


def _binds(line: Statement, name: str) -> bool:
    return name in line.line_text and any(each.how in _BINDS for each in _mentions(line, name))


def _mentions(line: Statement, name: str) -> list[Reference]:
    return references_on(line).get(name, [])


def _may_do_anything(line: Statement) -> bool:
    if _LETS_OTHERS_RUN.search(line.code):
        return True
    for node in syntax.walk(fragments.parse_line(line)):
        if isinstance(node, cst.Call) and not _only_looks(node):
            return True
        if isinstance(node, cst.AugAssign):
            return True
        if isinstance(node, cst.AssignTarget) and not isinstance(node.target, cst.Name):
            return True
    return False


def _only_looks(call: cst.Call) -> bool:
    if isinstance(call.func, cst.Name):
        return call.func.value in _LOOKING_FUNCTIONS.split()
    match call:
        case cst.Call(cst.Attribute(cst.BaseString(), cst.Name("join"))):
            return True
        case cst.Call(cst.Attribute(_, cst.Name("get")), [_, *_] as arguments):
            return not any(argument.keyword for argument in arguments)
    is_logging = bool(_LOGS.search(".".join(syntax.dotted(call.func))))
    return is_logging or syntax.last_name(call.func) in _LOOKING_METHODS.split()


def _is_out_of_reach(name: str, between: list[Statement], line: Statement, facts: Facts) -> bool:
    """Whether a variable's value cannot change, or is one that only this function holds."""
    function = line.outermost
    bindings = facts.values.bindings(name, function)
    if bindings and all(map(_is_immutable, bindings)):
        return True
    if not bindings or not all(map(_is_fresh, bindings)):
        return False
    for reference in facts.references.within(function, name):
        is_later = reference.line.start > line.start and reference.line not in between
        if is_later or reference.how not in (How.READ, How.CALLED):
            continue
        if reference.line.unit is not line.unit or not _is_kept_here(reference, between):
            return False
    return True


def _is_immutable(binding: Reference) -> bool:
    match list(binding.around()):
        case [cst.Param(annotation=cst.Annotation(annotation), star=""), *_]:
            return syntax.names_in(annotation) <= _IMMUTABLE
        case [cst.Param(default=cst.Name("True" | "False")), *_]:
            return True
        case [cst.AssignTarget(), cst.Assign(value=cst.Name("True" | "False" | "None")), *_]:
            return True
    return False


def _is_fresh(binding: Reference) -> bool:
    match list(binding.around()):
        case [cst.AssignTarget(), cst.Assign([_], value), *_] | [cst.AnnAssign(value=value), *_]:
            return isinstance(value, _LITERALS)
    return False


def _is_kept_here(reference: Reference, between: list[Statement]) -> bool:
    """Whether this use neither hands the value on nor, between the tests, changes it."""
    match list(reference.around()):
        case [cst.Arg(), cst.Call() as call, *_]:
            return _only_looks(call)
        case [cst.Attribute(), cst.Call() as call, *_]:
            return _only_looks(call) or reference.line not in between
        case [cst.Subscript(), *_]:
            return reference.line not in between
        case [parent, *_]:
            tests = (cst.If, cst.IfExp, cst.UnaryOperation, cst.Comparison, cst.ComparisonTarget)
            return isinstance(parent, (*tests, cst.For, cst.CompFor, cst.FormattedStringExpression))
    return False
