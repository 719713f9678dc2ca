"""The guards whose removal leaves exactly the same program, and when it does."""

import libcst as cst

from ratchet_gate.detectors.defensive import conditions
from ratchet_gate.detectors.planning import clauses
from ratchet_gate.detectors.planning.steps import DoubtError
from ratchet_gate.plan import Plan, Step
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.bindings import whole_imports_of
from ratchet_gate.python.cst.mentions import is_variable
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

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
    if any(facts.references.named("modules", lambda line: "None" in line.code)):
        raise DoubtError("change any code that makes an import fail through `sys.modules`")
    steps = [clauses.unwrap(guard), clauses.remove(handler)]
    clause = handler.following
    if clause and clause.first_word == "else":
        steps.append(clauses.unwrap(clause))
        clause = clause.following
    if clause and clause.first_word in ("except", "finally"):
        raise DoubtError
    return Plan(tuple(steps), advice="Import it without a guard, and delete the fallback.")


def keep_one_way(line: Statement, outcome: bool, *tests: cst.BaseExpression) -> Plan:
    """Takes the test of an `if` or `elif` as `outcome`. `tests` are all that this rests on."""
    if not all(_is_plain(test, line) for test in tests):
        raise DoubtError
    rest = []
    clause = line
    while clause.has_else and clause.following:
        clause = clause.following
        rest.append(clause)
    if outcome:
        steps = _keep_its_block(line, rest)
    else:
        steps = _keep_the_rest(line, rest)
    return Plan(tuple(steps), kept=(line.unit.position,))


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


def _is_plain(test: cst.BaseExpression, line: Statement) -> bool:
    """Whether it looks only at variables, which no property computes and no thread changes."""
    if line.outermost.mentioning("nonlocal"):
        return False
    if not all(isinstance(node, _PLAIN_PARTS) for node in syntax.walk(test)):
        return False
    return all(is_variable(name, line) for name in syntax.names_in(test) - _CONSTANTS)
