"""What an import loads: which files of the repository, and which outside packages."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.python.cst.bindings import Import, whole_imports_of
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.purity import is_skipped_on_import
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement


class Loaded(NamedTuple):
    files: dict[str, None]  # in the order in which they are met
    outside: set[str]  # dotted names


def import_lines(module: Module) -> list[Statement]:
    """Those that run when the module is imported."""
    lines = module.mentioning("import")
    return [line for line in lines if _runs_on_import(line) and whole_imports_of(line)]


def files_named_on(line: Statement, codebase: Codebase) -> list[str]:
    files = [file_of(each, line.module, codebase) for each in whole_imports_of(line)]
    return [file for file in files if file]


def file_of(imported: Import, module: Module, codebase: Codebase) -> str | None:
    """The file that an import takes its name from, if that is in the repository."""
    locations = codebase.locations
    whole = locations.file_of(imported.level, imported.target, module.path)
    return whole or locations.file_of(imported.level, imported.target[:-1], module.path)


def loaded_by(files: Iterable[str], importer: str, codebase: Codebase) -> Loaded:
    """When `importer` imports these files. Its own packages are there before it is."""
    loaded = Loaded({}, set())
    waiting = list(files)
    for path in waiting:
        if path in loaded.files:
            continue
        loaded.files[path] = None
        waiting += _packages_above(path, importer, codebase)
        if path == importer:
            continue
        module = codebase.module(path)
        for line in import_lines(module):
            waiting += files_named_on(line, codebase)
            loaded.outside.update(outside_names_on(line, codebase))
    return loaded


def loaded_by_lines(lines: Iterable[Statement], importer: str, codebase: Codebase) -> Loaded:
    files = []
    outside: set[str] = set()
    for line in lines:
        files += files_named_on(line, codebase)
        outside.update(outside_names_on(line, codebase))
    loaded = loaded_by(files, importer, codebase)
    loaded.outside.update(outside)
    return loaded


def outside_names_on(line: Statement, codebase: Codebase) -> Iterator[str]:
    for imported in whole_imports_of(line):
        if not file_of(imported, line.module, codebase):
            yield ".".join(imported.target)


def is_in_cycle(path: str, codebase: Codebase) -> bool:
    lines = import_lines(codebase.module(path))
    others = [file for line in lines for file in files_named_on(line, codebase) if file != path]
    return path in loaded_by(others, path, codebase).files


def _packages_above(path: str, importer: str, codebase: Codebase) -> Iterator[str]:
    for folder in paths.ancestors(path):
        package = paths.join(folder, "__init__.py")
        if package in codebase.snapshot.files and not paths.is_within(importer, folder):
            yield package


@memoized
def _runs_on_import(line: Statement) -> bool:
    holder = line.parent
    while holder:
        if holder.keyword == "def" or is_skipped_on_import(holder):
            return False
        holder = holder.parent
    return True
