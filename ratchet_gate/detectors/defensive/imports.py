"""An `ImportError` that cannot happen."""

import ast
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.defensive import fixing
from ratchet_gate.detectors.model import Hit, planned
from ratchet_gate.python import cst
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.standard import FIRST_PYTHON
from ratchet_gate.python.model import Import, Module, Role, Statement, memoized, nodes

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
_DEEPEST_PUBLIC_NAME = 3  # as `rich.console.Console`; another release may lack a deeper one
_MOST_MODULES = 20  # that are followed; the more there are, the likelier is one that can fail


def find(line: Statement, facts: Facts) -> Iterator[Hit]:
    handler = line.following if line.kind == "try" else None
    caught = getattr(handler.node, "type", None) if handler else None
    if not handler or not caught or not nodes.names_in(caught) <= {*_IMPORT_ERRORS, "Exception"}:
        return
    guarded = line.descendants()
    imported = [each for inner in guarded for each in inner.imports]
    may_run_at_shutdown = line.unit.kind == "def" and line.module.names_any("__del__")
    if not imported or may_run_at_shutdown:  # then every import fails
        return
    only_imports = all(map(_only_imports_or_notes, guarded))
    is_broad = "Exception" in nodes.names_in(caught)
    proofs = [_proof(each, line, handler, facts) for each in imported] if only_imports else [""]
    if all(proofs) and is_broad:
        yield _hit("heuristic", proofs[0], line, handler)
    elif all(proofs):
        hit = _hit("likely", proofs[0], line, handler)
        yield planned(hit, lambda: fixing.unguard_import(line, handler, facts))
    elif (only_imports or not is_broad) and _is_always_installed(line, handler, facts):
        name = ".".join(imported[0].path)
        yield _hit("heuristic", f"the project requires all that `{name}` needs", line, handler)


def _hit(grade: str, proof: str, line: Statement, handler: Statement) -> Hit:
    first_import = next(inner for inner in line.descendants() if inner.imports)
    return Hit(
        grade=grade,
        message=f"This import cannot fail: {proof}.",
        advice="Import it without a guard, and delete the fallback and any flag that it sets.",
        shape=cst.digests.of_line(first_import),
        at=line,
        span=range(line.line, handler.span.stop),
        saves=len(handler.span) + 1,
    )


def _is_always_installed(line: Statement, handler: Statement, facts: Facts) -> bool:
    """Unless the handler tries an older release's name, or tells the user what to install."""
    if not line.body[0].imports or handler.names_any("exit", "print"):
        return False
    if any(each.kind in ("import", "raise") for each in handler.lines()):
        return False
    module = line.module
    imported = [each for inner in line.descendants() for each in inner.imports]
    if module.is_script or not facts.codebase.locations.top_package_file(module.path):
        return False  # it may be run before anything is installed
    chain = _Chain(module, facts, is_loading=True, trusts_manifest=True)
    return all(chain.cannot_fail(each, module) for each in imported) and chain.has_trusted


def _only_imports_or_notes(line: Statement) -> bool:
    """A call may import more, and so may an attribute of a module."""
    return not line.name and not nodes.holds(line.node, ast.Call, ast.Attribute, ast.Raise)


def _proof(imported: Import, line: Statement, handler: Statement, facts: Facts) -> str:
    """Empty if the import may fail."""
    module = line.module
    name = ".".join(imported.path)
    if not _is_own(imported, module, facts):
        lowest = facts.projects.lowest_python(module.path)
        if name in FIRST_PYTHON and FIRST_PYTHON[name] <= lowest:
            version = ".".join(map(str, lowest))
            return f"`{name}` is in the standard library of Python {version} and later"
        return ""
    # A file that is also run as a script finds its package by another route.
    has_other_route = any(each.imports for each in handler.lines())
    if has_other_route or module.is_script:
        return ""
    chain = _Chain(module, facts, is_loading=line.unit.kind != "def")
    if chain.cannot_fail(imported, module):
        return f"`{name}` is part of this package, and needs nothing but the standard library"
    return ""


def _is_own(imported: Import, module: Module, facts: Facts) -> bool:
    if imported.level:
        return True
    return bool(facts.codebase.locations.importable(imported.path[0], module.path))


@memoized
def _calls_own_code(module: Module) -> bool:
    """While it loads. Then the imports inside its functions may run too."""
    own = [unit.name for unit in module.units if unit.name and not unit.enclosing]
    calls = [use for name in own for use in module.scope.uses(name) if use.role is Role.CALLED]
    return any(use.line.unit.kind != "def" or use.line.name for use in calls)


class _Chain:
    """The modules that an import loads."""

    def __init__(
        self, importer: Module, facts: Facts, *, is_loading: bool, trusts_manifest: bool = False
    ) -> None:
        self._importer = importer
        self._facts = facts
        self._is_loading = is_loading  # then its own packages may be only half there
        self._trusts_manifest = trusts_manifest
        self.has_trusted = False
        self._seen: set[str] = set()

    def cannot_fail(self, imported: Import, module: Module) -> bool:
        if not _is_own(imported, module, self._facts):
            return self._is_standard(imported) or self._is_required(imported)
        locations = self._facts.codebase.locations
        if path := locations.file_of(imported.level, imported.path, module.path):
            return self._loads(path)
        path = locations.file_of(imported.level, imported.path[:-1], module.path)
        if not path or not self._loads(path):
            return False
        is_package = path == locations.file_at(paths.parent(path))
        if is_package and self._holds_importer(path) and self._is_loading:
            return False
        return self._always_has(path, imported.path[-1])

    def _is_standard(self, imported: Import) -> bool:
        name = "__future__" if "__future__" in imported.path else ".".join(imported.path)
        lowest = self._facts.projects.lowest_python(self._importer.path)
        return name in FIRST_PYTHON and FIRST_PYTHON[name] <= lowest

    def _is_required(self, imported: Import) -> bool:
        if not self._trusts_manifest or len(imported.path) > _DEEPEST_PUBLIC_NAME:
            return False
        self.has_trusted = True
        return self._facts.projects.requires(self._importer.path, imported.path[0])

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
        for file in [path, *loading.packages_above(codebase, path)]:
            is_loaded = paths.name(file) == "__init__.py" and self._holds_importer(file)
            if is_loaded or file in self._seen:
                continue
            self._seen.add(file)
            if len(self._seen) > _MOST_MODULES or not self._runs(codebase.module(file)):
                return False
        return True

    def _runs(self, module: Module) -> bool:
        if module.fault or module.names_any(*_IMPORT_ERRORS, "import_module", "__import__"):
            return False
        for line in module.import_lines:
            if purity.is_for_types(line.parent) or (line.unit.name and not _calls_own_code(module)):
                continue
            if not all(self.cannot_fail(each, module) for each in line.imports):
                return False
        return not loading.is_in_cycle(module, self._facts.codebase)

    def _always_has(self, path: str, name: str) -> bool:
        bindings = self._facts.codebase.module(path).scope.bindings(name)
        if any(each.role is Role.DELETED for each in bindings):
            return False
        return any(
            each.gives_value and not each.line.parent and each.line.kind not in ("for", "except")
            for each in bindings
        )
