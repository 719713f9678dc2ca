"""Objects that get into the hands of outside code, which may use any member of theirs."""

import builtins
import re
from collections.abc import Iterable, Iterator

import libcst as cst

from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.mentions import How, Reference, parents_in
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_LOOKING_BUILTINS = ("getattr", "hasattr", "vars", "dir", "type")
_STORING_METHODS = ("append", "add", "extend", "insert", "setdefault", "get")
_SERIALISES = re.compile(r"\b(asdict|astuple|__dict__|__slots__|__getstate__)\b|\b(vars|fields)\(")
_SELF_ALONE = re.compile(r"\bself\b(?!\.)")
_DATA_METHODS = re.compile(r"\b(order|frozen|unsafe_hash)\s*=\s*True")


def may_be_serialised(family: Iterable[Statement], facts: Facts) -> bool:
    """Or be compared field by field. A class that holds it may be serialised with it."""
    for relative in family:
        if any(_DATA_METHODS.search(line.code) for line in relative.decorators):
            return True
        for reference in _in_source(relative, facts):
            line = reference.line
            is_field = line.owner and not line.keyword
            if is_field or _SERIALISES.search(line.module.code):
                return True
        if _SERIALISES.search(relative.module.code):
            return True
    return False


def is_handed_out(definition: Statement, facts: Facts) -> bool:
    """Whether the class or one of its objects is. That does not hold for what tests do with it."""
    if not facts.codebase.is_source(definition.path):
        return False
    if "__call__" in definition.members:  # its objects are made to be passed as callbacks
        return True
    if any(facts.codebase.elsewhere.settings_with(definition.name)):
        return True
    lines = [line for line in definition.descendants() if _SELF_ALONE.search(line.code)]
    for reference in facts.references.on_lines(lines, "self"):
        if reference.how is How.READ and _is_passed_out(reference.node, reference.line, facts):
            return True
    return any(_hands_out(reference, facts) for reference in _in_source(definition, facts))


def _in_source(definition: Statement, facts: Facts) -> Iterator[Reference]:
    return facts.references.to(definition, lambda line: facts.codebase.is_source(line.path))


def _hands_out(reference: Reference, facts: Facts) -> bool:
    line = reference.line
    if reference.how is How.QUOTED:  # as a path in settings
        return "." in (strings.text_of(reference.node) or "").replace(":", ".")
    if any(isinstance(node, cst.Annotation) for node in reference.around()):
        return bool(line.decorators)  # a framework may fill in or serialise what is declared there
    if reference.how is How.CALLED:
        return _leaves_as_object(reference.parent, line, facts)
    if reference.how is not How.READ or isinstance(reference.parent, cst.Attribute):
        return False
    calls = [node for node in reference.around() if isinstance(node, cst.Call)]
    is_only_tested = bool(calls) and _is_harmless_builtin(calls[0].func)
    return not is_only_tested and line.first_word not in ("except", "raise", "case")


def _leaves_as_object(made: cst.CSTNode, line: Statement, facts: Facts) -> bool:
    """At once, or from the variable or attribute that it is stored in."""
    if _is_passed_out(made, line, facts):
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
    for reference in facts.references.in_module(line.module, names[-1]):
        if reference.names == names and _is_passed_out(reference.node, reference.line, facts):
            return True
    return False


def _is_passed_out(node: cst.CSTNode, line: Statement, facts: Facts) -> bool:
    parents = parents_in(line)
    parent = parents.get(node)
    while isinstance(parent, cst.Element | cst.DictElement | cst.List | cst.Tuple | cst.Dict):
        parent = parents.get(parent)
    if isinstance(parent, cst.Return):
        return bool(line.unit.decorators) and not line.unit.owner
    call = parents.get(parent) if isinstance(parent, cst.Arg) else None
    if not isinstance(call, cst.Call):
        return False
    if isinstance(parent, cst.Arg) and syntax.last_name(parent.keyword) == "file":
        return True  # even `print` calls its methods
    if _is_harmless_builtin(call.func):
        return False
    callee = facts.resolver.resolve(syntax.dotted(call.func), line)
    if syntax.last_name(call.func) in _STORING_METHODS:
        return isinstance(callee, str)  # as in `sys.meta_path.append(finder)`
    if isinstance(callee, Statement) and callee.keyword == "class":
        return bool(facts.classes.outside_bases(facts.classes.line_of(callee)))
    if isinstance(callee, Statement) and callee.keyword:
        return bool(re.search(r"\b(getattr|dir|vars|getmembers)\(", callee.text))
    return True


def _is_harmless_builtin(function: cst.CSTNode) -> bool:
    if not isinstance(function, cst.Name):
        return False
    return hasattr(builtins, function.value) and function.value not in _LOOKING_BUILTINS
