"""What pytest and unittest are told of a test: its marks, its cases, and whether to skip it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Statement, definitions, memoized, nodes

_FRAMEWORKS = ("pytest.", "_pytest.", "unittest.", "django.test.", "pytest_asyncio.")
_EXPECTING = ("xfail", "expectedFailure")
# Each way to skip, and the value of its condition with which it does.
_SKIPPING = {
    **dict.fromkeys(["skip", "skipTest", "SkipTest", "expectedFailure", "importorskip"]),
    **dict.fromkeys(["skipif", "skipIf", "xfail"], True),
    "skipUnless": False,
}
_SET_UP = re.compile(r"(async)?[sS]etUp(Class|Module)?|setup_(method|class|module|function)")
_MOST_ALIASES = 3


class Mark(NamedTuple):
    name: str
    node: ast.expr
    line: Statement


class Skip(NamedTuple):
    line: Statement
    state: str  # "skipped" or "expected to fail"
    is_always: bool


def _framework_name(node: ast.expr, line: Statement) -> str:
    """`skip`, of `pytest.mark.skip(...)` under any import. Empty if it is not the framework's."""
    names = nodes.dotted(node.func if isinstance(node, ast.Call) else node)
    if names == ("self", "skipTest"):
        return "skipTest"
    for binding in line.scope.bindings(names[0]) if names else ():
        full = (*binding.imported.target, *names[1:]) if binding.imported else ()
        if ".".join(full).startswith(_FRAMEWORKS):
            return full[-1]
    return ""


@memoized
def decorators_of(definition: Statement, facts: Facts) -> dict[str, Mark]:
    return {mark.name: mark for mark in _own_marks(definition, facts)}


def marks_on(test: Statement, facts: Facts) -> list[Mark]:
    """With those of its classes and its module."""
    found = [mark for each in (test, *_classes_of(test, facts)) for mark in _own_marks(each, facts)]
    return found + _assigned_marks(test.module, facts)


def skip_of(test: Statement, facts: Facts) -> Skip | None:
    """One that always holds, if there is one."""
    skips = [_as_skip(mark, is_call=False) for mark in marks_on(test, facts)]
    skips += _skips_in(test)
    skips += _skips_before_tests(test.module, facts)
    for owner in _classes_of(test, facts):
        skips += _skips_before_tests(owner, facts)
    return max(filter(None, skips), key=lambda skip: skip.is_always, default=None)


def skip_by_fixture(function: Statement, facts: Facts) -> Skip | None:
    """One that always holds, and that `skip_of` does not find for the tests beside it."""
    fixture = decorators_of(function, facts).get("fixture")
    is_shared = paths.name(function.path) == "conftest.py"
    if not fixture or (_is_automatic(fixture) and not is_shared):
        return None
    return next((skip for skip in _skips_in(function) if skip.is_always), None)


def _is_automatic(fixture: Mark | None) -> bool:
    items = nodes.items_of(fixture.node) if fixture else []
    return any(item.keyword == "autouse" for item in items)


def is_switched_off(test: Statement) -> bool:
    """By `__test__ = False` in its module or class, or as its own attribute."""
    for use in test.module.uses("__test__"):
        is_own = use.names[:-1] in ((), tuple(test.symbol.split(".")), (test.name,))
        is_around = not use.line.enclosing or use.line.enclosing.holds(test)
        if is_own and is_around and nodes.is_constant(definitions.value_of(use.line), False):
            return True
    return False


def rows_of(test: Statement, facts: Facts) -> list[ast.expr] | None:
    """The cases that it is run on. None if they are not all written out."""
    rows = []
    for mark in _own_marks(test, facts):
        arguments = nodes.items_of(mark.node)
        if mark.name == "parametrize" and len(arguments) > 1:
            table, line = _followed(arguments[1].value, test, facts)
            items = nodes.items_of(table)
            if not isinstance(table, ast.List | ast.Tuple) or any(item.star for item in items):
                return None
            rows += [item.value for item in items if not _is_skipped_row(item.value, line, facts)]
    return rows


