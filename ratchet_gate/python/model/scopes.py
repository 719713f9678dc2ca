"""Which scope a name belongs to, by Python's own rules."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any, Literal

from ratchet_gate.python.model.memo import memoized_by_word
from ratchet_gate.python.model.uses import Binding, Role, Use

if TYPE_CHECKING:
    from ratchet_gate.python.model.module import Module
    from ratchet_gate.python.model.statement import Statement

# "types" is that of type parameters, which lies between a definition and what is around it.
Kind = Literal["module", "class", "function", "lambda", "comprehension", "types"]


class Scope:
    __slots__ = ("kind", "line", "memo", "module", "parent")

    def __init__(
        self, kind: Kind, module: Module, parent: Scope | None, line: Statement | None
    ) -> None:
        self.kind = kind
        self.module = module
        self.parent = parent
        self.line = line  # on which it opens
        self.memo: dict[object, Any] = {}
        module.scopes.append(self)

    @property
    def is_local(self) -> bool:
        """Whether its names are out of the reach of other code."""
        return self.kind not in ("module", "class")

    @memoized_by_word
    def home_of(self, name: str) -> Scope:
        """The scope whose name is meant here. The module's, if it is a builtin or is unbound."""
        name = self.mangled(name)
        scope = self
        sees_class = True  # the names of a class are not seen from the scopes inside it
        while scope.parent:
            own = scope._made_here(name) if sees_class or scope.kind != "class" else []
            declared = [each.line.kind for each in own if each.role is Role.DECLARED]
            if "global" in declared:
                break
            if own and not declared:
                return scope
            sees_class = sees_class and scope.kind == "types"
            scope = scope.parent
        return self.module.scope

    @memoized_by_word
    def bindings(self, name: str) -> list[Binding]:
        """All those of the name that is meant here, also through `global` and `nonlocal`."""
        name = self.mangled(name)
        home = self.home_of(name)
        if home is not self:
            return home.bindings(name)
        found = list(self._made_here(name))
        declared = self.module.declarations
        for scope in {line.scope for word in spellings(name) for line in declared.get(word, ())}:
            if scope is not self and scope.home_of(name) is self:
                found += scope._made_here(name)
        return sorted(found, key=_line_number)

    @memoized_by_word
    def uses(self, name: str) -> list[Use]:
        """Each place in the file that may mean the name that is meant here, its bindings too."""
        name = self.mangled(name)
        home = self.home_of(name)
        if home is not self:
            return home.uses(name)
        every = [use for word in spellings(name) for use in (self.line or self.module).uses(word)]
        own = [use for use in every if use.is_bare and use.mangled == name]
        return sorted(filter(self._may_be_meant_by, own), key=_line_number)

    def mangled(self, name: str) -> str:
        """`_Safe__key`, for `__key` anywhere in the class `Safe`."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        scope: Scope | None = self
        while scope and scope.kind != "class":
            scope = scope.parent
        prefix = scope.line.name.lstrip("_") if scope and scope.line else ""
        return f"_{prefix}{name}" if prefix else name

    def _may_be_meant_by(self, use: Use) -> bool:
        """Until a class has bound its own name, it reads the global, as in `date: date`."""
        home = use.scope.home_of(use.name)
        is_read = use.is_read or isinstance(use.line.node, ast.AugAssign)
        return home is self or (home.kind == "class" and self.kind == "module" and is_read)

    @memoized_by_word
    def _made_here(self, name: str) -> list[Binding]:
        found: list[Binding] = []
        for word in spellings(name):
            for line in self._own_lines_near(word):
                for use in line.own_uses.get(word, ()):
                    if isinstance(use, Binding) and use.scope is self and use.mangled == name:
                        found.append(use)
        return found

    def _own_lines_near(self, word: str) -> list[Statement]:
        if self.kind not in ("module", "class", "function"):
            return [self.line] if self.line else []
        lines = (self.line or self.module).near(word)
        return [line for line in lines if self.line in (line, line.enclosing)]


def spellings(name: str) -> list[str]:
    """Itself, and all that it may be the mangled form of."""
    if not name.startswith("_") or name.startswith("__") or name.endswith("__"):
        return [name]
    return [name, *(name[at:] for at in range(2, len(name)) if name.startswith("__", at))]


def _line_number(use: Use) -> int:
    return use.line.number
