"""What ends the knowledge that a test gives: code on the way may change what it tested."""

import ast
import re
from collections.abc import Iterator

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.flow import kinds
from ratchet_gate.python.facts.flow.known import Known
from ratchet_gate.python.model import Binding, Role, Statement, Use, definitions, memoized, nodes

_LOOKING_FUNCTIONS = (
    "len isinstance str repr int float bool print abs round sum min max sorted any all"
)
_LOOKING_METHODS = "keys values items split strip lower upper format startswith endswith"
_ADDING = "append extend insert add update setdefault"
_MAKING_CONTAINERS = "list sorted dict set split rsplit"
_ONLY_READING = (
    *(ast.If, ast.While, ast.UnaryOp, ast.Compare, ast.For, ast.comprehension),
    *(ast.FormattedValue, ast.Starred, ast.Return),
)
_LOGS = re.compile(r"log\w*\.(debug|info|warning|error|exception)$", re.IGNORECASE)
_IMMUTABLE = {"bool", "int", "float", "str", "bytes", "Optional"}
_DISPLAYS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)
_ITERATORS = re.compile(
    r"(Async)?(Itera(ble|tor)|Generator)|\w*IO|iter|map|filter|zip|enumerate|open"
)
_CONTAINERS = re.compile(r"(?i)(frozen|default|ordered)?(dict|list|set|tuple|str|mapping|sequence)")


def is_repeatable(test: ast.expr, line: Statement, facts: Facts, holds: bool = True) -> bool:
    """Whether to ask twice in a row gives the same answer. A property or an iterator may not."""
    for node in nodes.walk(test):
        match node:
            case ast.Attribute() if _may_be_property(node, line, facts):
                return False
            case ast.Call() if not _only_looks(node, line):
                return False
            case ast.Compare(_, [ast.In() | ast.NotIn()], [container]) if holds or node is not test:
                if not _is_container(container, line):
                    return False
    return True


def may_change(
    test: ast.expr, since: Known, line: Statement, facts: Facts, *, may_grow: bool
) -> bool:
    """With `may_grow`, to add an item to a container does not count."""
    between = list(_lines_between(since, line))
    names = {node.id for node in nodes.walk(test) if isinstance(node, ast.Name)}
    names -= {"len", "isinstance"}
    lets_code_run = any(map(_may_do_anything, between))
    for name in names:
        for binding in line.scope.bindings(name):
            if binding.line in between or (lets_code_run and _may_run_at_any_time(binding)):
                return True
        if any(_may_add_key(use) for each in between for use in each.own_uses.get(name, ())):
            return True
    if nodes.holds(test, ast.Attribute):
        return lets_code_run or any(map(_may_wait, between))
    if not lets_code_run:
        return False
    match test:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot()]):
            return not line.scope.home_of(name).is_local
        case ast.Call(ast.Name("isinstance"), [ast.Name(name), _]):
            return not line.scope.home_of(name).is_local
    mutable = [name for name in names if not _is_immutable(name, line, facts)]
    return not all(_is_out_of_reach(name, between, line, may_grow) for name in mutable)


def _may_run_at_any_time(binding: Binding) -> bool:
    is_lazy = any(isinstance(node, ast.GeneratorExp) for node in binding.around())
    return is_lazy or binding.role is Role.DECLARED


def _lines_between(earlier: Known, line: Statement) -> Iterator[Statement]:
    """Both ends too, and all of any loop that goes round after the earlier test."""
    first = earlier.line
    if not earlier.deed:  # a deed has made it so, but a test may also change it
        yield first
    stop = line.number
    for holder in line.ancestors():
        if holder.kind in ("for", "while") and not holder.holds(first):
            stop = holder.stop
    start = first.number + 1 if earlier.is_inside else first.stop
    skipped_stop = 0
    for other in line.module.statements[start:stop]:
        if other.number < skipped_stop:
            continue
        yield other
        # The block of a function runs only if something calls it.
        if other.kind == "def" or (stop == line.number and _leads_away_from(line, other)):
            skipped_stop = other.stop
    yield line


def _leads_away_from(line: Statement, header: Statement) -> bool:
    """Whether it opens a branch that returns, or that is taken in place of the line's own."""
    if header.kind not in ("if", "elif") or header.holds(line):
        return False
    clause = header
    while clause.has_else and clause.following and not clause.holds(line):
        clause = clause.following
    return clause.holds(line) or (header.body[-1].kind == "return" and _runs_straight(line.unit))


@memoized
def _runs_straight(function: Statement) -> bool:
    """Whether no block can be left by a jump, or by an exception that a later handler catches."""
    return not any(line.kind in ("try", "with", "break", "continue") for line in function.lines())


@memoized
def _may_do_anything(line: Statement) -> bool:
    """A loop may advance an iterator, and other code runs while this code waits."""
    if line.kind in ("with", "for", "import", "class") or line.decorators:
        return True
    for node in nodes.walk(line.node):
        if isinstance(node, (*nodes.SUSPENDING, ast.comprehension, ast.AugAssign, ast.Delete)):
            return True
        if isinstance(node, ast.Call) and not _only_looks(node, line):
            return True
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_stored and not isinstance(node, ast.Name):
            return True
    return False


def _may_wait(line: Statement) -> bool:
    """As `session.get(url)` does, or a loop that another thread ends."""
    calls = [use.call for use in line.own_uses.get("get", ()) if use.call]
    are_look_ups = all(any(map(nodes.is_string, each.args[:1])) for each in calls)
    return line.kind == "while" or not are_look_ups


