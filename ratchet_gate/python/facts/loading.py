"""What an import loads: which files of the repository, and which outside packages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.python.facts.codebase import IMPORT, Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.purity import is_skipped_on_import, only_binds
from ratchet_gate.python.model import Import, Module, Statement, memoized, memoized_by_word

# All that an indented import statement names.
INNER_IMPORT = re.compile(rb"(?:[\r\n][ \t\f]+|[:;][\s\\]*)" + IMPORT.pattern)
# What these give depends on when the module is imported.
_SURROUNDINGS = ("environ", "getenv", "argv", "stdin", "stdout", "stderr")


class Loaded(NamedTuple):
    files: dict[str, None]  # in the order in which they are met
    outside: set[str]  # dotted names


class _ImportLine(NamedTuple):
    files: list[str]
    outside: list[str]
    is_conditional: bool


@memoized
def imports_at_load(module: Module) -> list[Statement]:
    """The import statements that run when the module is imported."""
    eager = [line for line in module.import_lines if not getattr(line.node, "is_lazy", False)]
    return list(filter(_runs_on_import, eager))


def imports_naming(
    name: str, codebase: Codebase, where: re.Pattern[bytes] = IMPORT
) -> Iterator[Statement]:
    """The import statements of all files that hold a name."""
    for path in codebase.naming_in(where, name):
        lines = codebase.module(path).near(name)
        yield from (line for line in lines if line.kind == "import" and name in line.own_uses)


@memoized
def files_named_on(line: Statement, codebase: Codebase) -> list[str]:
    files = [file_of(each, line.module, codebase) for each in line.imports]
    return [file for file in files if file]


def file_of(imported: Import, module: Module, codebase: Codebase) -> str | None:
    """The file that an import takes its name from, if that is in the repository."""
    locations = codebase.locations
    whole = locations.file_of(imported.level, imported.path, module.path)
    return whole or locations.file_of(imported.level, imported.path[:-1], module.path)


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
        for package in packages_above(codebase, path):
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
    files = {file for line in imports_at_load(module) for file in files_named_on(line, codebase)}
    return module.path in loaded_by(files - {module.path}, module.path, codebase).files


@memoized
def is_star_imported(module: Module, codebase: Codebase) -> bool:
    name = paths.module_name(module.path)
    importers = codebase.naming_in(IMPORT, name)
    files = [each for each in importers if codebase.has_in(IMPORT, "*", each)]
    for other in map(codebase.module, files):
        if any(file_of(star, other, codebase) == module.path for star in other.star_imports):
            return True
    return False


def is_imported_on_trial(module: Module, codebase: Codebase) -> bool:
    """Under a `try`, so that it may be meant to fail."""
    return module.path in _tried_files(codebase, paths.module_name(module.path))


@memoized_by_word
def _tried_files(codebase: Codebase, name: str) -> set[str]:
    lines = imports_naming(name, codebase, INNER_IMPORT)
    tried = [line for line in lines if line.parent and line.parent.kind == "try"]
    return {path for line in tried for path in files_named_on(line, codebase)}


@memoized
def work_on_import(module: Module, facts: Facts) -> Statement | None:
    """The first statement for which it matters whether, or when, the module is imported."""
    for line in module.units:
        if line.parent is None and not only_binds(line, facts):
            return line
        uses = [use for name in _SURROUNDINGS for use in line.own_uses.get(name, ())]
        if _runs_on_import(line) and any(use.is_read for use in uses):
            return line
        is_subclass = line.kind == "class" and facts.classes.lineage(line)[1:]
        if is_subclass and facts.codebase.files_naming("__subclasses__"):
            return line
    return None


@memoized_by_word
def _loaded_directly(codebase: Codebase, path: str) -> list[_ImportLine]:
    found = []
    with codebase.modules.briefly(path) as module:  # one import can load most of a repository
        for line in imports_at_load(module):
            files = files_named_on(line, codebase)
            found.append(_ImportLine(files, _outside_names_on(line, codebase), bool(line.parent)))
    return found


def _outside_names_on(line: Statement, codebase: Codebase) -> list[str]:
    outside = [each for each in line.imports if not file_of(each, line.module, codebase)]
    return [".".join(each.path) for each in outside]


@memoized_by_word
def packages_above(codebase: Codebase, path: str) -> list[str]:
    packages = [paths.join(folder, "__init__.py") for folder in paths.ancestors(path)]
    return [package for package in packages if package in codebase.snapshot.files]


def _runs_on_import(line: Statement) -> bool:
    return not any(each.kind == "def" or is_skipped_on_import(each) for each in line.ancestors())
