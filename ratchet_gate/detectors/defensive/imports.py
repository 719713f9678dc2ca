"""An `ImportError` that cannot happen."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.defensive import fixing
from ratchet_gate.detectors.defensive.portable import FIRST_PYTHON, VARYING
from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.planning.steps import planned
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.bindings import Import, binding, imports_of, whole_imports_of
from ratchet_gate.python.cst.shape import fragment_digest
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
_CALLED = re.compile(rf"({NAME_CHARACTER}+)\s*\(")
_MOST_MODULES = 20  # that are followed; the more there are, the likelier is one that can fail


def find(line: Statement, unit: Statement, facts: Facts) -> Iterator[Hit]:
    handler = line.following if line.first_word == "try" else None
    if not handler or "Error" not in handler.code or not _catches_only_import_errors(handler):
        return
    guarded = line.descendants() or [line]
    imported = [each for inner in guarded for each in whole_imports_of(inner)]
    if not imported or not all(map(_only_imports_or_notes, guarded)):
        return
    proofs = [_proof(each, line, handler, facts) for each in imported]
    if not all(proofs):
        return
    first_import = next(inner for inner in guarded if imports_of(inner))
    hit = Hit(
        grade="likely",
        message=f"This import cannot fail: {proofs[0]}.",
        advice="Import it without a guard, and delete the fallback and any flag that it sets.",
        shape=fragment_digest(fragments.parse_line(first_import), unit),
        at=line,
        span=range(line.line, handler.span.stop),
        saves=len(handler.span) + 1,
    )
    yield planned(hit, lambda: fixing.unguard_import(line, handler, facts))


def _catches_only_import_errors(handler: Statement) -> bool:
    match fragments.clause_of(handler):
        case cst.ExceptHandler(type=cst.BaseExpression() as caught):
            return syntax.names_in(caught) <= _IMPORT_ERRORS
    return False


def _only_imports_or_notes(line: Statement) -> bool:
    """A call may import more, and so may an attribute of a module."""
    nodes = syntax.walk(fragments.parse_line(line), leaves=syntax.IMPORTS)
    may_import = any(isinstance(node, cst.Call | cst.Attribute | cst.Raise) for node in nodes)
    return not may_import and not line.keyword


def _proof(imported: Import, line: Statement, handler: Statement, facts: Facts) -> str:
    """Empty if the import may fail."""
    module = line.module
    name = ".".join(imported.target)
    if not _is_own(imported, module, facts):
        lowest = facts.lowest_python(module.path)
        if name in FIRST_PYTHON and FIRST_PYTHON[name] <= lowest:
            version = ".".join(map(str, lowest))
            return f"`{name}` is in the standard library of Python {version} and later"
        return ""
    # A file that is also run as a script finds its package by another route.
    has_other_route = any(map(imports_of, [handler, *handler.descendants()]))
    if has_other_route or module.is_script:
        return ""
    chain = _Chain(module, facts, is_loading=line.unit.keyword != "def")
    if chain.cannot_fail(imported, module):
        return f"`{name}` is part of this package, and needs nothing but the standard library"
    return ""


def _is_own(imported: Import, module: Module, facts: Facts) -> bool:
    if imported.level:
        return True
    return bool(facts.codebase.locations.importable(imported.target[0], module.path))


def _calls_own_code(module: Module) -> bool:
    """While it loads. Then the imports inside its functions may run too."""
    own = {unit.name for unit in module.units if unit.keyword and not unit.scope}
    loading = [unit.code for unit in module.units if not unit.keyword]
    return any(own.intersection(_CALLED.findall(code)) for code in loading)


class _Chain:
    """The modules that an import loads."""

    def __init__(self, importer: Module, facts: Facts, *, is_loading: bool) -> None:
        self._importer = importer
        self._facts = facts
        self._is_loading = is_loading  # then its own packages may be only half there
        self._seen: set[str] = set()

    def cannot_fail(self, imported: Import, module: Module) -> bool:
        if not _is_own(imported, module, self._facts):
            return self._is_standard(imported)
        locations = self._facts.codebase.locations
        path = self._file_of(imported, module)
        if path:
            return self._loads(path)
        path = self._file_of(imported._replace(target=imported.target[:-1]), module)
        if not path or not self._loads(path):
            return False
        is_package = path == locations.file_at(paths.parent(path))
        if is_package and self._holds_importer(path) and self._is_loading:
            return False
        return self._always_has(path, imported.target[-1])

    def _is_standard(self, imported: Import) -> bool:
        name = ".".join(imported.target)
        if name not in FIRST_PYTHON and imported.target[0] not in VARYING:
            name = name.rpartition(".")[0]  # it has no guard of its own, so it is trusted
        lowest = self._facts.lowest_python(self._importer.path)
        return name in FIRST_PYTHON and FIRST_PYTHON[name] <= lowest

    def _file_of(self, imported: Import, module: Module) -> str | None:
        return self._facts.codebase.locations.file_of(imported.level, imported.target, module.path)

    def _holds_importer(self, package_file: str) -> bool:
        return paths.is_within(self._importer.path, paths.parent(package_file))

    def _loads(self, path: str) -> bool:
        """Whether a module of the importer's package loads, with the packages above it."""
        codebase = self._facts.codebase
        top = codebase.locations.top_package_file(path)
        if not top or top != codebase.locations.top_package_file(self._importer.path):
            return False
        if path == self._importer.path or not codebase.is_source(path):
            return False  # a cycle, or a file that a build may leave out
        for file in [path, *[f"{folder}/__init__.py" for folder in paths.ancestors(path)]]:
            is_loaded = paths.name(file) == "__init__.py" and self._holds_importer(file)
            if is_loaded or file in self._seen or file not in codebase.snapshot.files:
                continue
            self._seen.add(file)
            if len(self._seen) > _MOST_MODULES or not self._runs(codebase.module(file)):
                return False
        return True

    def _runs(self, module: Module) -> bool:
        if any(word in module.code for word in ("ImportError", "import_module", "__import__")):
            return False
        for line in module.mentioning("import"):
            is_for_types = line.parent is not None and "TYPE_CHECKING" in line.parent.code
            if is_for_types or (line.unit.keyword == "def" and not _calls_own_code(module)):
                continue
            if not all(self.cannot_fail(each, module) for each in whole_imports_of(line)):
                return False
        return True

    def _always_has(self, path: str, name: str) -> bool:
        module = self._facts.codebase.module(path)
        is_always_bound = False
        for line in module.mentioning(name):
            is_imported = any(each.name == name for each in imports_of(line))
            if line.parent is None and (is_imported or binding(module, None, name) is line):
                is_always_bound = True
        return is_always_bound
