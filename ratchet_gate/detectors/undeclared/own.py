"""An import of what a module of the project does not have, or no longer has."""

import ast
from collections.abc import Iterator, Sequence

from ratchet_gate import paths
from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.undeclared.outside import Outside
from ratchet_gate.git.change import Change
from ratchet_gate.python.facts.codebase import IMPORT
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.missing import Missing, may_be_built, may_have, missing_in, starts_of
from ratchet_gate.python.facts.standard import is_standard
from ratchet_gate.python.model import Import, Module, Statement, Use
from ratchet_gate.python.model.shape import content_key
from ratchet_gate.result import digest


class Own:
    def __init__(self, change: Change, before: Facts, after: Facts, outside: Outside) -> None:
        self._change = change
        self._before = before
        self._after = after
        self._outside = outside

    def uses_of_what_is_gone(self) -> Iterator[Use]:
        """The imports and attributes that may still ask for it."""
        codebase = self._after.codebase
        for path in self._change.before.python_among(sorted(self._change.paths)):
            home = paths.module_name(path)
            is_gone = path not in codebase.snapshot.files
            names = [home] if is_gone else self._names_lost_by(path)
            if is_gone:  # a package needs no `__init__.py`
                folders = [
                    each for each in paths.ancestors(path)[:-1] if each not in codebase.locations
                ]
                names += map(paths.name, folders)
            for name in names:
                files = set(codebase.naming_in(IMPORT, name))
                if not is_gone:
                    beside = codebase.files_naming(name) & codebase.files_naming(home)
                    files.update(codebase.matching(r"\.\s*WORD\b", name, beside))
                yield from codebase.uses(name, sorted(files))

    def on_import(self, line: Statement) -> Iterator[Hit]:
        for imported in line.imports:
            missing = self._missing(imported, line, self._after) or self._lost_top(imported, line)
            if missing and not self._may_be_there(missing, imported, line):
                yield self._hit(missing, line)

    def on_attributes(self, line: Statement, uses: Sequence[Use]) -> Iterator[Hit]:
        """As in `store.load`, once that has been renamed."""
        for use in uses:
            if use.line is line and use.is_attribute and use.is_read:
                location = self._after.resolver.meaning_in(use.names[:-1], use.scope)
                file = self._after.resolver.file_of(location)
                missing = Missing(str(location), use.name, is_module=False)
                is_lost = file and use.name in self._names_lost_by(file)
                if is_lost and missing.child not in self._after.codebase.locations:
                    yield self._hit(missing, line)

    def _names_lost_by(self, path: str) -> list[str]:
        if path not in self._change.paths or path not in self._change.before.files:
            return []
        old = _top_names(self._before.codebase.module(path))
        gone = old.keys() - _top_names(self._after.codebase.module(path))
        return sorted(name for name in gone if not may_have(path, name, self._after))

    def _missing(self, imported: Import, line: Statement, facts: Facts) -> Missing | None:
        return missing_in(imported, isinstance(line.node, ast.ImportFrom), line.module, facts)

    def _lost_top(self, imported: Import, line: Statement) -> Missing | None:
        if imported.level or self._after.codebase.locations.called(imported.path[0]):
            return None
        for location in starts_of(imported, line.module, self._before):
            return Missing(paths.parent(location), paths.name(location), is_module=True)
        return None

    def _may_be_there(self, missing: Missing, imported: Import, line: Statement) -> bool:
        """Or it was missing before, and the project gets it in a way of its own."""
        top = "" if imported.level else imported.path[0]
        if top and (is_standard(top) or self._outside.is_declared(top, line.path)):
            return True
        locations = self._after.codebase.locations
        if missing.child not in self._before.codebase.locations:
            file = locations.file_at(missing.location)
            is_package = locations.is_package(missing.location)
            if (top and not file) or (
                (is_package or not file) and may_be_built(missing, self._after)
            ):
                return not self._old_definition(missing)
        codebase = self._before.codebase
        for use in codebase.uses(missing.name, codebase.naming_in(IMPORT, missing.name)):
            if any(
                self._missing(each, use.line, self._before) == missing for each in use.line.imports
            ):
                return True
        return False

    def _old_definition(self, missing: Missing) -> Statement | None:
        file = self._before.codebase.locations.file_at(missing.location)
        return _top_names(self._before.codebase.module(file)).get(missing.name) if file else None

    def _hit(self, missing: Missing, line: Statement) -> Hit:
        locations = self._after.codebase.locations
        file = locations.file_at(missing.location)
        home = locations.dotted_name(file) if file else ""
        symbol = _full_name(missing, line) or f"{home}.{missing.name}".lstrip(".")
        old = self._old_definition(missing)
        was_there = old or missing.child in self._before.codebase.locations
        what = "module " if missing.is_module else ""
        holder = file or f"{missing.location or '.'}/"
        message = f"{holder} {'no longer has' if was_there else 'has no'} {what}`{missing.name}`."
        heirs = self._heirs_of(old, missing)
        advice = "Use a name that it has, or add that one. If it is a new file, `git add` it."
        if heirs:
            name = heirs[0].name or heirs[0].assigned_name
            advice = f"Use `{name}` of {heirs[0].path}, if that has taken its place."
        elif was_there:
            advice = "Use what has taken its place, or put it back."
        related = [each.place for each in heirs]
        return Hit("likely", message, advice, digest(symbol), related, line, saves=0, symbol=symbol)

    def _heirs_of(self, old: Statement | None, missing: Missing) -> list[Statement]:
        """The new definitions that it may have become, the likeliest first."""
        found = []
        for path in self._change.after.python_among(self._change.written):
            had = (
                _top_names(self._before.codebase.module(path))
                if path in self._change.before.files
                else {}
            )
            for name, line in _top_names(self._after.codebase.module(path)).items():
                is_near = name == missing.name or (
                    old and (path == old.path or _is_alike(line, old))
                )
                if is_near and name not in had and line.kind != "import":
                    found.append(line)
        return sorted(
            found, key=lambda each: (each.name != missing.name, not (old and _is_alike(each, old)))
        )


def _full_name(missing: Missing, line: Statement) -> str:
    """As an absolute import spells it."""
    for imported in line.imports:
        if not imported.level and missing.name in imported.path:
            is_last = not missing.is_module
            end = len(imported.path) if is_last else imported.path.index(missing.name) + 1
            return ".".join(imported.path[:end])
    return ""


def _is_alike(one: Statement, other: Statement) -> bool:
    return content_key(one) == content_key(other)


def _top_names(module: Module) -> dict[str, Statement]:
    found: dict[str, Statement] = {}
    for line in module.statements:
        if not line.enclosing:
            names = [line.name, line.assigned_name, *(each.name for each in line.imports)]
            found |= {name: line for name in names if name.isidentifier()}
    return found
