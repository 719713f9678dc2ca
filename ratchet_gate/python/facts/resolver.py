"""Follow a name through imports, aliases and re-exports to what it stands for."""

from ratchet_gate import paths
from ratchet_gate.python.cst.bindings import Import, binding, star_imports
from ratchet_gate.python.cst.definitions import base_names
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

Names = tuple[str, ...]
# A statement of the repository. Or the dotted name of an outside object, or the location of a
# module of the repository. Or None, for a builtin and for whatever cannot be followed.
Target = Statement | str | None


class Resolver:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._locations = codebase.locations
        self._known: dict[tuple[Module, Statement | None, Names], Target] = {}
        self._visited: set[tuple[Module, Statement | None, str]] = set()

    def resolve(self, names: Names, at: Statement) -> Target:
        """What a dotted name means on a logical line."""
        return self.resolve_in(names, at.module, at.scope)

    def resolve_in(self, names: Names, module: Module, scope: Statement | None) -> Target:
        if not names or not names[0].isidentifier():
            return None
        step = (module, scope, names[0])
        if step in self._visited:  # imports can form a cycle
            return None
        if self._visited:  # part of a longer search, so its result depends on where that has been
            self._visited.add(step)
            return self._look_up(names, module, scope)
        if (module, scope, names) not in self._known:
            self._visited.add(step)
            try:
                self._known[module, scope, names] = self._look_up(names, module, scope)
            finally:
                self._visited.clear()
        return self._known[module, scope, names]

    def resolve_import(self, imported: Import, module: Module, rest: Names = ()) -> Target:
        names = imported.target + rest
        if not imported.level:
            return self.resolve_absolute(names, module)
        packages = paths.ancestors(module.path)
        if imported.level > len(packages):
            return None
        return self._descend(packages[imported.level - 1], names)

    def resolve_absolute(self, names: Names, module: Module) -> Target:
        """What a full dotted path leads to when this module imports it."""
        for top in self._locations.importable(names[0], module.path):
            target = self._descend(top, names[1:])
            if target:
                return target
        return ".".join(names)

    def may_mean(self, names: Names, at: Statement, definition: Statement) -> bool:
        """For evidence in a definition's favour, where what cannot be followed must count too."""
        target = self.resolve(names, at)
        if target is definition:
            return True
        if names[-1:] != (definition.name,):
            return False
        if isinstance(target, str):  # an import that leads nowhere may still name its module
            homes = definition.path.removesuffix(".py").split("/")[-2:]
            imported_from = target.rpartition(".")[0].rpartition(".")[2]
            return imported_from in homes
        return target is None or target is at or not target.keyword

    def bases(self, definition: Statement) -> list[Target]:
        return [self.resolve(names, definition) for names in base_names(definition)]

    def ancestors(self, definition: Statement) -> list[Target]:
        found: list[Target] = [definition]
        for target in found:
            if isinstance(target, Statement) and target.keyword == "class":
                found += [base for base in self.bases(target) if base not in found]
        return found[1:]

    def own_ancestors(self, definition: Statement) -> list[Statement]:
        """Those that the repository defines."""
        return [base for base in self.ancestors(definition) if isinstance(base, Statement)]

    def _look_up(self, names: Names, module: Module, scope: Statement | None) -> Target:
        found = binding(module, scope, names[0])
        if isinstance(found, Import):
            return self.resolve_import(found, module, names[1:])
        if found:
            return _member(found, names[1:])
        if scope:
            return self.resolve_in(names, module, _enclosing_function(scope))
        if names[0].startswith("_"):
            return None
        for star in reversed(star_imports(module)):
            target = self.resolve_import(star, module, names)
            if isinstance(target, Statement):
                return target
        return None

    def _descend(self, location: str, names: Names) -> Target:
        if not names:
            return location
        child = paths.join(location, names[0])
        has_child = child in self._locations
        # In `from a.b import c`, b is a module even if a binds that name.
        if has_child and len(names) > 1:
            return self._descend(child, names[1:])
        file = self._locations.file_at(location)
        if file:
            found = self.resolve_in(names, self._codebase.module(file), None)
            if found:
                return found
        return child if has_child else None


def _member(holder: Statement, names: Names) -> Statement | None:
    """`B.c` of a class `A`, for the name `A.B.c`."""
    for name in names:
        if holder.keyword != "class":
            return None
        member = binding(holder.module, holder, name)
        if not isinstance(member, Statement):
            return None
        holder = member
    return holder


def _enclosing_function(scope: Statement) -> Statement | None:
    """A class's names are not seen from within its members."""
    outer = scope.scope
    while outer and outer.keyword == "class":
        outer = outer.scope
    return outer
