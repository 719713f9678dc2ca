"""Follow a name through imports, aliases and re-exports to what it stands for."""

from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.bindings import Import, binding, imports_of, star_imports
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.text.outline import Module, Statement

Names = tuple[str, ...]
# A statement of the repository; the dotted name of an outside object or the location of a module of the
# repository; or None for a builtin and whatever cannot be followed.
Target = Statement | str | None


class Resolver:
    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._locations = codebase.locations
        self._known: dict[tuple[Module, Statement | None, Names], Target] = {}
        self._visited: set[tuple[Module, Statement | None, str]] = set()

    def resolve(self, names: Names, at: Statement) -> Target:
        """What a dotted name means on a logical line."""
        return self.resolve_in(names, at.module, at.scope)

    def resolve_in(self, names: Names, module: Module, scope: Statement | None) -> Target:
        if not (names and names[0].isidentifier()) or (module, scope, names[0]) in self._visited:
            return None  # imports can form a cycle
        if (
            self._visited
        ):  # part of a longer search, so what it finds depends on where that has been
            self._visited.add((module, scope, names[0]))
            return self._look_up(names, module, scope)
        if (module, scope, names) not in self._known:
            self._visited.add((module, scope, names[0]))
            try:
                self._known[module, scope, names] = self._look_up(names, module, scope)
            finally:
                self._visited.clear()
        return self._known[module, scope, names]

    def resolve_import(self, imported: Import, module: Module, rest: Names = ()) -> Target:
        names = (*imported.target, *rest)
        if imported.level:
            packages = paths.ancestors(module.path)[imported.level - 1 :]
            return self._descend(packages[0], names) if packages else None
        return self.resolve_absolute(names, module)

    def resolve_absolute(self, names: Names, module: Module) -> Target:
        """What a full dotted path leads to when this module imports it."""
        tops = self._locations.importable(names[0], module.path)
        return next(filter(None, (self._descend(top, names[1:]) for top in tops)), ".".join(names))

    def bases(self, definition: Statement) -> list[Target]:
        return [self.resolve(names, definition) for names in _base_names(definition)]

    def may_mean(self, names: Names, at: Statement, definition: Statement) -> bool:
        """For evidence in a definition's favour, where an import that cannot be followed must count too."""
        target = self.resolve(names, at)
        if target is definition or names[-1:] != (definition.name,):
            return target is definition
        if isinstance(target, str):
            homes = definition.path.removesuffix(".py").split("/")[-2:]
            return any(home in target.split(".")[-2:-1] for home in homes)
        return target is None or target is at or not target.keyword

    def ancestors(self, definition: Statement) -> list[Target]:
        found: list[Target] = [definition]
        for target in found:
            if isinstance(target, Statement) and target.keyword == "class":
                found += [base for base in self.bases(target) if base not in found]
        return found[1:]

    def subclasses(self, definition: Statement) -> Iterator[Statement]:
        """At any depth, tests included."""
        found = [definition]
        for base in found:
            for line, _ in self.mentions(base):
                is_candidate = _is_class(line) and line not in found
                if is_candidate and any(
                    self.may_mean(names, line, base) for names in _base_names(line)
                ):
                    found.append(line)
                    yield line

    def mentions(self, definition: Statement, name: str = "") -> Iterator[tuple[Statement, str]]:
        """Each line that holds the definition's name or an alias of it, with the word that it holds."""
        words = [name or definition.name]
        for word in words:
            for line in self.codebase.lines_mentioning(word):
                yield line, word
                renamed = (found for found in imports_of(line) if found.target[-1:] == (word,))
                for found in renamed:
                    if (
                        found.name not in ("*", *words)
                        and self.resolve_import(found, line.module) is definition
                    ):
                        words.append(found.name)

    def is_re_exported(self, definition: Statement) -> bool:
        """Whether a package's `__init__.py` imports it."""
        for module in self.codebase.modules_mentioning(definition.name, sources_only=True):
            if paths.name(module.path) == "__init__.py":
                imports = (
                    found
                    for line in module.mentioning(definition.name)
                    for found in imports_of(line)
                )
                if any(self.resolve_import(found, module) is definition for found in imports):
                    return True
        packages = map(self._locations.file_at, paths.ancestors(definition.path))
        modules = (
            self.codebase.module(path) for path in packages if path and path != definition.path
        )
        return any(
            self.resolve_in((definition.name,), module, None) is definition for module in modules
        )

    def _look_up(self, names: Names, module: Module, scope: Statement | None) -> Target:
        found = binding(module, scope, names[0])
        if isinstance(found, Import):
            return self.resolve_import(found, module, names[1:])
        if found:
            for name in names[1:]:
                found = (
                    binding(module, found, name)
                    if isinstance(found, Statement) and _is_class(found)
                    else None
                )
            return found if isinstance(found, Statement) else None
        if scope:
            outer = scope.scope
            while outer and _is_class(
                outer
            ):  # a class's names are not seen from within its members
                outer = outer.scope
            return self.resolve_in(names, module, outer)
        if names[0].startswith("_"):
            return None
        starred = (
            self.resolve_import(star, module, names) for star in reversed(star_imports(module))
        )
        return next((target for target in starred if isinstance(target, Statement)), None)

    def _descend(self, location: str, names: Names) -> Target:
        if not names:
            return location
        file, child = self._locations.file_at(location), paths.join(location, names[0])
        has_child = child in self._locations
        if (
            has_child and len(names) > 1
        ):  # in `from a.b import c`, b is a module even if a binds that name
            return self._descend(child, names[1:])
        found = self.resolve_in(names, self.codebase.module(file), None) if file else None
        return found or (child if has_child else None)


def _base_names(definition: Statement) -> list[Names]:
    header = cst.ensure_type(syntax.parse_line(definition), cst.ClassDef)
    nodes = (
        base.value.value if isinstance(base.value, cst.Subscript) else base.value
        for base in header.bases
    )
    return [names for names in map(syntax.dotted, nodes) if names != ("object",)]


def _is_class(statement: Statement) -> bool:
    return statement.keyword == "class"
