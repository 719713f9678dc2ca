"""The idioms whose replacement does exactly the same, and when it does."""

import ast

from ratchet_gate.detectors.stdlib import matching
from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.planning import clauses
from ratchet_gate.planning.steps import on_node, place
from ratchet_gate.python.facts.exposure import computed
from ratchet_gate.python.model import Role, Statement, nodes

# These act otherwise in a generator, which has its own variables and cannot pass StopIteration on.
_NEED_THE_FUNCTION = {"super", "locals", "vars", "eval", "exec", "next", "__next__"}


def answer_at_once(line: Statement, code: str) -> Plan:
    assert line.following
    if calls := {name for name in _NEED_THE_FUNCTION if line.body[0].names_any(name)}:
        raise DoubtError(f"make sure that `{min(calls)}` does the same in a generator")
    _require_plain_loop(line)
    return Plan(tuple(clauses.replace([line, line.following], line, code)))


def drop_repeats(line: Statement, names: list[str], code: str) -> Plan:
    """`names` are those of the list and the set, which start empty above the loop."""
    _require_plain_loop(line)
    if len(names) == 1 or set(names) & nodes.names_in(line.node.iter):
        raise DoubtError  # only an annotation says that the items can be hashed
    starts = []
    for name in names:
        *earlier, start = [
            use.line for use in line.unit.uses(name) if use.line.number < line.number
        ]
        if earlier:
            raise DoubtError
        starts.append(start)
    if isinstance(starts[0].node, ast.AnnAssign):
        code = code.replace(" =", f": {starts[0].source_of(starts[0].node.annotation)} =", 1)
    return Plan(tuple(clauses.replace([*starts, line], line, code)))


def add_to_default(guard: Statement, entry: ast.Subscript, call: str) -> Plan:
    adder = guard.following
    assert adder
    is_computed = nodes.holds(
        entry.slice, ast.Call, ast.Attribute, ast.Subscript, ast.NamedExpr, ast.Await
    )
    has_comments = guard.module.comments_on(guard.span)
    if is_computed or has_comments or not _is_plain_dictionary(entry.value, guard):
        raise DoubtError
    match adder.node:
        case ast.Expr(ast.Call(ast.Attribute(container))):
            return Plan((clauses.remove(guard), on_node("replace", adder, container, call)))
    raise DoubtError  # an assignment works out its value first, and that may read the entry


def require_needless_variables(loop: Statement) -> None:
    """What takes a loop's place sets none of its variables."""
    uses = [use for line in loop.lines() for own in line.own_uses.values() for use in own]
    variables = {use.name for use in uses if use.is_bare and use.is_set and use.scope is loop.scope}
    for name in sorted(variables):
        for binding in loop.scope.bindings(name):
            if binding.role is Role.DECLARED:
                kind = binding.line.kind
                raise DoubtError(
                    f"set the {kind} `{name}` in another way, as only the loop sets it"
                )
        later = matching.first_use_after(loop, name)
        if later and later.is_read:
            raise DoubtError(
                f"make sure that {place(later.line)} does not need the loop's `{name}`"
            )


def _require_plain_loop(line: Statement) -> None:
    """Nothing may see its variables, or what it leaves half done."""
    function = line.unit
    target = line.node.target
    has_hidden_names = line.module.star_imports or computed.reads_locals(function)
    if has_hidden_names or line.enclosing is not function:
        raise DoubtError
    if nodes.holds(target, ast.Attribute, ast.Subscript):
        raise DoubtError
    for name in nodes.names_in(target):
        if not all(line.holds(use.line) for use in line.scope.uses(name)):
            raise DoubtError
    if any(each.kind in ("try", "with") and function.holds(each) for each in line.ancestors()):
        raise DoubtError


def _is_plain_dictionary(table: ast.expr, line: Statement) -> bool:
    """Any other mapping may store a copy, or have its own `setdefault`."""
    if not isinstance(table, ast.Name) or not line.scope.home_of(table.id).is_local:
        return False
    return all(matching.empty_kind(each.value) == "dict" for each in line.scope.bindings(table.id))
