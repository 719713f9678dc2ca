"""Which functions pytest or unittest runs as tests, and why it leaves one out."""

import ast
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Role, Statement, memoized, nodes
from ratchet_gate.suite import marks
from ratchet_gate.suite.patterns import covers, matches, patterns_of
from ratchet_gate.suite.settings import Setting, Settings, tools_of

_OF_UNITTEST = "test*.py"
_PLAIN_BASES = re.compile(r"(builtins|abc|typing)\..*")
_WRAPS_TESTS = {"run", "__call__", "_callTestMethod", "__init__", "__init_subclass__"}
_BY_FILE = ("python_files", "testpaths", "norecursedirs", "__ignore", "__ignore_glob")
_BY_NAME = ("python_classes", "python_functions")
_OPTIONS = ("__deselect", "_k", "_m", "__collect_only", "__co")


class Cause(NamedTuple):
    """Why a test is not collected."""

    reason: str
    key: str = ""  # of the setting that decides it, which may be at its default
    setting: Setting | None = None
    other: Statement | None = None  # which hides it

    @property
    def is_of_file(self) -> bool:
        """Then it may still be run by naming that."""
        return self.key in _BY_FILE or self.key.startswith("collect_ignore")

    @property
    def is_deliberate(self) -> bool:
        return self.key in (*_OPTIONS, "__test__")


def settings_for(path: str, facts: Facts) -> Settings:
    return tools_of(facts.codebase.snapshot).in_force("pytest", paths.parent(path)) or {}


def choosing(path: str, facts: Facts) -> list[tuple[str, object]]:
    """The settings that choose the tests beside a file."""
    settings = settings_for(path, facts)
    own = [settings[key] for key in (*_BY_FILE, *_BY_NAME, *_OPTIONS) if key in settings]
    own += _ignored_in(paths.parent(path), facts)
    return [(setting.key, setting.value) for setting in own]


def tests_in(module: Module, facts: Facts) -> list[Statement]:
    return [unit for unit in module.units if unit.outermost is unit and is_test(unit, facts)]


def inherited_tests(definition: Statement, facts: Facts) -> list[Statement]:
    bases = facts.classes.lineage(definition)[1:] if is_test_class(definition, facts) else []
    return [each for base in bases for each in base.members.values() if is_test(each, facts)]


def is_test(unit: Statement, facts: Facts) -> bool:
    """By its own name and decorators."""
    if unit.kind != "def" or "fixture" in marks.decorators_of(unit, facts):
        return False
    if unit.name.startswith("test") and unit.owner and is_unittest(unit.owner, facts):
        return True
    return _is_named_by("python_functions", unit, facts)


def is_test_class(definition: Statement, facts: Facts) -> bool:
    if is_unittest(definition, facts) or facts.classes.declarations(definition, "__test__"):
        return True
    return _is_named_by("python_classes", definition, facts)


@memoized
def is_unittest(definition: Statement, facts: Facts) -> bool:
    """Any base from outside may be a `TestCase`."""
    bases = facts.classes.outside_bases(facts.classes.lineage(definition))
    return not all(map(_PLAIN_BASES.fullmatch, bases))


def why_left_out(test: Statement, facts: Facts) -> Cause | None:
    """None too if that is unknown."""
    if tools_of(facts.codebase.snapshot).in_force("pytest", paths.parent(test.path)) is None:
        return None
    by_unittest = bool(test.owner and is_unittest(test.owner, facts))
    in_code = next(_causes_in_code(test, facts), None)
    return (
        in_code or why_file_is_left_out(test.path, facts, by_unittest) or _deselected(test, facts)
    )


def is_run_by_other_code(test: Statement, cause: Cause, facts: Facts) -> bool:
    """Or may be: a caller, a subclass or an import names it."""
    if cause.key and not cause.key.startswith("python_"):
        return False
    if any(use.role is not Role.DEFINED for use in test.module.uses((cause.other or test).name)):
        return True
    top = [test, *(each for each in test.ancestors() if each.name)][-1]
    if test.outermost is test and not cause.other:
        for use in facts.codebase.uses(top.name):
            if use.role is not Role.DEFINED and top in facts.resolver.meanings_of(use):
                return True
    imports = facts.codebase.uses(paths.module_name(test.path)) if cause.is_of_file else ()
    modules = (facts.resolver.meanings_of(use)[0] for use in imports if use.role is Role.IMPORTED)
    return any(facts.resolver.file_of(each) in (test.path, None) for each in modules)


def why_file_is_left_out(path: str, facts: Facts, by_unittest: bool = False) -> Cause | None:
    settings = settings_for(path, facts)
    patterns = patterns_of("python_files", settings)
    if by_unittest and "python_files" not in settings:
        patterns = [*patterns, _OF_UNITTEST]
    if not any(matches(path, each) for each in patterns):
        reason = f"its file's name does not match {' or '.join(patterns[:2])}"
        return _by("python_files", settings, reason)
    for setting in _settings_against(path, settings, facts):
        return Cause(f"`{setting.key}` leaves out its file", setting.key.replace("-", "_"), setting)
    return None


