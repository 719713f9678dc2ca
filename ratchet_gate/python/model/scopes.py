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
        home = self.home_of(name)
        if home is not self:
            return home.bindings(name)
        found = list(self._made_here(name))
        for scope in {line.scope for line in self.module.declarations.get(name, ())}:
            if scope is not self and scope.home_of(name) is self:
                found += scope._made_here(name)
        return sorted(found, key=lambda binding: binding.line.number)

    @memoized_by_word
    def uses(self, name: str) -> list[Use]:
        """Each place in the file that may mean the name that is meant here, its bindings too."""
        home = self.home_of(name)
        if home is not self:
            return home.uses(name)
        every = (self.line or self.module).uses(name)
        return [use for use in every if use.is_bare and self._may_be_meant_by(use)]

    def mangled(self, name: str) -> str:
        scope: Scope | None = self
        while scope and scope.kind != "class":
            scope = scope.parent
        prefix = scope.line.name.lstrip("_") if scope and scope.line else ""
        if prefix and name.startswith("__") and not name.endswith("__"):
            return f"_{prefix}{name}"
        return name

    def _may_be_meant_by(self, use: Use) -> bool:
        """Until a class has bound its own name, it reads the global, as in `date: date`."""
        home = use.scope.home_of(use.name)
        is_read = use.is_read or isinstance(use.line.node, ast.AugAssign)
        return home is self or (home.kind == "class" and self.kind == "module" and is_read)

    @memoized_by_word
    def _made_here(self, name: str) -> list[Binding]:
        holder = self.line or self.module
        if self.kind in ("module", "class", "function"):
            lines = [line for line in holder.near(name) if self.line in (line, line.enclosing)]
        else:
            lines = [self.line] if self.line else []
        uses = [use for line in lines for use in line.own_uses.get(name, ())]
        return [use for use in uses if isinstance(use, Binding) and use.scope is self]
