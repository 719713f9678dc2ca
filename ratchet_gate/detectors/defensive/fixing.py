"""The guards whose removal leaves exactly the same program, and when it does."""

import ast

from ratchet_gate.plan import DoubtError, Plan, Step
from ratchet_gate.planning import clauses
from ratchet_gate.planning.names import is_in_sys_modules
from ratchet_gate.python.facts import flow
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Role, Statement, nodes

_MAY_BE_BLOCKED = "change any code that makes an import fail, as a test of the fallback may"
# A test made of these runs no code of the program's own, but for a truth value.
_PLAIN_PARTS = (ast.Name, ast.Constant, ast.BoolOp, ast.UnaryOp, ast.Compare)
_PLAIN_OPERATORS = (ast.And, ast.Or, ast.Not, ast.Is, ast.IsNot)


def unguard_import(guard: Statement, handler: Statement, facts: Facts) -> Plan:
    """Only for the standard library: a build may leave out a module of the project's own."""
    for line in guard.descendants():
        for imported in line.imports:
            if imported.level or facts.codebase.locations.importable(imported.path[0], line.path):
                raise DoubtError
            if any(is_in_sys_modules(name, facts) for name in imported.path):
                raise DoubtError(_MAY_BE_BLOCKED)
    if _may_block_imports(facts):
        raise DoubtError(_MAY_BE_BLOCKED)
    if guard.unit.kind == "def" and any(facts.codebase.source_uses("__del__")):
        raise DoubtError("make sure that no `__del__` runs it while Python shuts down")
    steps = [clauses.unwrap(guard), clauses.remove(handler)]
    clause = handler.following
    if clause and clause.kind == "else":
        steps.append(clauses.unwrap(clause))
        clause = clause.following
    if clause and clause.kind in ("except", "finally"):
        raise DoubtError
    return Plan(tuple(steps), advice="Import it without a guard, and delete the fallback.")


def _may_block_imports(facts: Facts) -> bool:
    lines = [use.line for use in facts.codebase.uses("modules")]
    if any(nodes.is_constant(node, None) for line in lines for node in nodes.walk(line.node)):
        return True
    if facts.codebase.files_naming("meta_path"):
        return True
    return any(use.role is not Role.CALLED for use in facts.codebase.uses("__import__"))


def drop_equal_branch(line: Statement) -> Plan:
    if line.parent and line.parent.kind == "try":
        raise DoubtError("make sure that the test is not there to raise an error")
    if any(isinstance(each.node, ast.AnnAssign) or each.name for each in line.descendants()):
        raise DoubtError("make sure that the two branches do not differ in their annotations")
    return _keep_one_way(line, False, [line.node.test])


def drop_settled_test(line: Statement, found: flow.Settled) -> Plan:
    """What a variable is, it stays. Whether that is empty can change with any step."""
    earlier = found.by.line
    proof = found.by.test
    tests = [line.node.test, proof]
    plan = _keep_one_way(line, found.outcome, tests)
    if not found.is_repeat and not nodes.holds(line.node.test, ast.Compare):
        raise DoubtError
    if not any(nodes.holds(each, ast.Compare) for each in tests):
        raise DoubtError(f"make sure that nothing changes `{earlier.source_of(proof)}` in between")
    if earlier.body and not earlier.holds(line) and earlier.body[-1].names_any("exit"):
        raise DoubtError("make sure that no test replaces `sys.exit`")
    return plan


def _keep_one_way(line: Statement, outcome: bool, tests: list[ast.expr]) -> Plan:
    """Takes the test of an `if` or `elif` as `outcome`. `tests` are all that this rests on."""
    rest = []
    clause = line
    while clause.has_else and clause.following:
        clause = clause.following
        rest.append(clause)
    for dead in rest if outcome else [line]:  # first, since the advice must say so
        clauses.require_no_declaration(dead)
    if not all(_is_plain(test, line) for test in tests):
        raise DoubtError
    if outcome:
        steps = _keep_its_block(line, rest)
    else:
        steps = _keep_the_rest(line, rest)
    return Plan(tuple(steps), kept=(line.unit.position,))


def _keep_its_block(line: Statement, rest: list[Statement]) -> list[Step]:
    leaves_dead_code = flow.ends_in_exit(line) and [line, *rest][-1].following
    if line.kind != "if" or leaves_dead_code:
        raise DoubtError
    return [clauses.unwrap(line), *map(clauses.remove, rest)]


def _keep_the_rest(line: Statement, rest: list[Statement]) -> list[Step]:
    if line.kind == "elif" or not rest:
        return [clauses.remove(line)]
    if rest[0].kind != "else":
        raise DoubtError
    return [clauses.remove(line), clauses.unwrap(rest[0])]


def _is_plain(test: ast.expr, line: Statement) -> bool:
    """Whether it looks only at variables of its own function, which no other code can set."""
    for node in nodes.walk(test):
        operators = getattr(node, "ops", [getattr(node, "op", ast.Not())])
        are_plain = all(isinstance(each, _PLAIN_OPERATORS) for each in operators)
        if not are_plain or not isinstance(node, _PLAIN_PARTS):
            return False
    return all(_is_own_variable(name, line) for name in nodes.names_in(test))


def _is_own_variable(name: str, line: Statement) -> bool:
    """And surely has a value, so that to test it cannot fail."""
    if line.scope.kind != "function" or line.scope.home_of(name) is not line.scope:
        return False
    bindings = line.scope.bindings(name)
    if not {each.role for each in bindings} <= {Role.PARAMETER, Role.ASSIGNED}:
        return False
    earlier = [each.line for each in bindings if each.line.number < line.number]
    around = line.ancestors()
    return any(each in around or (each.parent in around and not each.body) for each in earlier)
