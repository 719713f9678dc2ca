"""`test`: a new test that proves nothing, or what is pasted among tests."""

import ast
import re
from collections.abc import Hashable, Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.copy import among_tests, helpers, set_ups, whole_tests
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.model import Statement, definitions, nodes
from ratchet_gate.python.model.steps import is_aside
from ratchet_gate.suite import assertions, collection, marks, mocks

_CALLED_BY_NAME = re.compile(r"(?i)__|pytest_|load_tests|.*(set_?up|tear_?down|run_?test)")
_MAKE_IT_FAIL = "Assert what the code must give, so that a fault fails it. Or delete the test."


def keys(unit: Statement) -> list[Hashable]:
    return [*among_tests.body_keys(unit), *set_ups.keys(unit)]


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    if unit.kind != "def" or definitions.is_example(unit.body[0]):
        return
    is_in_fake = unit.owner and not collection.is_test_class(unit.owner, facts)
    is_test = collection.is_test(unit, facts) and unit.outermost is unit and not is_in_fake
    hit = _not_collected(unit, facts)
    if is_test and not hit:
        hit = _proving_nothing(unit, facts) or whole_tests.find(unit, facts)
    elif not hit:
        hit = helpers.find(unit, facts)
    if hit:
        yield hit
    elif not any(helpers.originals_of(each, facts) for each in (unit, *unit.ancestors())):
        yield from set_ups.find(unit, facts)


def _hit(test: Statement, fault: str, advice: str, grade: str = "likely") -> Hit:
    message = f"`{test.name}` {fault}."
    return Hit(grade, message, advice, cst.digests.of_body(test), saves=0, symbol=test.symbol)


def _not_collected(function: Statement, facts: Facts) -> Hit | None:
    if not _is_meant_as_test(function, facts):
        return None
    for binding in function.scope.bindings(function.name):
        older = binding.line
        is_hidden = older.name and collection.hidden_by(older) is function
        if is_hidden and _is_older(older, function, facts):
            fault = f"hides the test of that name on line {older.line}, which no longer runs"
            hit = _hit(function, fault, "Rename it, or delete one of the two.")
            return hit._replace(related=[older.place])
    cause = collection.why_left_out(function, facts)
    if not cause or _is_run_otherwise(function, cause, facts):
        return None
    if not assertions.assertions_of(function, facts) or function.name.startswith(("_", "assert")):
        fault = "never runs: it is not collected, and nothing calls it"
        return _hit(function, fault, "Use it, or delete it.", "heuristic")
    fault = f"is not collected: {cause.reason}"
    hit = _hit(function, fault, "Change that so that it runs, or delete it.")
    return hit._replace(related=[each.place for each in (cause.other, cause.setting) if each])


def _is_meant_as_test(function: Statement, facts: Facts) -> bool:
    """A decorator of another kind, or a parameter of an inner function, shows another purpose."""
    if len(marks.decorators_of(function, facts)) < len(function.decorators):
        return function.outermost is function and function.name.startswith("test_")
    if function.outermost is not function:
        is_inner_test = function.name.startswith("test_") and not function.owner
        is_in_test = is_inner_test and collection.is_test(function.outermost, facts)
        return is_in_test and bool(assertions.assertions_of(function, facts))
    if "fixture" in marks.decorators_of(function, facts):
        return False
    if function.name.startswith("test") or collection.is_test(function, facts):
        return True
    is_used = len(function.module.uses(function.name)) > 1
    if is_used or function.decorators or _CALLED_BY_NAME.match(function.name):
        return False
    if any(len(function.uses(name)) == 1 for name in function.members):
        return False  # a plug-in may collect what it defines
    if function.owner and not assertions.assertions_of(function, facts):
        return False  # it may be a hook of its base
    neighbours = collection.tests_in(function.module, facts)
    is_among_tests = any(each.parent is function.parent for each in neighbours)
    return is_among_tests and not facts.codebase.files_naming(function.name) - {function.path}


def _is_older(one: Statement, other: Statement, facts: Facts) -> bool:
    return facts.lineage.novelty(one) < facts.lineage.novelty(other)


def _is_run_otherwise(test: Statement, cause: collection.Cause, facts: Facts) -> bool:
    """Or left out on purpose, or by what `weakened` reports."""
    if cause.other and cause.other.name == test.name:
        return _is_older(test, cause.other, facts)  # then the newer one is reported
    if cause.is_deliberate or collection.is_run_by_other_code(test, cause, facts):
        return True
    if facts.lineage.novelty(test) is not Novelty.ADDED:
        return True
    if test.name.startswith("test") and not assertions.assertions_of(test, facts):
        return True  # it may be data for a test
    if not cause.is_of_file:
        return False
    return test.module.is_script or _has_neighbour_left_out(test, cause, facts)


def _has_neighbour_left_out(test: Statement, cause: collection.Cause, facts: Facts) -> bool:
    """Then the project has a way to run such files. Its own file may have older tests too."""
    area = collection.area_left_out(test.path, cause, facts)
    for path in facts.codebase.searchable:
        is_old = path not in facts.lineage.added or (facts.is_audit and path != test.path)
        is_beside = is_old and paths.is_within(path, area)
        is_left_out = is_beside and collection.why_file_is_left_out(path, facts, by_unittest=True)
        if is_left_out and collection.tests_in(facts.codebase.module(path), facts):
            return True
    return False


def _proving_nothing(test: Statement, facts: Facts) -> Hit | None:
    skip = marks.skip_of(test, facts)
    if skip and skip.is_always:
        return None
    if _is_empty(test, facts):
        has_fixture = any(map(facts.codebase.files_defining, definitions.parameter_names(test)))
        return _hit(test, "is empty", _MAKE_IT_FAIL, "heuristic" if has_fixture else "likely")
    every = assertions.assertions_of(test, facts)
    live = assertions.live_assertions(test, facts)
    if not every:
        return None
    is_settled = all(assertions.is_settled(each, facts) for each in live)
    if is_settled and any(_may_fail(line, facts) for line in test.descendants()):
        return None
    if not live:
        first = every[0]
        why = assertions.why_idle(first, test, facts)
        fault = f"has no assertion that can fail: {first.quoted} {why}"
        advice = "Assert what the code must give. If it only must not raise, delete the assertion."
        return _hit(test, fault, advice)
    if is_settled:
        fault = "asserts only what its own lines have settled"
        return _hit(test, fault, _MAKE_IT_FAIL, "heuristic")
    if mocks.runs_only_mocks(test, facts):
        advice = "Call the real code, and assert its result. Or delete the test."
        return _hit(test, "checks only its own mocks and values", advice, "heuristic")
    return None


def _may_fail(line: Statement, facts: Facts) -> bool:
    """On purpose, though it is no assertion itself."""
    return line.kind == "raise" or assertions.calls_helper(line, facts)


def _is_empty(test: Statement, facts: Facts) -> bool:
    """A decorator may do the work, and an override turns an inherited test off."""
    for line in test.body:
        is_dots = isinstance(line.node, ast.Expr) and nodes.is_constant(line.node.value, ...)
        is_bare_return = line.kind == "return" and not line.node.value
        only_prints = (
            is_aside(line) and line.kind != "import" and nodes.names_in(line.node) <= {"print"}
        )
        if not (only_prints or is_dots or is_bare_return):
            return False
    if len(marks.decorators_of(test, facts)) < len(test.decorators):
        return False
    return not test.owner or len(facts.classes.declarations(test.owner, test.name)) == 1


DETECTOR = CodeDetector(tag="test", rule=find, keys=keys)
