"""The guards whose removal leaves exactly the same program, and when it does."""

import libcst as cst

from ratchet_gate.detectors.defensive import conditions
from ratchet_gate.detectors.planning import clauses
from ratchet_gate.detectors.planning.names import is_in_sys_modules
from ratchet_gate.detectors.planning.steps import DoubtError
from ratchet_gate.plan import Plan, Step
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.bindings import whole_imports_of
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_MAY_BE_BLOCKED = "change any code that makes an import fail, as a test of the fallback may"
_CONSTANTS = {"None", "True", "False"}
# A test made of these runs no code of the program's own, but for a truth value.
_PLAIN_PARTS = (
    cst.Name,
    cst.BooleanOperation,
    cst.BaseBooleanOp,
    cst.UnaryOperation,
    cst.Not,
    cst.Comparison,
    cst.ComparisonTarget,
    cst.Is,
    cst.IsNot,
)


def unguard_import(guard: Statement, handler: Statement, facts: Facts) -> Plan:
    """Only for the standard library: a build may leave out a module of the project's own."""
    for line in guard.descendants():
        for imported in whole_imports_of(line):
            if imported.level or facts.codebase.locations.importable(imported.target[0], line.path):
                raise DoubtError
            if any(is_in_sys_modules(name, facts) for name in imported.target):
                raise DoubtError(_MAY_BE_BLOCKED)
    if _may_block_imports(facts):
        raise DoubtError(_MAY_BE_BLOCKED)
    steps = [clauses.unwrap(guard), clauses.remove(handler)]
    clause = handler.following
    if clause and clause.first_word == "else":
        steps.append(clauses.unwrap(clause))
        clause = clause.following
    if clause and clause.first_word in ("except", "finally"):
        raise DoubtError
    return Plan(tuple(steps), advice="Import it without a guard, and delete the fallback.")


def _may_block_imports(facts: Facts) -> bool:
    if any(facts.references.named("modules", lambda line: "None" in line.code)):
        return True
    if any(facts.codebase.files_mentioning("meta_path")):
        return True
    return any(each.how is not How.CALLED for each in facts.references.named("__import__"))


def drop_equal_branch(line: Statement, twin: list[Statement], facts: Facts) -> Plan:
    """Equal shapes can hide a difference, such as the spaces that `f"{size = }"` prints."""
    own_lines = line.descendants()
    other_lines = [inner for each in twin for inner in (each, *each.descendants())]
    if list(map(_text, own_lines)) != list(map(_text, other_lines)):
        raise DoubtError("make sure that the two branches differ in nothing but layout")
    if line.parent and line.parent.first_word == "try":
        raise DoubtError("make sure that the test is not there to raise an error")
    return _keep_one_way(line, False, [conditions.test_of(line)], facts)


def drop_settled_test(
    line: Statement, outcome: bool, proof: cst.BaseExpression, earlier: Statement, facts: Facts
) -> Plan:
    """What a variable is, it stays. Whether that is empty can change with any step."""
    test = conditions.test_of(line)
    plan = _keep_one_way(line, outcome, [test, proof], facts)
    is_of_identity = any(syntax.holds(each, cst.Is, cst.IsNot) for each in (test, proof))
    if not is_of_identity:
        raise DoubtError(f"make sure that nothing changes `{syntax.bare_line(proof)}` in between")
    if not earlier.holds(line) and earlier.body[-1].first_word == "sys":
        raise DoubtError("make sure that no test replaces `sys.exit`")
    return plan


def _keep_one_way(
    line: Statement, outcome: bool, tests: list[cst.BaseExpression], facts: Facts
) -> Plan:
    """Takes the test of an `if` or `elif` as `outcome`. `tests` are all that this rests on."""
    rest = []
    clause = line
    while clause.has_else and clause.following:
        clause = clause.following
        rest.append(clause)
    for dead in rest if outcome else [line]:  # first, since the advice must say so
        clauses.require_no_declaration(dead)
    if not all(_is_plain(test, line, facts) for test in tests):
        raise DoubtError
    if outcome:
        steps = _keep_its_block(line, rest)
    else:
        steps = _keep_the_rest(line, rest)
    return Plan(tuple(steps), kept=(line.unit.position,))


def _text(line: Statement) -> str:
    return line.line_text.strip()


def _keep_its_block(line: Statement, rest: list[Statement]) -> list[Step]:
    leaves_dead_code = conditions.ends_in_exit(line) and [line, *rest][-1].following
    if line.first_word != "if" or leaves_dead_code:
        raise DoubtError
    return [clauses.unwrap(line), *map(clauses.remove, rest)]


def _keep_the_rest(line: Statement, rest: list[Statement]) -> list[Step]:
    if line.first_word == "elif" or not rest:
        return [clauses.remove(line)]
    if rest[0].first_word != "else":
        raise DoubtError
    return [clauses.remove(line), clauses.unwrap(rest[0])]


def _is_plain(test: cst.BaseExpression, line: Statement, facts: Facts) -> bool:
    """Whether it looks only at variables that its own function binds, and binds once."""
    if line.unit.keyword != "def" or line.owner or line.outermost.mentioning("nonlocal"):
        return False
    if not all(isinstance(node, _PLAIN_PARTS) for node in syntax.walk(test)):
        return False
    for name in syntax.names_in(test) - _CONSTANTS:
        bindings = facts.values.bindings(name, line.unit)
        if len(bindings) != 1 or not _is_variable_of(line.unit, bindings[0]):
            return False
    return True


def _is_variable_of(function: Statement, binding: Reference) -> bool:
    if binding.line.unit is not function or binding.how in (How.DECLARED, How.IMPORTED):
        return False
    if binding.line is not function and (binding.line.keyword or binding.line.owner):
        return False
    return not any(isinstance(node, cst.Lambda | cst.BaseComp) for node in binding.around())
