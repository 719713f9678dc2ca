"""Whether a program could tell that an import has gone, or has come."""

import re
import sys
from collections.abc import Collection

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.defensive.portable import FIRST_PYTHON
from ratchet_gate.detectors.planning import old_imports, routes
from ratchet_gate.detectors.planning.names import files_naming
from ratchet_gate.detectors.planning.steps import DoubtError, place
from ratchet_gate.detectors.safety import submodules
from ratchet_gate.detectors.unused import computed, modules
from ratchet_gate.python.cst.bindings import imports_of, whole_imports_of
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_REPLACED = r"""\.WORD(["']|\s*=[^=])|(patch|attr).*["']WORD["']"""
_COLLECTED = re.compile(r"(?i)test|setup|teardown|pytest_|load_tests")  # by a test runner


def require_not_missed(line: Statement, name: str, leaving: Collection[str], facts: Facts) -> None:
    """`name` is one of those that leave the line. That our own modules do no work is known."""
    if old_imports.is_for_types(line):
        return
    codebase = facts.codebase
    imports = list(zip(imports_of(line), whole_imports_of(line), strict=True))
    staying = [whole for bound, whole in imports if bound.name not in leaving]
    staying_files = {loading.file_of(each, line.module, codebase) for each in staying}
    above = [each for each in routes.imports_up_to(line) if each is not line]
    at_hand = loading.surely_loaded_by(above, line.path, codebase)
    lost = set()
    for imported in (whole for bound, whole in imports if bound.name == name):
        path = loading.file_of(imported, line.module, codebase)
        if not path:
            lost.add("." * imported.level + ".".join(imported.target))
        elif path not in staying_files:
            loaded = loading.loaded_by([path], line.path, codebase)
            lost |= loaded.outside
            for file in loaded.files.keys() - at_hand.files - {line.path}:
                _require_same_if_later(codebase.module(file), facts)
    lost -= at_hand.outside
    for dotted in sorted(lost):  # any other may do work, or be there to fail on some platforms
        if dotted.partition(".")[0] not in FIRST_PYTHON:
            raise DoubtError(f"make sure that {place(line)} need not load `{dotted}`")
    if lost and submodules.are_taken_for_granted(codebase):
        raise DoubtError("import each module of the standard library wherever it is used")


def require_not_taken(line: Statement, name: str, facts: Facts) -> None:
    """Of an imported name that its module has ceased to use. Other code may get it from there."""
    module = line.module
    codebase = facts.codebase
    naming_it = files_naming(codebase, paths.module_name(module.path))
    others = files_naming(codebase, name) - {module.path}
    suspects = [path for path in others if path in naming_it or paths.is_test(path)]
    # As in `sync.time` or `setattr(sync, "time", fake)`, whatever `sync` may be.
    not_called = r"(?!\()" if line.first_word == "import" else ""
    taking = rf"""(?m)^(?!\s*(from|import) ).*(\.WORD\b{not_called}|(patch|attr).*["']WORD["'])"""
    if codebase.matching(taking, name, suspects):
        raise DoubtError
    strings = [each for each in facts.references.in_module(module, name) if each.how is How.QUOTED]
    may_be_run = any(f"{name}." in each.line.line_text for each in strings)
    if may_be_run or _may_complete_a_type(module, name, facts) or _shares_its_names(module, facts):
        raise DoubtError
    if loading.files_named_on(line, codebase) and _may_be_read_by_a_tool(module, name, facts):
        raise DoubtError


def require_harmless(user: Statement, target: Statement, facts: Facts) -> None:
    """Of a new import of `target`, above `user` or beside it.

    Only the imports that are there show how its file is found, and that it may be loaded now.
    """
    module = user.module
    lines = [*routes.imports_up_to(user), user]
    if target.path not in loading.surely_loaded_by(lines, user.path, facts.codebase).files:
        raise DoubtError(f"make sure that {target.path} can be imported wherever {user.path} runs")
    is_collected = paths.is_test(user.path) and _COLLECTED.match(target.name)
    naming_it = files_naming(facts.codebase, target.name)
    is_probed = facts.codebase.matching(
        r"""(get|has)attr\(.*["']WORD["']""", target.name, naming_it
    )
    is_listed = runs_a_library(module, facts) or _shares_its_names(module, facts)
    if is_collected or is_probed or is_listed:
        raise DoubtError(f"make sure that nothing takes `{target.name}` for part of {user.path}")