def _is_skipped_row(row: ast.expr, line: Statement, facts: Facts) -> bool:
    given = [item.value for item in nodes.items_of(row) if item.keyword == "marks"]
    skips = (_as_skip(mark, is_call=False) for each in given for mark in _marks(each, line, facts))
    return any(skip and skip.is_always for skip in skips)


def _classes_of(test: Statement, facts: Facts) -> list[Statement]:
    owners = [each for each in test.ancestors() if each.kind == "class"]
    return [base for owner in owners for base in facts.classes.lineage(owner)]


@memoized
def _own_marks(definition: Statement, facts: Facts) -> list[Mark]:
    found = [mark for each in definition.decorators for mark in _marks(each, definition, facts)]
    return found + (_assigned_marks(definition, facts) if definition.kind == "class" else [])


@memoized
def _assigned_marks(holder: Statement | Module, facts: Facts) -> list[Mark]:
    found: list[Mark] = []
    for use in holder.uses("pytestmark"):
        value = getattr(use.line.node, "value", None)
        is_own = use.line.enclosing is (holder if isinstance(holder, Statement) else None)
        if value and is_own and use.is_set:
            found += _marks(value, use.line, facts)
    return found


def _marks(node: ast.expr, line: Statement, facts: Facts) -> Iterator[Mark]:
    value, home = _followed(node, line, facts)
    for each in value.elts if isinstance(value, ast.List | ast.Tuple) else [value]:
        each, its_home = _followed(each, home, facts)
        if name := _framework_name(each, its_home):
            yield Mark(name, each, line)


def _followed(node: ast.expr, line: Statement, facts: Facts) -> tuple[ast.expr, Statement]:
    """The value that a constant such as `needs_gpu` stands for, and its line."""
    for _ in range(_MOST_ALIASES):
        meaning = facts.resolver.meaning(node, line)
        if not isinstance(meaning, Statement) or not (value := definitions.value_of(meaning)):
            break
        node = value
        line = meaning
    return node, line


@memoized
def _skips_before_tests(holder: Statement | Module, facts: Facts) -> list[Skip]:
    """On import, or in a set-up that all of its tests have."""
    owner = holder if isinstance(holder, Statement) else None
    found: list[Skip] = []
    for unit in dict.fromkeys(line.unit for word in _SKIPPING for line in holder.near(word)):
        is_automatic = _is_automatic(decorators_of(unit, facts).get("fixture"))
        runs_first = not unit.name or _SET_UP.fullmatch(unit.name) or is_automatic
        if unit.enclosing is owner and runs_first:
            found += _skips_in(unit)
    return found


def _skips_in(unit: Statement) -> Iterator[Skip]:
    text = unit.text.lower()
    for line in unit.own_lines() if "skip" in text or "xfail" in text else ():
        call = getattr(line.node, "exc" if line.kind == "raise" else "value", None)
        if call and (line.kind == "raise" or isinstance(call, ast.Call)):
            name = _framework_name(call, line)
            only_names_a_mark = line.assigned_name and name != "importorskip"
            skip = _as_skip(Mark(name, call, line), is_call=True)
            if skip and not only_names_a_mark:
                yield skip


def _as_skip(mark: Mark, *, is_call: bool) -> Skip | None:
    if mark.name not in _SKIPPING:
        return None
    state = "expected to fail" if mark.name in _EXPECTING else "skipped"
    headers = [each for each in mark.line.ancestors() if not each.name and each.kind != "with"]
    conditions = [(getattr(header.node, "test", header.node), True) for header in headers]
    given = [item.value for item in nodes.items_of(mark.node) if item.keyword in ("", "condition")]
    if not is_call and _SKIPPING[mark.name] is not None:
        conditions += [(each, bool(_SKIPPING[mark.name])) for each in given[:1]]
    is_always = mark.name != "importorskip" and not (is_call and _may_leave_before(mark.line))
    for condition, wanted in conditions:
        if not isinstance(condition, ast.Constant) or nodes.is_string(condition):
            is_always = False
        elif bool(condition.value) != wanted:
            return None
    return Skip(mark.line, state, is_always)


def _may_leave_before(line: Statement) -> bool:
    """As a fixture does that returns what it finds, and otherwise skips."""
    earlier = [each for each in line.unit.own_lines() if each.number < line.number]
    return any(each.kind == "return" for each in earlier)
