"""The places where a name stands, and the part that it plays in each."""

from __future__ import annotations

import ast
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from ratchet_gate.python.model import nodes

if TYPE_CHECKING:
    from ratchet_gate.python.model.scopes import Scope
    from ratchet_gate.python.model.statement import Statement


class Role(IntEnum):
    DEFINED = auto()  # as a function, class or type alias
    PARAMETER = auto()
    IMPORTED = auto()
    DECLARED = auto()  # by `global` or `nonlocal`
    ASSIGNED = auto()
    DELETED = auto()
    INHERITED = auto()
    CALLED = auto()  # as a decorator too
    READ = auto()
    KEYWORD = auto()  # the name of an argument
    EXPORTED = auto()  # a string in `__all__`
    QUOTED = auto()  # a word in any other string but a docstring, or in a type comment


class Import(NamedTuple):
    """`from ..a import b as c` binds the name "c" at level 2 to the target ("a", "b")."""

    name: str  # "*" for a star import
    level: int
    target: tuple[str, ...]
    path: tuple[str, ...]  # `import a.b` has the target ("a",), but loads all of this
    node: ast.alias


class Use:
    __slots__ = ("line", "name", "node", "role", "scope")

    def __init__(self, name: str, node: Any, role: Role, line: Statement, scope: Scope) -> None:
        self.name = name
        self.node = node  # for an attribute, with all that it hangs on
        self.role = role
        self.line = line
        self.scope = scope

    @property
    def names(self) -> tuple[str, ...]:
        """`a.b.c` as three names. Empty for `a().b`, a keyword and a string."""
        return nodes.dotted(self.node)

    @property
    def is_bare(self) -> bool:
        """Whether it is a name of some scope, and not an attribute, a keyword or a string."""
        return type(self.node) is ast.Name

    @property
    def is_attribute(self) -> bool:
        return type(self.node) is ast.Attribute

    @property
    def is_string(self) -> bool:
        return self.role in (Role.QUOTED, Role.EXPORTED)

    @property
    def is_read(self) -> bool:
        return self.role in (Role.READ, Role.CALLED, Role.INHERITED)

    @property
    def is_set(self) -> bool:
        return self.role in (Role.ASSIGNED, Role.DELETED)

    @property
    def is_in_annotation(self) -> bool:
        """A type comment is one too."""
        path = [self.node, *self.around()]
        if path[-1] is not self.line.node:
            return True
        fields = ("annotation", "returns")
        return any(getattr(outer, field, None) in path for outer in path for field in fields)

    @property
    def parent(self) -> Any:
        return next(iter(self.around()), None)

    @property
    def call(self) -> ast.Call | None:
        """In which it is what is called."""
        parent = self.parent
        return parent if isinstance(parent, ast.Call) and parent.func is self.node else None

    @property
    def mangled(self) -> str:
        return self.scope.mangled(self.name)

    def around(self) -> list[ast.AST]:
        """The nodes of its line that hold it, from the inside out."""
        return self.line.around(self.node)


class Binding(Use):
    """A place that gives a name to a scope. As for Python, `del` and `global` count."""

    __slots__ = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def is_bare(self) -> bool:
        return True

    @property
    def imported(self) -> Import | None:
        return next((each for each in self.line.imports if each.node is self.node), None)

    @property
    def value(self) -> ast.expr | None:
        """What it is assigned as a whole, if anything."""
        parent = self.parent
        is_assigned = isinstance(parent, (ast.Assign, ast.AnnAssign, ast.NamedExpr))
        return parent.value if is_assigned else None

    @property
    def annotation(self) -> ast.expr | None:
        holder = self.node if self.role is Role.PARAMETER else self.parent
        is_declaration = self.role in (Role.PARAMETER, Role.ASSIGNED)
        return getattr(holder, "annotation", None) if is_declaration else None

    @property
    def parameter(self) -> nodes.Parameter | None:
        arguments = self.parent
        every = nodes.parameters_in(arguments) if isinstance(arguments, ast.arguments) else ()
        return next((each for each in every if each.node is self.node), None)

    @property
    def gives_value(self) -> bool:
        is_target = self.node is getattr(self.line.node, "target", None)
        is_only_annotated = is_target and nodes.does_nothing(self.line.node)
        return self.role not in (Role.DECLARED, Role.DELETED) and not is_only_annotated


def imports_in(node: ast.AST) -> list[Import]:
    found = []
    if isinstance(node, ast.Import):
        for alias in node.names:
            path = tuple(alias.name.split("."))
            target = path if alias.asname else path[:1]
            found.append(Import(alias.asname or path[0], 0, target, path, alias))
    elif isinstance(node, ast.ImportFrom):
        source = tuple(node.module.split(".")) if node.module else ()
        for alias in node.names:
            path = source if alias.name == "*" else (*source, alias.name)
            found.append(Import(alias.asname or alias.name, node.level, path, path, alias))
    return found