def area_left_out(path: str, cause: Cause, facts: Facts) -> str:
    """The widest folder around a file that the same setting leaves out, or else its own."""
    settings = settings_for(path, facts)
    for folder in reversed(paths.ancestors(path)[:-1]):
        if cause.setting in [*_settings_against(f"{folder}/any.py", settings, facts)]:
            return folder
    return paths.parent(path)


def _causes_in_code(test: Statement, facts: Facts) -> Iterator[Cause]:
    settings = settings_for(test.path, facts)
    if not is_test(test, facts):
        is_fixture = "fixture" in marks.decorators_of(test, facts)
        reason = "it is a fixture" if is_fixture else f"`{test.name}` is no test's name"
        yield _by("python_functions", settings, reason)
    if test.outermost is not test:
        yield Cause(f"it stands inside `{test.outermost.name}`")
    for definition in (test, *(each for each in test.ancestors() if each.name)):
        if later := hidden_by(definition):
            yield Cause(f"line {later.line} defines `{later.name}` again", other=later)
        is_plain_class = definition.kind == "class" and not is_unittest(definition, facts)
        if is_plain_class and not is_test_class(definition, facts):
            yield _by("python_classes", settings, f"`{definition.name}` is no test class's name")
        if is_plain_class and "__init__" in definition.members:
            yield Cause(f"`{definition.name}` has an `__init__`")
    has_heirs = (
        test.owner
        and test.module.names_any("__test__")
        and any(facts.classes.subclasses(test.owner))
    )
    if marks.is_switched_off(test) and not has_heirs:
        yield Cause("`__test__` is false", "__test__")
    if test.is_async and test.owner and not test.decorators:
        lineage = facts.classes.lineage(test.owner)
        is_plain = facts.classes.outside_bases(lineage) == {"unittest.TestCase"}
        may_await = any(_WRAPS_TESTS & each.members.keys() or each.decorators for each in lineage)
        if is_plain and not may_await:
            yield Cause("`TestCase` does not await it, as `IsolatedAsyncioTestCase` would")


def _by(key: str, settings: Settings, reason: str) -> Cause:
    return Cause(reason, key, settings.get(key))


def hidden_by(definition: Statement) -> Statement | None:
    """The later definition of its name in the same block."""
    later = [each.line for each in definition.scope.bindings(definition.name)][-1]
    is_beside = later.name and later.parent is definition.parent
    return later if is_beside and later is not definition else None


def _settings_against(path: str, settings: Settings, facts: Facts) -> Iterator[Setting]:
    roots = settings.get("testpaths")
    if roots and roots.items() and not covers(roots, path):
        yield roots
    avoided = settings.get("norecursedirs")
    for pattern in avoided.items(r"\s") if avoided else ():
        if any(matches(folder, pattern) for folder in paths.ancestors(path)[:-1]):
            yield settings["norecursedirs"]
    ignoring = [settings.get("__ignore"), settings.get("__ignore_glob")]
    for folder in paths.ancestors(path):
        ignoring += _ignored_in(folder, facts)
    yield from (each for each in ignoring if each and covers(each, path))


def _ignored_in(folder: str, facts: Facts) -> list[Setting]:
    path = paths.join(folder, "conftest.py")
    return _ignored_by(facts.codebase.module(path)) if path in facts.codebase.snapshot.files else []


@memoized
def _ignored_by(conftest: Module) -> list[Setting]:
    """Only what is ignored on every platform."""
    found = []
    for key in ("collect_ignore", "collect_ignore_glob"):
        for use in conftest.uses(key):
            if not use.line.parent:
                texts = filter(None, map(nodes.text_of, nodes.walk(use.line.node)))
                found.append(Setting(key, list(texts), use.line.place))
    return found


def _deselected(test: Statement, facts: Facts) -> Cause | None:
    settings = settings_for(test.path, facts)
    for key in _OPTIONS:
        setting = settings.get(key)
        if setting and _deselects(setting, test, facts):
            return _by(key, settings, f"`{setting.key}` leaves it out")
    return None


def _deselects(option: Setting, test: Statement, facts: Facts) -> bool:
    own_path = posixpath.relpath(test.path, paths.parent(option.place.path) or ".")
    node_id = f"{own_path}::{test.symbol.replace('.', '::')}"
    if option.key == "--deselect":
        return node_id.startswith(tuple(option.value))
    if option.key not in ("-k", "-m"):
        return True
    names = [mark.name for mark in marks.marks_on(test, facts)]
    keywords = " ".join([node_id, *names]).lower()

    def holds(node: ast.expr) -> bool:
        match node:
            case ast.UnaryOp(ast.Not(), inner):
                return not holds(inner)
            case ast.BoolOp(operator, values):
                return (all if isinstance(operator, ast.And) else any)(map(holds, values))
            case ast.Name(word):
                return word in names if option.key == "-m" else word.lower() in keywords
        return True

    try:
        return not holds(ast.parse(option.value[-1].strip(), mode="eval").body)
    except SyntaxError:
        return False


def _is_named_by(key: str, definition: Statement, facts: Facts) -> bool:
    patterns = patterns_of(key, settings_for(definition.path, facts))
    return any(definition.name.startswith(p) or fnmatchcase(definition.name, p) for p in patterns)
