"""The idioms whose replacement does exactly the same, and when it does."""

import libcst as cst

from ratchet_gate.detectors.planning import clauses
from ratchet_gate.detectors.planning.steps import DoubtError, on_node, place
from ratchet_gate.detectors.stdlib import matching
from ratchet_gate.plan import Plan
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.bindings import star_imports
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

# These act otherwise in a generator, which has its own variables and cannot pass StopIteration on.
_NEED_THE_FUNCTION = {"super", "locals", "vars", "eval", "exec", "next", "__next__"}


def answer_at_once(line: Statement, loop: cst.For, code: str, facts: Facts) -> Plan:
    assert line.following
    if calls := _NEED_THE_FUNCTION & syntax.names_in(loop.body):
        raise DoubtError(f"make sure that `{min(calls)}` does the same in a generator")
    _require_plain_loop(line, loop, facts)
    return Plan(tuple(clauses.replace([line, line.following], line, code)))


def drop_repeats(line: Statement, loop: cst.For, names: list[str], code: str, facts: Facts) -> Plan:
    """`names` are those of the list and the set, which start empty above the loop."""
    _require_plain_loop(line, loop, facts)
    if len(names) == 1 or set(names) & syntax.names_in(loop.iter):
        raise DoubtError  # only an annotation says that the items can be hashed
    starts = []
    for name in names:
        *earlier, start = [each for each in line.unit.mentioning(name) if each.start < line.start]
        if earlier:
            raise DoubtError
        starts.append(start)
    match fragments.parse_line(starts[0]):
        case cst.SimpleStatementLine([cst.AnnAssign(annotation=cst.Annotation(kind))]):
            code = code.replace(" =", f": {syntax.one_line(kind)} =", 1)
    return Plan(tuple(clauses.replace([*starts, line], line, code)))


def add_to_default(guard: Statement, entry: cst.Subscript, call: str, facts: Facts) -> Plan:
    adder = guard.following
    assert adder
    if not _is_plain_dictionary(entry.value, guard, facts):
        raise DoubtError
    is_computed = any(
        syntax.holds(part, cst.Call, cst.Attribute, cst.Subscript, cst.NamedExpr, cst.Await)
        for part in entry.slice
    )
    if is_computed or guard.module.comments_between(guard.start, guard.end):
        raise DoubtError
    match fragments.parse_line(adder):
        case cst.SimpleStatementLine([cst.Expr(cst.Call(cst.Attribute(container)))]):
            return Plan((clauses.remove(guard), on_node("replace", adder, container, call)))
    raise DoubtError  # an assignment works out its value first, and that may read the entry


def require_needless_variables(line: Statement, facts: Facts) -> None:
    """What takes a loop's place sets none of its variables."""
    nodes = syntax.walk(fragments.parse_block(line))
    for name in sorted({name for node in nodes for name in syntax.names_bound_by(node)}):
        for reference in facts.references.beside(line, name):
            if reference.how is How.DECLARED:
                kind = reference.line.first_word
                raise DoubtError(
                    f"set the {kind} `{name}` in another way, as only the loop sets it"
                )
        later = matching.first_use_after(line, name, facts)
        if later and later.how in (How.READ, How.CALLED) and later.names == (name,):
            raise DoubtError(
                f"make sure that {place(later.line)} does not need the loop's `{name}`"
            )


def _require_plain_loop(line: Statement, loop: cst.For, facts: Facts) -> None:
    """Nothing may see its variables, or what it leaves half done."""
    function = line.unit
    if line.scope is not function or star_imports(line.module):
        raise DoubtError
    if syntax.holds(loop.target, cst.Attribute, cst.Subscript):
        raise DoubtError
    for name in syntax.names_in(loop.target):
        for reference in facts.references.within(function, name):
            if reference.names == (name,) and not line.holds(reference.line):
                raise DoubtError
    if any(function.mentioning(word) for word in ("locals", "vars")):
        raise DoubtError
    holder = line.parent
    while holder and holder is not function:
        if holder.first_word in ("try", "with", "async"):
            raise DoubtError
        holder = holder.parent


def _is_plain_dictionary(table: cst.CSTNode, line: Statement, facts: Facts) -> bool:
    """Any other mapping may store a copy, or have its own `setdefault`."""
    if not isinstance(table, cst.Name) or line.unit.keyword != "def":
        return False
    bindings = facts.values.bindings(table.value, line.outermost)
    assignments = [fragments.assignment_of(each.line) for each in bindings]
    return bool(assignments) and all(
        each
        and isinstance(each.targets[0].target, cst.Name)
        and matching.empty_kind(each.value) == "dict"
        for each in assignments
    )
