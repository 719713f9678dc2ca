"""Whether a program could tell that an import has gone, or has come."""

import ast
import re
import sys
from collections.abc import Collection

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.planning import routes
from ratchet_gate.planning.names import is_in_sys_modules
from ratchet_gate.planning.safety import submodules
from ratchet_gate.planning.steps import place
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.exposure import computed, whole_modules
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.standard import FIRST_PYTHON
from ratchet_gate.python.model import Module, Role, Statement, Use, nodes

_REPLACED = r"""\.WORD(["']|\s*=[^=])|(patch|attr).*["']WORD["']"""
_PROBED = r"""(get|has)attr\(.*["']WORD["']"""
_COLLECTED = re.compile(r"(?i)test|setup|teardown|pytest_|load_tests")  # by a test runner


def require_not_missed(line: Statement, name: str, leaving: Collection[str], facts: Facts) -> None:
    """`name` is one of those that leave the line. That our own modules do no work is known."""
    if purity.is_for_types(line.parent):
        return
    codebase = facts.codebase
    staying = [each for each in line.imports if each.name not in leaving]
    staying_files = {loading.file_of(each, line.module, codebase) for each in staying}
    above = [each for each in routes.imports_up_to(line) if each is not line]
    still_loaded = loading.surely_loaded_by(above, line.path, codebase)
    lost = set()
    for imported in (each for each in line.imports if each.name == name):
        path = loading.file_of(imported, line.module, codebase)
        if not path:
            lost.add("." * imported.level + ".".join(imported.path))
        elif path not in staying_files:
            loaded = loading.loaded_by([path], line.path, codebase)
            lost |= loaded.outside
            for file in loaded.files.keys() - still_loaded.files - {line.path}:
                _require_same_if_later(codebase.module(file), facts)
    lost -= still_loaded.outside
    for dotted in sorted(lost):  # any other may do work, or be there to fail on some platforms
        package = dotted.partition(".")[0]
        if package not in FIRST_PYTHON or is_in_sys_modules(package, facts):
            raise DoubtError(f"make sure that {place(line)} need not load `{dotted}`")
    if lost and submodules.any_file_lacks_import(codebase):
        raise DoubtError("import each module of the standard library wherever it is used")


def require_not_taken(line: Statement, name: str, facts: Facts) -> None:
    """Of an imported name that its module has ceased to use. Other code may get it from there."""
    module = line.module
    codebase = facts.codebase
    naming_it = codebase.files_naming(paths.module_name(module.path))
    others = codebase.files_naming(name) - {module.path}
    suspects = [path for path in others if path in naming_it or paths.is_test(path)]
    # As in `sync.time` or `setattr(sync, "time", fake)`, whatever `sync` may be.
    not_called = r"(?!\()" if isinstance(line.node, ast.Import) else ""
    taking = rf"""(?m)^(?!\s*(from|import) ).*(\.WORD\b{not_called}|(patch|attr).*["']WORD["'])"""
    if any(codebase.matching(taking, name, suspects)) or _may_be_probed(name, facts):
        raise DoubtError
    strings = [each for each in module.uses(name) if each.role is Role.QUOTED]
    may_be_run = any(f"{name}." in nodes.text_around_fields(each.node, "") for each in strings)
    if may_be_run or _may_complete_a_type(module, name, facts) or _shares_its_names(module, facts):
        raise DoubtError
    if loading.files_named_on(line, codebase) and _may_be_read_by_a_tool(module, name, facts):
        raise DoubtError


def require_harmless(user: Statement, target: Statement, facts: Facts) -> None:
    """Of a new import of `target`, above `user` or beside it.

    Only the imports that are there show how its file is found, and that it may be loaded now.
    """
    module = user.module
    if target.path not in routes.loaded_after(user, facts).files:
        raise DoubtError(f"make sure that {target.path} can be imported wherever {user.path} runs")
    is_collected = paths.is_test(user.path) and _COLLECTED.match(target.name)
    is_listed = runs_a_library(module, facts) or _shares_its_names(module, facts)
    if is_collected or is_listed or _may_be_probed(target.name, facts):
        raise DoubtError(f"make sure that nothing takes `{target.name}` for part of {user.path}")


def _may_be_probed(name: str, facts: Facts) -> bool:
    return any(facts.codebase.matching(_PROBED, name, facts.codebase.files_naming(name)))


def require_unreplaced(name: str, plan: Plan, facts: Facts) -> None:
    """A test that is handed a module can patch it without naming it."""
    for path in sorted({path for path, _ in (*plan.kept, *plan.moved)}):
        if may_be_taken_whole(path, facts) and may_be_replaced(name, facts):
            raise DoubtError(f"make sure that no test patches `{name}` in {path}")


