"""Objects that escape to outside code, which may use any member of theirs."""

import ast
import builtins
from collections.abc import Iterator

from ratchet_gate.python.facts.exposure import exports
from ratchet_gate.python.facts.exposure.justifications import justification_for
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Certainty
from ratchet_gate.python.facts.subjects import defined_by, subject_on
from ratchet_gate.python.model import Module, Role, Statement, Use, definitions, memoized, nodes
from ratchet_gate.python.text.lexer import PROSE

_SERIALISERS = ("asdict", "astuple", "__dict__", "__slots__", "__getstate__")
_COMPARING_OPTIONS = ("order", "frozen", "unsafe_hash")
_LOOKING_BUILTINS = ("getattr", "hasattr", "vars", "dir", "type")
_STORING_METHODS = ("append", "add", "extend", "insert", "setdefault", "get")
_WRAPPERS = (ast.List, ast.Tuple, ast.Dict, ast.Await, ast.Starred, ast.keyword)
_MOST_CALLS = 2  # that are followed, into a function or out of it


@memoized
def may_be_taken_apart(definition: Statement, facts: Facts) -> bool:
    """Field by field: to be serialised, compared or matched. So may a class that holds it."""
    for decorator in definition.decorators:
        options = [item for item in nodes.items_of(decorator) if item.keyword in _COMPARING_OPTIONS]
        if any(nodes.is_constant(option.value, True) for option in options):
            return True
    for use in _in_source(definition, facts):
        is_field = use.line.owner and not use.line.name
        is_loaded = use.call and any(item.star == "**" for item in nodes.items_of(use.call))
        is_matched = isinstance(use.parent, ast.MatchClass) and use.parent.patterns
        if is_field or is_loaded or is_matched or _serialises(use.line.module):
            return True
    return _serialises(definition.module)


@memoized
def is_handed_out(definition: Statement, facts: Facts) -> bool:
    """Whether the class or one of its objects is. That does not hold for what tests do with it."""
    if not facts.codebase.is_source(definition.path):
        return False
    if "__call__" in definition.members:  # its objects are made to be passed as callbacks
        return True
    if any(facts.codebase.other_files.settings_with(definition.name)):
        return True
    for line in definition.near("self"):
        parts = list(nodes.walk(line.node))
        holders = {node.value for node in parts if isinstance(node, ast.Attribute | ast.Return)}
        selves = [node for node in parts if nodes.dotted(node) == ("self",)]
        if any(node not in holders and _is_passed_out(node, line, facts, 0) for node in selves):
            return True
    return any(_hands_out(use, facts) for use in _in_source(definition, facts))


@memoized
def _serialises(module: Module) -> bool:
    calls = [use for name in ("vars", "fields") for use in module.uses(name)]
    return module.names_any(*_SERIALISERS) or any(use.role is Role.CALLED for use in calls)


def _in_source(definition: Statement, facts: Facts) -> Iterator[Use]:
    subject = defined_by(definition)
    words = [definition.name]
    for word in words:
        for use in facts.codebase.source_uses(word):
            is_prose = use.is_string and PROSE.search(nodes.text_of(use.node) or "")
            if not is_prose and facts.uses.certainty(use, subject) >= Certainty.POSSIBLE:
                yield use
                words += {getattr(use.node, "asname", None) or word} - set(words)


def _hands_out(use: Use, facts: Facts) -> bool:
    line = use.line
    if use.is_string:  # as a path in settings
        return "." in (nodes.text_of(use.node) or "").replace(":", ".")
    if use.is_in_annotation:
        return bool(line.decorators)  # a framework may fill in or serialise what is declared there
    if use.role is Role.CALLED:
        return bool(use.call) and _may_leave(use.parent, line, facts, 0)
    if use.role is not Role.READ or isinstance(use.parent, ast.Attribute):
        return False
    calls = [node for node in use.around() if isinstance(node, ast.Call)]
    is_only_tested = bool(calls) and _is_harmless_builtin(calls[0].func)
    return not is_only_tested and line.kind not in ("except", "raise", "case")


def _may_leave(made: ast.AST, line: Statement, facts: Facts, calls: int) -> bool:
    """At once, or from the variable or attribute that it is stored in."""
    if _is_passed_out(made, line, facts, calls):
        return True
    match line.around(made)[:1]:
        case [
            ast.Assign([target, *_]) | ast.AnnAssign(target) | ast.withitem(_, ast.expr() as target)
        ]:
            names = nodes.dotted(target)
        case _:
            return False
    if not names or line.owner:
        return True
    if len(names) > 1 and names[0] != "self":  # as in `sys.stdout = Tee()`
        return not names[-1].startswith("_")
    uses = line.scope.uses(names[0]) if len(names) == 1 else line.module.uses(names[-1])
    return any(use.is_read and _is_passed_out(use.node, use.line, facts, calls) for use in uses)


def _is_passed_out(node: ast.AST, line: Statement, facts: Facts, calls: int) -> bool:
    for outer in line.around(node):
        if isinstance(outer, ast.Return):
            return _may_leave_as_result(line.unit, facts, calls)
        if isinstance(outer, ast.Call) and node is not outer.func:
            return _may_leave_as_argument(node, outer, line, facts, calls)
        if not isinstance(outer, _WRAPPERS):
            break
        node = outer
    return False


def _is_harmless_builtin(function: ast.AST) -> bool:
    if not isinstance(function, ast.Name):
        return False
    return hasattr(builtins, function.id) and function.id not in _LOOKING_BUILTINS


def _may_leave_as_result(function: Statement, facts: Facts, calls: int) -> bool:
    if function.decorators and not function.owner:
        return True
    if calls == _MOST_CALLS:
        return False
    subject = subject_on(function)
    if subject and (exports.is_promised(subject, facts) or justification_for(subject, facts)):
        return True
    uses = (use for use in facts.codebase.source_uses(function.name) if use.call)
    return any(_may_leave(use.parent, use.line, facts, calls + 1) for use in uses)


def _may_leave_as_argument(
    argument: ast.AST, call: ast.Call, line: Statement, facts: Facts, calls: int
) -> bool:
    keyword = argument.arg if isinstance(argument, ast.keyword) else None
    if keyword == "file":
        return True  # even `print` calls its methods
    if _is_harmless_builtin(call.func):
        return False
    callee = facts.resolver.meaning(call.func, line)
    if nodes.last_name(call.func) in _STORING_METHODS:
        return isinstance(callee, str)  # as in `sys.meta_path.append(finder)`
    if not isinstance(callee, Statement) or not callee.name:
        return True
    if callee.kind == "class":
        if facts.classes.outside_bases(facts.classes.lineage(callee)):
            return True
        callee = callee.members.get("__init__")
    if not callee or callee.kind != "def":
        return False
    if callee.names_any("getattr", "dir", "vars", "getmembers"):
        return True
    if calls == _MOST_CALLS:
        return False
    places = zip(call.args, definitions.positional_names(callee), strict=False)
    parameter = keyword or next((name for each, name in places if each is argument), "args")
    uses = [use for use in callee.uses(parameter) if use.role is Role.READ]
    return any(_may_leave(use.node, use.line, facts, calls + 1) for use in uses)