def _may_add_key(use: Use) -> bool:
    """To read from a `defaultdict` does."""
    values = [binding.value or binding.annotation for binding in use.scope.bindings(use.name)]
    is_filling = any(
        value and "defaultdict" in map(str.lower, nodes.names_in(value)) for value in values
    )
    return is_filling and use.is_bare and isinstance(use.parent, ast.Subscript)


def _only_looks(call: ast.Call, line: Statement) -> bool:
    match call.func:
        case ast.Name(name):
            is_builtin = not line.scope_of(call.func).bindings(name)
            return is_builtin and name in _LOOKING_FUNCTIONS.split()
        case ast.Attribute(separator, "join"):
            return nodes.is_string(separator)
        case ast.Attribute(_, "get"):
            return bool(call.args) and not call.keywords
    is_logging = bool(_LOGS.search(".".join(nodes.dotted(call.func))))
    return is_logging or nodes.last_name(call.func) in _LOOKING_METHODS.split()


def _may_be_property(node: ast.Attribute, line: Statement, facts: Facts) -> bool:
    """Of the object's class or, if that is not known, of any class of the repository."""
    classes = facts.classes
    instance = facts.values.class_of(node.value, line)
    found = list(classes.methods_named(node.attr))
    if instance:
        declarations = classes.declarations(instance.definition, node.attr)
        lineage = classes.lineage(instance.definition)
        if not declarations and any("__getattr__" in each.members for each in lineage):
            return True
        found = [each for each in found if classes.is_member_for(each, instance.definition)]
        found += declarations
    makers = set()
    for each in found:
        makers |= definitions.decorator_names(each)
        makers.add(nodes.called_name(definitions.value_of(each)))
    return any(name.endswith("property") and "cached" not in name for name in makers)


def _is_container(node: ast.expr, line: Statement) -> bool:
    """As against an iterator, which `in` uses up."""
    if not isinstance(node, ast.Name):
        return True
    for binding in line.scope.bindings(node.id):
        names = nodes.names_in(binding.annotation) if binding.annotation else set()
        names.add(nodes.called_name(binding.value))
        if any(map(_ITERATORS.fullmatch, names)):
            return False
        is_literal = isinstance(binding.value, (*_DISPLAYS, ast.Tuple, ast.Constant, ast.JoinedStr))
        if is_literal or any(map(_CONTAINERS.fullmatch, names)):
            return True
    for use in line.scope.uses(node.id):
        parent = use.parent
        if isinstance(parent, ast.Subscript) and parent.value is use.node:
            return True
        method = parent.attr if isinstance(parent, ast.Attribute) else ""
        if any(hasattr(kind, method) for kind in (str, dict, list, set)):
            return True
    return False


def _is_immutable(name: str, line: Statement, facts: Facts) -> bool:
    if kinds.kind_of(ast.Name(name), line, facts) in (*_IMMUTABLE, "tuple"):
        return True
    is_local = line.scope.home_of(name).is_local
    return is_local and all(map(_holds_immutable, line.scope.bindings(name)))


def _holds_immutable(binding: Binding) -> bool:
    parameter = binding.parameter
    if not parameter:
        return nodes.is_constant(binding.value, True, False, None)
    annotation = binding.annotation
    if annotation and not parameter.star:
        return not nodes.is_string(annotation) and nodes.names_in(annotation) <= _IMMUTABLE
    return nodes.is_constant(parameter.default, True, False)


def _is_out_of_reach(name: str, between: list[Statement], line: Statement, may_grow: bool) -> bool:
    """Whether only this function holds a variable's value, and leaves it as it is."""
    if not line.scope.home_of(name).is_local or not all(map(_is_fresh, line.scope.bindings(name))):
        return False
    for use in line.scope.uses(name):
        is_own = use.line.unit is line.unit and use.scope.kind != "lambda"
        is_later = is_own and use.line.number > line.number and use.line not in between
        may_alter = use.line in between and not (may_grow and _adds_item(use))
        if use.is_read and not is_later and not (is_own and _is_kept_here(use, may_alter)):
            return False
    return True


def _is_fresh(binding: Binding) -> bool:
    if nodes.assignment_in(binding.parent) is None:
        return False
    is_literal = isinstance(binding.value, (*_DISPLAYS, ast.Constant, ast.JoinedStr))
    return is_literal or nodes.called_name(binding.value) in _MAKING_CONTAINERS.split()


def _adds_item(use: Use) -> bool:
    return isinstance(use.parent, ast.Attribute) and use.parent.attr in _ADDING.split()


def _is_kept_here(use: Use, may_alter: bool) -> bool:
    """Whether this use does not hand the value on and, where that matters, does not alter it."""
    match use.around():
        case [ast.Call() as call, *_] | [ast.keyword(), ast.Call() as call, *_]:
            return _only_looks(call, use.line)
        case [ast.Attribute(), ast.Call() as call, *_]:
            return _only_looks(call, use.line) or not may_alter
        case [ast.Subscript(ctx=context), *_]:
            return isinstance(context, ast.Load) or not may_alter
        case [ast.IfExp(test), *_]:
            return test is use.node
        case [ast.BoolOp(), *_]:
            is_in_test = use.line.kind in ("if", "elif", "while")
            return is_in_test and not nodes.holds(use.line.node, ast.Call)
    return isinstance(use.parent, _ONLY_READING)