def may_be_replaced(name: str, facts: Facts) -> bool:
    return any(facts.codebase.matching(_REPLACED, name, facts.codebase.files_naming(name)))


def require_declared_python(module: Module, facts: Facts) -> None:
    if not facts.projects.declared_python(module.path):
        raise DoubtError("declare the lowest Python that it must run on, as in `requires-python`")
    if module.text.startswith("#!") or not facts.codebase.locations.top_package_file(module.path):
        raise DoubtError("make sure that this script never runs on an older Python")


def _may_complete_a_type(module: Module, name: str, facts: Facts) -> bool:
    """A library looks up a type that data or another file names in the module that uses it."""
    if name[0].isupper() and any(facts.codebase.other_files.settings_with(name)):
        return loads_a_library(module, facts)
    loaded = loading.loaded_by([module.path], "", facts.codebase).files
    files = facts.codebase.files_naming(name).intersection(loaded) - {module.path}
    for use in facts.codebase.uses(name, files):
        if use.role is Role.QUOTED or purity.is_for_types(use.line.parent):
            return loads_a_library(module, facts)
    return False


def _shares_its_names(module: Module, facts: Facts) -> bool:
    """A file outside any package may also be run in another's namespace."""
    lists_them = any(use.call and not use.call.args for use in module.uses("dir"))
    if lists_them or computed.reads_globals(module):
        return True
    if whole_modules.is_in_scanned_folder(module, facts) or may_be_taken_whole(module.path, facts):
        return True
    if facts.codebase.locations.top_package_file(module.path) or paths.is_test(module.path):
        return False
    is_never_run = not _does_work(module, facts) and not whole_modules.is_imported(module, facts)
    return is_never_run or bool(facts.codebase.sources_mentioning("exec"))


def _does_work(module: Module, facts: Facts) -> bool:
    return module.is_script or loading.work_on_import(module, facts) is not None


def runs_a_library(module: Module, facts: Facts) -> bool:
    """From its top level."""
    return _does_work(module, facts) and loads_a_library(module, facts)


def loads_a_library(module: Module, facts: Facts) -> bool:
    """A library can read the names of the code that calls it, as pydantic, PLY and Fire do."""
    return not all(map(is_standard, loading.loaded_by([module.path], "", facts.codebase).outside))


def _require_same_if_later(module: Module, facts: Facts) -> None:
    """It may now be loaded later, or not before some code looks into its package."""
    for unit in module.units:
        value = None if unit.body else getattr(unit.node, "value", None)
        if value and nodes.holds(value, ast.Call, ast.Attribute, ast.Subscript):
            raise DoubtError(f"make sure that {place(unit)} may run later")
    name = paths.module_name(module.path)
    for late in loading.imports_naming(name, facts.codebase, loading.INNER_IMPORT):
        if late.enclosing:
            raise DoubtError(f"make sure that {place(late)} may be the first to load it")
    for line in loading.imports_at_load(module):  # `from time import time` would keep a stand-in
        for name in (each.target[-1] for each in line.imports if len(each.target) > 1):
            if may_be_replaced(name, facts):
                raise DoubtError(f"make sure that {place(line)} may run later")
    routes.require_constant_imports(module, facts)
    package = paths.join(paths.parent(module.path), "__init__.py")
    if package in facts.codebase.snapshot.files and may_be_taken_whole(package, facts):
        raise DoubtError(f"import {module.path} wherever it is reached through its package")


def may_be_taken_whole(path: str, facts: Facts) -> bool:
    """As a value, by a star import or `%run`, or by a path in a string. Tests count too."""
    codebase = facts.codebase
    name = paths.module_name(path)
    files = codebase.files_naming(name) - {path}
    if any(codebase.matching(r"""WORD\.[{%"']|%run .*WORD|WORD as """, name, files)):
        return True
    suspects = [file for file in files if whole_modules.may_name_as_value(file, name, codebase)]
    return any(map(_is_whole, codebase.uses(name, suspects)))


def _is_whole(use: Use) -> bool:
    if use.role is Role.IMPORTED:
        return bool(use.node.name == "*")
    if use.role is Role.QUOTED:
        text = nodes.text_around_fields(use.node, "")
        return not re.search(rf"{re.escape(use.name)}\.(?!py\b)", text)
    return whole_modules.is_whole(use)


def _may_be_read_by_a_tool(module: Module, name: str, facts: Facts) -> bool:
    """As a file of settings is, or one that nothing imports and that a server is pointed at."""
    if name.isupper() or any(facts.codebase.other_files.settings_with(name)):
        return True
    return not whole_modules.is_imported(module, facts) or loads_a_library(module, facts)


def is_standard(dotted: str) -> bool:
    return dotted.partition(".")[0] in sys.stdlib_module_names
