"""Follow an object through variables, arguments and returns, to see if outside code gets it."""

import builtins
import re

import libcst as cst

from ratchet_gate.detectors.unused import promises
from ratchet_gate.detectors.unused.excuses import excuse_for
from ratchet_gate.detectors.unused.subjects import subject_on
from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.cst.mentions import How, parents_in
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.statement import Statement

_LOOKING_BUILTINS = ("getattr", "hasattr", "vars", "dir", "type")
_STORING_METHODS = ("append", "add", "extend", "insert", "setdefault", "get")
_LOOKS_INTO = re.compile(r"\b(getattr|dir|vars|getmembers)\(")
_WRAPPERS = (cst.Element, cst.DictElement, cst.List, cst.Tuple, cst.Dict, cst.Await)
_MOST_CALLS = 2  # that are followed, into a function or out of it


def may_leave(made: cst.CSTNode, line: Statement, facts: Facts, calls: int = 0) -> bool:
    """At once, or from the variable or attribute that it is stored in."""
    if is_passed_out(made, line, facts, calls):
        return True
    match parents_in(line).get(made):
        case cst.Assign([cst.AssignTarget(target), *_]) | cst.AnnAssign(target):
            names = syntax.dotted(target)
        case cst.WithItem(asname=cst.AsName(target)):
            names = syntax.dotted(target)
        case _:
            return False
    if not names or line.owner:
        return True
    if len(names) > 1 and names[0] != "self":  # as in `sys.stdout = Tee()`
        return not names[-1].startswith("_")
    if len(names) == 1:
        uses = facts.references.beside(line, names[0])
    else:
        uses = facts.references.in_module(line.module, names[-1])
    return any(is_passed_out(use.node, use.line, facts, calls) for use in uses)


def is_passed_out(node: cst.CSTNode, line: Statement, facts: Facts, calls: int = 0) -> bool:
    parents = parents_in(line)
    parent = parents.get(node)
    while isinstance(parent, _WRAPPERS):
        parent = parents.get(parent)
    if isinstance(parent, cst.Return):
        return _may_leave_as_result(line.unit, facts, calls)
    if not isinstance(parent, cst.Arg):
        return False
    call = parents[parent]
    return isinstance(call, cst.Call) and _may_leave_as_argument(parent, call, line, facts, calls)


def is_harmless_builtin(function: cst.CSTNode) -> bool:
    if not isinstance(function, cst.Name):
        return False
    return hasattr(builtins, function.value) and function.value not in _LOOKING_BUILTINS


def _may_leave_as_result(function: Statement, facts: Facts, calls: int) -> bool:
    if function.decorators and not function.owner:
        return True
    if calls == _MOST_CALLS:
        return False
    subject = subject_on(function)
    if subject and (promises.is_promised(subject, facts) or excuse_for(subject, facts)):
        return True
    for use in facts.references.in_sources(function.name):
        if use.how is How.CALLED and may_leave(use.parent, use.line, facts, calls + 1):
            return True
    return False


def _may_leave_as_argument(
    argument: cst.Arg, call: cst.Call, line: Statement, facts: Facts, calls: int
) -> bool:
    if syntax.last_name(argument.keyword) == "file":
        return True  # even `print` calls its methods
    if is_harmless_builtin(call.func):
        return False
    callee = facts.resolver.resolve(syntax.dotted(call.func), line)
    if syntax.last_name(call.func) in _STORING_METHODS:
        return isinstance(callee, str)  # as in `sys.meta_path.append(finder)`
    if not isinstance(callee, Statement) or not callee.keyword:
        return True
    if callee.keyword == "class":
        if facts.classes.outside_bases(facts.classes.line_of(callee)):
            return True
        callee = callee.members.get("__init__")
    if not callee or callee.keyword != "def":
        return False
    if _LOOKS_INTO.search(without_prose(callee)):
        return True
    if calls == _MOST_CALLS:
        return False
    for use in facts.references.within(callee, _parameter_for(argument, call, callee)):
        if use.how is How.READ and may_leave(use.node, use.line, facts, calls + 1):
            return True
    return False


def _parameter_for(argument: cst.Arg, call: cst.Call, callee: Statement) -> str:
    if argument.keyword:
        return argument.keyword.value
    names = definitions.positional_names(callee)
    number = call.args.index(argument)
    return names[number] if number < len(names) else "args"
