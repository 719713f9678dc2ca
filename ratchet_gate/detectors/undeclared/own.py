"""An import of what a module of the project does not have, or no longer has."""

from collections.abc import Iterator
from itertools import chain

from ratchet_gate import paths
from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.undeclared.outside import Outside
from ratchet_gate.git.change import Change
from ratchet_gate.python.facts.codebase import IMPORT
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.missing import Missing, may_be_built, may_have, missing_in, starts_of
from ratchet_gate.python.model import Import, Statement, Use
from ratchet_gate.python.model.shape import content_key
from ratchet_gate.result import digest

_DOTTED = r"\.\s*WORD\b"


class Own:
    def __init__(self, change: Change, before: Facts, after: Facts, outside: Outside) -> None:
        self._change = change
        self._before = before
        self._after = after
        self._outside = outside
        changed = change.before.python_among(sorted(change.paths))
        kept = [path for path in changed if path in change.after.files]
        self._deleted = [path for path in changed if path not in change.after.files]
        self._lost_names = {path: self._names_lost_by(path) for path in kept}

    def lines_that_may_be_stale(self) -> Iterator[Statement]:
        """They name a module that is gone, or what a module has lost."""
        codebase = self._after.codebase
        names = set(map(paths.module_name, self._deleted))
        for folder in {each for path in self._deleted for each in paths.ancestors(path)[:-1]}:
            if folder not in codebase.locations:
                names.add(paths.name(folder))
        for name in sorted(names):
            yield from (use.line for use in codebase.uses(name, codebase.naming_in(IMPORT, name)))
        for path, lost in self._lost_names.items():
            for name in lost:
                files = codebase.files_naming(name) & codebase.files_naming(paths.module_name(path))
                asking = {
                    *codebase.naming_in(IMPORT, name),
                    *codebase.matching(_DOTTED, name, files),
                }
                yield from (use.line for use in codebase.uses(name, sorted(asking)))

    def on_line(self, line: Statement) -> Iterator[Hit]:
        for imported in line.imports:
            missing = missing_in(imported, line, self._after) or self._lost_top(imported, line)
            if missing and not self._may_be_there(missing, imported):
                yield self._hit(missing, line)
        for use in chain(*line.own_uses.values()) if not line.imports else ():
            if missing := self._lost_attribute(use):
                yield self._hit(missing, line)

    def _names_lost_by(self, path: str) -> list[str]:
        gone = _top_names(path, self._before).keys() - _top_names(path, self._after)
        return sorted(name for name in gone if not may_have(path, name, self._after))

    def _lost_attribute(self, use: Use) -> Missing | None:
        """As in `store.load`, once that has been renamed."""
        is_probed = any("hasattr" in each.own_uses for each in (use.line, *use.line.ancestors()))
        if not use.is_attribute or not use.is_read or is_probed:
            return None
        location = self._after.resolver.meaning_in(use.names[:-1], use.scope)
        is_lost = use.name in self._lost_names.get(self._after.resolver.file_of(location) or "", ())
        missing = Missing(str(location), use.name, is_module=False)
        return missing if is_lost and missing.child not in self._after.codebase.locations else None

    def _lost_top(self, imported: Import, line: Statement) -> Missing | None:
        if imported.level or self._after.codebase.locations.called(imported.path[0]):
            return None
        for location in starts_of(imported, line.module, self._before):
            return Missing(paths.parent(location), paths.name(location), is_module=True)
        return None

    def _may_be_there(self, missing: Missing, imported: Import) -> bool:
        """An outside package may have its name, or share its namespace."""
        top = "" if imported.level else imported.path[0]
        if top and self._outside.has_namesake(top):
            return True
        if self._was_there(missing):
            return False
        locations = self._after.codebase.locations
        file = locations.file_at(missing.location)
        if top and not file:
            return True
        may_be_module = locations.is_package(missing.location) or not file
        return (may_be_module and may_be_built(missing, self._after)) or self._was_missing(missing)

    def _was_there(self, missing: Missing) -> bool:
        locations = self._before.codebase.locations
        return missing.child in locations or bool(self._old_definition(missing))

    def _was_missing(self, missing: Missing) -> bool:
        """Then the project gets it in a way of its own, or that is old debt."""
        codebase = self._before.codebase
        for use in codebase.uses(missing.name, codebase.naming_in(IMPORT, missing.name)):
            if missing in (missing_in(each, use.line, self._before) for each in use.line.imports):
                return True
        return False

    def _old_definition(self, missing: Missing) -> Statement | None:
        file = self._before.codebase.locations.file_at(missing.location)
        return _top_names(file, self._before).get(missing.name) if file else None

    def _hit(self, missing: Missing, line: Statement) -> Hit:
        locations = self._after.codebase.locations
        file = locations.file_at(missing.location)
        home = locations.dotted_name(file) if file else ""
        symbol = _full_name(missing, line) or f"{home}.{missing.name}".lstrip(".")
        holder = file if file and not missing.is_module else f"{missing.location or '.'}/"
        what = f"module `{missing.name}`" if missing.is_module else f"`{missing.name}`"
        message = f"{holder} has no {what}."
        advice = "Use a name that it has, or add that one. If it is a new file, `git add` it."
        if self._was_there(missing):
            message = f"{holder} no longer has {what}."
            advice = "Use what has taken its place, or put it back."
        heirs = self._heirs_of(missing)
        for heir in heirs[:1]:
            advice = f"Use `{heir.symbol}` of {heir.path}, if that has taken its place."
        related = [each.place for each in heirs]
        return Hit("likely", message, advice, digest(symbol), related, line, saves=0, symbol=symbol)

    def _heirs_of(self, missing: Missing) -> list[Statement]:
        """The new definitions that it may have become, the likeliest first."""
        old = self._old_definition(missing)
        signs = {}
        for path in self._change.after.python_among(self._change.written):
            had = _top_names(path, self._before)
            for name, line in _top_names(path, self._after).items():
                if name not in had and not line.imports:
                    is_alike = bool(old and content_key(line) == content_key(old))
                    signs[line] = [name == missing.name, is_alike, bool(old and path == old.path)]
        likely = [line for line in signs if any(signs[line])]
        return sorted(likely, key=signs.__getitem__, reverse=True)


def _full_name(missing: Missing, line: Statement) -> str:
    """As an absolute import spells it."""
    for imported in line.imports:
        if not imported.level and missing.name in imported.path:
            is_last = not missing.is_module
            end = len(imported.path) if is_last else imported.path.index(missing.name) + 1
            return ".".join(imported.path[:end])
    return ""


def _top_names(path: str, facts: Facts) -> dict[str, Statement]:
    found: dict[str, Statement] = {}
    is_there = path in facts.codebase.snapshot.files
    for line in facts.codebase.module(path).statements if is_there else ():
        if not line.enclosing:
            names = [line.name, line.assigned_name, *(each.name for each in line.imports)]
            found |= {name: line for name in names if name.isidentifier()}
    return found
