"""What an import loads: which files of the repository, and which outside packages."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.python.cst.bindings import Import, whole_imports_of
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.purity import is_skipped_on_import, only_binds
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

ACTIVE_STANDARD_MODULES = {"readline", "rlcompleter", "this", "antigravity", "site"}
_INNER_IMPORT = re.compile(
    rb"(?:[\r\n][ \t\f]+|[:;][\s\\]*)(?:from|import)\b(?:\\\r?\n|[^\n(])*(?:\((?:#.*|[^)#])*)?"
)
# What these give depends on when the module is imported.
_SURROUNDINGS = re.compile(r"\b(environ|getenv|argv|stdin|stdout|stderr)\b")


class Loaded(NamedTuple):
    files: dict[str, None]  # in the order in which they are met
    outside: set[str]  # dotted names


class _ImportLine(NamedTuple):
    files: list[str]
    outside: list[str]
    is_conditional: bool


@memoized
def import_lines(module: Module) -> list[Statement]:
    """Those that run when the module is imported."""
    lines = module.mentioning("import")
    return [line for line in lines if _runs_on_import(line) and whole_imports_of(line)]


@memoized
def files_named_on(line: Statement, codebase: Codebase) -> list[str]:
    files = [file_of(each, line.module, codebase) for each in whole_imports_of(line)]
    return [file for file in files if file]


def file_of(imported: Import, module: Module, codebase: Codebase) -> str | None:
    """The file that an import takes its name from, if that is in the repository."""
    locations = codebase.locations
    whole = locations.file_of(imported.level, imported.target, module.path)
    return whole or locations.file_of(imported.level, imported.target[:-1], module.path)


def loaded_by(
    files: Iterable[str], importer: str, codebase: Codebase, *, surely: bool = False
) -> Loaded:
    """When `importer` imports these files. `surely` leaves out the imports under a condition."""
    loaded = Loaded({}, set())
    waiting = list(files)
    for path in waiting:
        if path in loaded.files:
            continue
        loaded.files[path] = None
        for package in _packages_above(codebase, path):
            if not paths.is_within(importer, paths.parent(package)):  # or it is there already
                waiting.append(package)
        if path == importer:
            continue
        for imported in _loaded_directly(codebase, path):
            if not (surely and imported.is_conditional):
                waiting += imported.files
                loaded.outside.update(imported.outside)
    return loaded


def surely_loaded_by(lines: Sequence[Statement], importer: str, codebase: Codebase) -> Loaded:
    files = [file for line in lines for file in files_named_on(line, codebase)]
    loaded = loaded_by(files, importer, codebase, surely=True)
    for line in lines:
        loaded.outside.update(_outside_names_on(line, codebase))
    return loaded


@memoized
def is_in_cycle(module: Module, codebase: Codebase) -> bool:
    files = {file for line in import_lines(module) for file in files_named_on(line, codebase)}
    return module.path in loaded_by(files - {module.path}, module.path, codebase).files


@memoized
def is_star_imported(module: Module, facts: Facts) -> bool:
    name = paths.module_name(module.path)
    for reference in facts.references.named(name, lambda line: line.code.endswith("*")):
        if module.path in files_named_on(reference.line, facts.codebase):
            return True
    return False


def is_imported_on_trial(module: Module, facts: Facts) -> bool:
    """Under a `try`, so that it may be meant to fail."""
    return module.path in _tried_files(facts.codebase, paths.module_name(module.path), facts)


@memoized_by_word
def _tried_files(codebase: Codebase, name: str, facts: Facts) -> set[str]:
    """What is imported under a `try`, on the lines that hold a name."""
    files = codebase.naming_in(_INNER_IMPORT, name, codebase.files_mentioning(name))
    references = facts.references.in_files(files, name, _is_import_in_try)
    return {path for each in references for path in files_named_on(each.line, codebase)}


@memoized
def work_on_import(module: Module, facts: Facts) -> Statement | None:
    """The first statement for which it matters whether, or when, the module is imported."""
    for line in module.units:
        if line.parent is None and not only_binds(line, facts):
            return line
        if _runs_on_import(line) and not whole_imports_of(line) and _SURROUNDINGS.search(line.code):
            return line
        is_subclass = line.keyword == "class" and facts.resolver.own_ancestors(line)
        if is_subclass and any(facts.codebase.files_mentioning("__subclasses__")):
            return line
    return None


@memoized_by_word
def _loaded_directly(codebase: Codebase, path: str) -> list[_ImportLine]:
    found = []
    with codebase.outlines.briefly(path) as module:  # one import can load most of a repository
        for line in import_lines(module):
            files = files_named_on(line, codebase)
            found.append(_ImportLine(files, _outside_names_on(line, codebase), bool(line.parent)))
    return found


def _outside_names_on(line: Statement, codebase: Codebase) -> list[str]:
    imports = whole_imports_of(line)
    return [".".join(each.target) for each in imports if not file_of(each, line.module, codebase)]


def _is_import_in_try(line: Statement) -> bool:
    return "import" in line.code and line.parent is not None and line.parent.first_word == "try"


@memoized_by_word
def _packages_above(codebase: Codebase, path: str) -> list[str]:
    packages = [paths.join(folder, "__init__.py") for folder in paths.ancestors(path)]
    return [package for package in packages if package in codebase.snapshot.files]


@memoized
def _runs_on_import(line: Statement) -> bool:
    holder = line.parent
    while holder:
        if holder.keyword == "def" or is_skipped_on_import(holder):
            return False
        holder = holder.parent
    return True