def require_declared_python(module: Module, facts: Facts) -> None:
    if not facts.declared_python(module.path):
        raise DoubtError("declare the lowest Python that it must run on, as in `requires-python`")
    if module.text.startswith("#!") or not facts.codebase.locations.top_package_file(module.path):
        raise DoubtError("make sure that this script never runs on an older Python")


def _may_complete_a_type(module: Module, name: str, facts: Facts) -> bool:
    """A library looks up what another file's annotation lacks in the module that uses it."""
    loaded = loading.loaded_by([module.path], "", facts.codebase).files
    files = files_naming(facts.codebase, name).intersection(loaded) - {module.path}
    for reference in facts.references.in_files(files, name):
        if reference.how is How.QUOTED or old_imports.is_for_types(reference.line):
            return loads_a_library(module, facts)
    return False


def _shares_its_names(module: Module, facts: Facts) -> bool:
    """A file outside any package may also be run in another's namespace."""
    if module.has_match(computed.OWN_NAMES) or "dir()" in module.code:
        return True
    if modules.is_in_scanned_folder(module, facts) or may_be_taken_whole(module.path, facts):
        return True
    if facts.codebase.locations.top_package_file(module.path) or paths.is_test(module.path):
        return False
    return _is_idle(module, facts) or bool(facts.codebase.sources_mentioning("exec"))


def _is_idle(module: Module, facts: Facts) -> bool:
    """Whether it does nothing by itself, and nothing imports it."""
    return not _does_work(module, facts) and not modules.is_imported(module, facts)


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
        if not unit.keyword and "(" in unit.code.partition("=")[2]:
            raise DoubtError(f"make sure that {place(unit)} may run later")
    if late := next(facts.references.named(paths.module_name(module.path), _imports_late), None):
        raise DoubtError(f"make sure that {place(late.line)} may be the first to load it")
    for line in loading.import_lines(module):  # `from time import time` would keep a stand-in
        for name in (each.target[-1] for each in imports_of(line) if len(each.target) > 1):
            if facts.codebase.matching(_REPLACED, name, files_naming(facts.codebase, name)):
                raise DoubtError(f"make sure that {place(line)} may run later")
    routes.require_timeless_imports(module, facts)
    package = paths.join(paths.parent(module.path), "__init__.py")
    if package in facts.codebase.snapshot.files and may_be_taken_whole(package, facts):
        raise DoubtError(f"import {module.path} wherever it is reached through its package")


def _imports_late(line: Statement) -> bool:
    return bool(line.scope and imports_of(line))


def may_be_taken_whole(path: str, facts: Facts) -> bool:
    """As a value, by a star import or `%run`, or by a path in a string. Tests count too."""
    codebase = facts.codebase
    name = paths.module_name(path)
    files = files_naming(codebase, name) - {path}
    if codebase.matching(r"""WORD\.[{%"']|%run .*WORD|WORD as """, name, files):
        return True
    suspects = [file for file in files if modules.may_name_as_value(file, name, codebase)]
    return any(_is_whole(each, name) for each in facts.references.in_files(suspects, name))


def _is_whole(reference: Reference, name: str) -> bool:
    if reference.how is How.IMPORTED:
        return reference.line.code.endswith("*")
    if reference.how is How.QUOTED:
        return not re.search(rf"{re.escape(name)}\.(?!py\b)", reference.line.line_text)
    parent = reference.parent
    return not isinstance(parent, cst.Attribute) or parent.attr.value == "__dict__"


def _may_be_read_by_a_tool(module: Module, name: str, facts: Facts) -> bool:
    """As a file of settings is, or one that nothing imports and that a server is pointed at."""
    if name.isupper() or any(facts.codebase.elsewhere.settings_with(name)):
        return True
    return not modules.is_imported(module, facts) or loads_a_library(module, facts)


def is_standard(dotted: str) -> bool:
    return dotted.partition(".")[0] in sys.stdlib_module_names
