"""Follow a name through scopes, imports and re-exports to what it stands for."""

import ast
import builtins
import sys
from collections.abc import Iterable
from enum import IntEnum

from ratchet_gate import paths
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.model import Binding, Import, Module, Role, Scope, Statement, Use, nodes

Names = tuple[str, ...]
# A definition or an assignment of the repository. Or the first binding of a local variable. Or the
# dotted name of an outside object, such as "builtins.len", or the location of a module of the
# repository. Or None, for whatever cannot be followed.
Target = Statement | Binding | str | None


class Certainty(IntEnum):
    """That a use means some definition."""

    NONE = 0
    REMOTE = 1  # only if an annotation or a path misleads; this stops a fix, but no finding
    POSSIBLE = 2
    SURE = 3


class Resolver:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._locations = codebase.locations
        self._visited: set[tuple[Scope, Names]] = set()  # in one search; imports can form a cycle

    def meaning(self, node: ast.AST | None, line: Statement) -> Target:
        """What a name or a dotted name on a line usually means."""
        names = nodes.dotted(node)
        return self.meanings(names, line.scope_of(node))[0] if node and names else None

    def meaning_in(self, names: Names, scope: Scope) -> Target:
        return self.meanings(names, scope)[0]

    def meanings(self, names: Names, scope: Scope) -> list[Target]:
        """All that it may mean, the usual first. There is at least one."""
        if not names or not names[0].isidentifier():
            return [None]
        if names not in scope.memo:
            self._visited.clear()
            is_builtin = hasattr(builtins, names[0]) and not names[0].startswith("_")
            unbound = ".".join(["builtins", *names]) if is_builtin else None
            scope.memo[names] = list(dict.fromkeys(self._bound(names, scope))) or [unbound]
        found: list[Target] = scope.memo[names]
        return found

    def meanings_of(self, use: Use) -> list[Target]:
        if use.role is not Role.IMPORTED:
            return self.meanings(use.names, use.scope)
        [imported] = [each for each in use.line.imports if each.node is use.node]
        length = len(imported.target)
        if use.name != imported.name:
            length = len(imported.path) - imported.path[::-1].index(use.name)
        return self.imported(imported._replace(target=imported.path[:length]), use.line.module)

    def imported(self, imported: Import, module: Module) -> list[Target]:
        self._visited.clear()
        return self._imported(imported, (), module) or [None]

    def absolute(self, names: Names, module: Module) -> Target:
        """What a full dotted path leads to when this module imports it."""
        self._visited.clear()
        return self._absolute(names, len(names) - 1, module)[0]

    def file_of(self, target: Target) -> str | None:
        """If it is a module of the repository."""
        return self._locations.file_at(target) if isinstance(target, str) else None

    def _bound(self, names: Names, scope: Scope) -> list[Target]:
        home = scope.home_of(names[0])
        if (home, names[:1]) in self._visited:
            return []
        self._visited.add((home, names[:1]))
        found = self._through(home.bindings(names[0]), names[1:])
        if home.kind == "class":  # it may not have been bound yet
            found += self._bound(names, home.module.scope)
        if home.kind == "module" and not names[0].startswith("_"):
            for star in reversed(home.module.star_imports):
                found += self._brought_by(star, names, home.module)
        return found

    def _brought_by(self, star: Import, names: Names, module: Module) -> list[Target]:
        """There is no telling what an outside module has."""
        if not self._locations.file_of(star.level, star.target, module.path):
            return []
        unknown = (None, ".".join(star.target + names))
        return [each for each in self._imported(star, names, module) if each not in unknown]

    def _through(self, bindings: list[Binding], rest: Names) -> list[Target]:
        found: list[Target] = []
        for binding in _usual_first(bindings):
            line = binding.line
            home = binding.scope.home_of(binding.name)
            if binding.imported:
                found += self._imported(binding.imported, rest, line.module)
            elif home.is_local and binding.role is not Role.DEFINED:
                found.append(None if rest else bindings[0])
            elif not rest:
                found.append(line)
            elif line.kind == "class":
                members = line.inner_scope.bindings(rest[0])
                own = [each for each in members if each.scope is line.inner_scope]
                found += self._through(own, rest[1:]) or [None]
            else:
                found.append(None)
        return found

    def _imported(self, imported: Import, rest: Names, module: Module) -> list[Target]:
        names = imported.target + rest
        modules = len(imported.target) - (imported.name != "*")
        if not imported.level:
            return self._absolute(names, modules, module)
        packages = paths.ancestors(module.path)[imported.level - 1 :]
        found = self._descend(packages[0], names, modules) if packages else []
        return found or [None]

    def _absolute(self, names: Names, modules: int, module: Module) -> list[Target]:
        for top in self._locations.importable(names[0], module.path):
            if found := self._descend(top, names[1:], modules - 1):
                return found
        return [".".join(names)]

    def _descend(self, location: str, names: Names, modules: int) -> list[Target]:
        """So many of the names are surely modules, as `b` is in `from a.b import c`."""
        if not names:
            return [location]
        child = paths.join(location, names[0])
        has_child = child in self._locations
        if has_child and modules > 0:
            return self._descend(child, names[1:], modules - 1)
        file = self._locations.file_at(location)
        found = self._bound(names, self._codebase.module(file).scope) if file else []
        if any(found):
            return found
        if not has_child:
            return []
        # What a package binds to the name of a submodule may hide that.
        return found + self._descend(child, names[1:], 0)


def certainty_of(targets: Iterable[Target], line: Statement, name: str) -> Certainty:
    """That a name with these meanings is the one that a line defines."""
    levels = {_certainty(target, line, name) for target in targets}
    return Certainty.SURE if levels == {Certainty.SURE} else min(max(levels), Certainty.POSSIBLE)


def _certainty(target: Target, line: Statement, name: str) -> Certainty:
    """`sys.path` can be changed, and a link gives a file a second name. So a path may mislead."""
    if target is line or target is None:
        return Certainty.SURE if target else Certainty.POSSIBLE
    home = paths.module_name(line.path)
    if isinstance(target, str):
        parts = target.split(".")
        if home in parts:
            return Certainty.POSSIBLE
        is_stranger = name.startswith("_") and parts[0] not in sys.stdlib_module_names
        return Certainty.REMOTE if is_stranger else Certainty.NONE
    if isinstance(target, Binding) or target.module is line.module or target.enclosing:
        return Certainty.NONE
    if paths.module_name(target.path) != home:
        return Certainty.NONE
    return Certainty.REMOTE if paths.name(target.path) == "__init__.py" else Certainty.POSSIBLE


def _usual_first(bindings: list[Binding]) -> list[Binding]:
    """The last one wins. Among alternatives under `if` or `try`, the first is the usual one."""
    if len(bindings) == 1 and (bindings[0].scope.is_local or bindings[0].gives_value):
        return bindings if bindings[0].role is not Role.DECLARED else []
    found = [each for each in bindings if each.gives_value]
    own = [each for each in found if each.scope.home_of(each.name) is each.scope]
    parameters = [each for each in own if each.role is Role.PARAMETER]
    direct = [each for each in own if each.line.parent is each.scope.line]
    return list(dict.fromkeys([*parameters, *direct[-1:], *own, *found]))
