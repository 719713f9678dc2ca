"""Read a logical line for its bindings and uses. This is the one place that knows what binds."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING, Any

from ratchet_gate.python.model import nodes
from ratchet_gate.python.model.memo import memoized
from ratchet_gate.python.model.scopes import Scope
from ratchet_gate.python.model.uses import Binding, Role, Use
from ratchet_gate.python.text.lexer import NAME

if TYPE_CHECKING:
    from ratchet_gate.python.model.statement import Statement

_ROLE_BY_CONTEXT = {ast.Store: Role.ASSIGNED, ast.Del: Role.DELETED}
_TYPE_COMMENT = re.compile(r"#\s*type:(?!\s*ignore\b)([^#]*)")
# These bind a name for which there is no node of its own.
_CAPTURES = {
    ast.ExceptHandler: "name",
    ast.MatchAs: "name",
    ast.MatchStar: "name",
    ast.MatchMapping: "rest",
}


class Reading:
    __slots__ = ("_line", "_stack", "inner_scopes", "uses")

    def __init__(self, line: Statement) -> None:
        self.uses: dict[str, list[Use]] = {}
        self.inner_scopes: dict[ast.AST, Scope] = {}  # of the names in comprehensions and the like
        self._line = line
        self._stack: list[tuple[Any, Role, Scope]] = []
        own_scope = line.scope
        string_role = Role.EXPORTED if _fills_all(line.node) else Role.QUOTED
        if not line.is_docstring:
            self._push([line.node], own_scope)
        while self._stack:
            node, role, scope = self._stack.pop()
            kind = type(node)
            if kind is ast.Name:
                self._name(node, role, scope)
                if scope is not own_scope:
                    self.inner_scopes[node] = scope
            elif kind is ast.Attribute:
                self._use(node.attr, node, _ROLE_BY_CONTEXT.get(type(node.ctx), role), scope)
                self._stack.append((node.value, Role.READ, scope))
            elif kind is ast.Constant or kind in nodes.TEMPLATES:
                self._string(node, string_role, scope)
            else:
                self._other(node, role, scope)
        self._type_comments()

    def _push(self, roots: list[Any], scope: Scope, role: Role = Role.READ) -> None:
        self._stack += [(root, role, scope) for root in reversed(roots) if root]

    def _use(self, name: str, node: ast.AST, role: Role, scope: Scope) -> None:
        self.uses.setdefault(name, []).append(Use(name, node, role, self._line, scope))

    def _bind(self, name: str, node: ast.AST, role: Role, scope: Scope) -> None:
        self.uses.setdefault(name, []).append(Binding(name, node, role, self._line, scope))

    def _name(self, node: ast.Name, role: Role, scope: Scope) -> None:
        if type(node.ctx) is ast.Load:
            self._use(node.id, node, role, scope)
        else:
            self._bind(node.id, node, _ROLE_BY_CONTEXT[type(node.ctx)], scope)

    def _string(self, node: ast.AST, role: Role, scope: Scope) -> None:
        for word in dict.fromkeys(NAME.findall(nodes.text_around_fields(node, " "))):
            self._use(word, node, role, scope)
        self._stack += [(field, Role.READ, scope) for field in nodes.fields_in(node)]

    def _other(self, node: Any, role: Role, scope: Scope) -> None:
        kind = type(node)
        if kind is ast.Call:
            self._push(node.args + node.keywords, scope)
            self._stack.append((node.func, Role.CALLED, scope))
        elif kind is ast.Subscript:  # as in `class A(B[T])`
            self._stack.append((node.slice, Role.READ, scope))
            self._stack.append((node.value, role if role is Role.INHERITED else Role.READ, scope))
        elif kind in nodes.COMPREHENSIONS:
            self._comprehension(node, scope)
        elif kind is ast.NamedExpr:
            self._push([node.value], scope)
            while scope.parent and scope.kind == "comprehension":
                scope = scope.parent
            self._push([node.target], scope)
        elif kind is ast.Lambda:
            inner = Scope("lambda", scope.module, scope, self._line)
            self._push([node.body], inner)
            self._parameters(node.args, scope, scope, inner)
        elif node is self._line.node and (self._line.name or kind is nodes.TypeAlias):
            self._definition(node, scope)
        else:
            self._names_without_nodes(node, scope)
            self._push(nodes.children(node), scope)

    def _names_without_nodes(self, node: Any, scope: Scope) -> None:
        kind = type(node)
        if kind is ast.keyword and node.arg:
            self._use(node.arg, node, Role.KEYWORD, scope)
        elif kind in _CAPTURES and (name := getattr(node, _CAPTURES[kind])):
            self._bind(name, node, Role.ASSIGNED, scope)
        elif kind is ast.MatchClass:
            for name in node.kwd_attrs:
                self._use(name, node, Role.READ, scope)
        elif kind is ast.Global or kind is ast.Nonlocal:
            for name in node.names:
                self._bind(name, node, Role.DECLARED, scope)
        elif kind is ast.Import or kind is ast.ImportFrom:
            for imported in self._line.imports:
                self._bind(imported.name, imported.node, Role.IMPORTED, scope)
                for name in dict.fromkeys(imported.path):
                    if name != imported.name:
                        self._use(name, imported.node, Role.IMPORTED, scope)

    def _comprehension(self, node: Any, scope: Scope) -> None:
        """Only what its first loop runs over is worked out in the scope around it."""
        inner = Scope("comprehension", scope.module, scope, self._line)
        first, *others = node.generators
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self._push([first.target, *first.ifs, *others, *results], inner)
        self._push([first.iter], scope)

    def _definition(self, node: Any, scope: Scope) -> None:
        if type(node) is nodes.TypeAlias:
            types = Scope("types", scope.module, scope, self._line)
            self._bind(node.name.id, node.name, Role.DEFINED, scope)
            self._push([node.value], types)
        else:
            types = self._line.inner_scope.parent or scope
            self._bind(node.name, node, Role.DEFINED, scope)
            self._push(node.decorator_list, scope, Role.CALLED)
        for parameter in getattr(node, "type_params", ()):
            self._bind(parameter.name, parameter, Role.PARAMETER, types)
            self._push(nodes.children(parameter), types)
        if type(node) is ast.ClassDef:
            self._push(node.keywords, types)
            self._push(node.bases, types, Role.INHERITED)
        elif type(node) in nodes.FUNCTIONS:
            self._push([node.returns], types)
            self._parameters(node.args, scope, types, self._line.inner_scope)

    def _parameters(self, node: ast.arguments, outer: Scope, types: Scope, inner: Scope) -> None:
        for parameter in nodes.parameters_in(node):
            self._bind(parameter.name, parameter.node, Role.PARAMETER, inner)
            self._push([parameter.node.annotation], types)
            self._push([parameter.default], outer)

    def _type_comments(self) -> None:
        """That of a function may stand on a row of its own."""
        line = self._line
        if not _may_have_type_comments(line.module):
            return
        stop = max(line.header_end + 1, line.body[0].first_row if line.body else 0)
        for comment in line.module.comments_on(range(line.first_row, stop)):
            for types in _TYPE_COMMENT.findall(comment):
                self._string(ast.Constant(types.replace(" ", "")), Role.QUOTED, line.scope)


@memoized
def reading_of(line: Statement) -> Reading:
    return Reading(line)


@memoized
def _may_have_type_comments(module: Any) -> bool:
    return bool(_TYPE_COMMENT.search(module.text))


def _fills_all(node: ast.AST) -> bool:
    match node:
        case ast.Assign([name, *_]) | ast.AugAssign(name) | ast.AnnAssign(name):
            return type(name) is ast.Name and name.id == "__all__"
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__")))):
            return True
    return False
