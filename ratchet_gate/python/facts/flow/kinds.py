"""Which class a value surely has, by how it is made. No annotation is taken on trust."""

import ast
import re
from collections.abc import Iterable

from ratchet_gate.python.facts.exposure.decorators import has_active_decorator
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Binding, Role, Statement, nodes

SOMETHING = "object"  # of which it is only known that it is not None
TRUE_OBJECT = "instance"  # of a class that has no way to be false
_MOST_STEPS = 4  # from a name to the names in its value; they may form a circle
_BY_NODE: dict[type, str] = {
    ast.JoinedStr: "str",
    ast.List: "list",
    ast.ListComp: "list",
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.Set: "set",
    ast.SetComp: "set",
    ast.Tuple: "tuple",
    ast.BinOp: SOMETHING,
}
_BY_FUNCTION = {
    "str": r"builtins\.(str|repr)|json\.dumps",
    "int": r"builtins\.(int|len)",
    "float": r"builtins\.float|time\.(time|monotonic|perf_counter)",
    "bool": r"builtins\.(bool|isinstance|any|all)",
    "list": r"builtins\.(list|sorted)",
    "dict": r"builtins\.dict",
    "set": r"builtins\.set",
    "tuple": r"builtins\.tuple",
    "Path": r"pathlib\.Path(\.home|\.cwd)?",
    TRUE_OBJECT: r"datetime\.datetime(\.now)?|re\.compile",
}
# For each class, the methods that give another of it.
_KEEPING = {
    "str": re.compile(r"[lr]?strip|lower|upper|title|join|replace|format|remove(pre|suf)fix"),
    "Path": re.compile(r"resolve|absolute|expanduser|joinpath|with_(name|suffix)"),
}
_OF_TEXT = re.compile(r"[lr]?strip|lower|upper|r?split|splitlines")  # whatever they are called on


def kind_of(node: ast.AST | None, line: Statement, facts: Facts, steps: int = 0) -> str:
    """The name of a builtin class, "Path", or one of the two constants. Empty if it may be None."""
    if steps > _MOST_STEPS:
        return ""
    steps += 1
    match node:
        case ast.Constant(value):
            return "" if value is None else type(value).__name__
        case ast.Name(name) if line.scope_of(node) is line.scope:
            return _common(kind_of(b.value, b.line, facts, steps) for b in reaching(name, line))
        case ast.IfExp(_, body, orelse):
            return _common(kind_of(each, line, facts, steps) for each in (body, orelse))
        case ast.BoolOp(ast.Or(), [*_, last]):
            return SOMETHING if kind_of(last, line, facts, steps) else ""
        case ast.BinOp(left, ast.Div()) if kind_of(left, line, facts, steps) == "Path":
            return "Path"
        case ast.Call(function):
            return _kind_of_result(function, line, facts, steps)
    return _BY_NODE.get(type(node), "")


def reaching(name: str, line: Statement) -> list[Binding]:
    """The bindings whose value a variable may have on a line. Empty unless it is a plain local."""
    scope = line.scope
    if scope.kind != "function" or scope.home_of(name) is not scope:
        return []
    bindings = [each for each in scope.bindings(name) if each.role is not Role.DELETED]
    if any(each.scope is not scope for each in bindings):
        return []
    around = line.ancestors()
    sure = [each.line for each in bindings if _always_runs(each, line, around)]
    start = sure[-1].number if sure else 0
    stop = line.number + 1
    for loop in (line, *around):
        if loop.kind in ("for", "while") and loop.number > start:
            stop = loop.stop
    is_own_target = nodes.assignment_in(line.node) and stop == line.number + 1
    found = [each for each in bindings if start <= each.line.number < stop and each.gives_value]
    return [each for each in found if not (is_own_target and each.parent is line.node)]


def _always_runs(binding: Binding, line: Statement, around: list[Statement]) -> bool:
    earlier = binding.line
    is_whole = binding.value is not None and binding.parent is earlier.node
    return is_whole and earlier.number < line.number and earlier.parent in around


def _common(kinds: Iterable[str]) -> str:
    found = set()
    for kind in kinds:
        if not kind:
            return ""
        found.add(kind)
    return SOMETHING if len(found) > 1 else "".join(found)


def _kind_of_result(function: ast.expr, line: Statement, facts: Facts, steps: int) -> str:
    callee = facts.resolver.meaning(function, line)
    if isinstance(callee, str):
        matching = (kind for kind, names in _BY_FUNCTION.items() if re.fullmatch(names, callee))
        return next(matching, "")
    if isinstance(callee, Statement) and callee.kind == "class":
        return _kind_of_instance(callee, facts)
    if not isinstance(function, ast.Attribute):
        return ""
    for kind, methods in _KEEPING.items():
        if methods.fullmatch(function.attr) and kind_of(function.value, line, facts, steps) == kind:
            return kind
    return SOMETHING if _OF_TEXT.fullmatch(function.attr) else ""


def _kind_of_instance(definition: Statement, facts: Facts) -> str:
    lineage = facts.classes.lineage(definition)
    members = {name for each in lineage for name in each.members}
    if "__new__" in members or any(has_active_decorator(each, facts) for each in lineage):
        return ""
    may_be_false = members & {"__bool__", "__len__"} or facts.classes.outside_bases(lineage)
    return SOMETHING if may_be_false else TRUE_OBJECT
