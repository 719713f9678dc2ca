"""One logical line, with the block under it. A definition's line has its decorators too."""

from __future__ import annotations

import ast
from bisect import bisect_left
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ratchet_gate.python.model import nodes
from ratchet_gate.python.model.memo import memoized
from ratchet_gate.python.model.reading import reading_of
from ratchet_gate.python.model.scopes import Scope
from ratchet_gate.python.model.uses import Import, Use, imports_in
from ratchet_gate.python.text.lexer import on_one_line
from ratchet_gate.result import Place

if TYPE_CHECKING:
    from ratchet_gate.python.model.module import Module

Position = tuple[str, int]  # a statement's path and number, by which another process can find it

_NUMBER = attrgetter("number")


class Statement:
    __slots__ = (
        *("module", "parent", "number", "node", "kind", "line", "first_row", "end", "stop"),
        *("name", "enclosing", "body", "memo"),
    )

    def __init__(
        self, module: Module, parent: Statement | None, node: Any, kind: str, line: int
    ) -> None:
        """It is added to the end of its module, and of its parent's body."""
        self.module = module
        self.parent = parent
        self.number = len(module.statements)  # among all statements of its module
        self.node = node
        self.kind = kind  # its keyword, such as "def", "elif" or "import"; see `clauses.py`
        self.line = self.first_row = self.end = line  # `end` is the last row of its block
        self.stop = self.number + 1  # the number of the first statement past its block
        self.name = ""  # of a function or class
        self.enclosing: Statement | None = None  # the function or class that it stands in
        self.body: list[Statement] = []
        self.memo: dict[object, Any] = {}
        module.statements.append(self)
        if parent:
            parent.body.append(self)
            self.enclosing = parent if parent.name else parent.enclosing
        if kind in ("def", "class"):
            self.name = node.name
            for decorator in node.decorator_list[:1]:
                self.first_row = decorator.lineno
                while not module.rows[self.first_row - 1].lstrip().startswith("@"):
                    self.first_row -= 1

    # Where it is.

    @property
    def path(self) -> str:
        return self.module.path

    @property
    def place(self) -> Place:
        return Place(self.path, self.line)

    @property
    def position(self) -> Position:
        return self.path, self.number

    @property
    def span(self) -> range:
        """Its rows, with its block but without its decorators."""
        return range(self.line, self.end + 1)

    @property
    def header_span(self) -> range:
        return range(self.line, self.header_end + 1)

    def span_around(self, node: ast.expr) -> range:
        """The rows of a node of its line."""
        if self.is_in_template(node):  # where Python before 3.12 gives wrong positions
            return self.header_span
        return range(node.lineno, (node.end_lineno or node.lineno) + 1)

    @property
    def header_end(self) -> int:
        """The last row of its logical line."""
        if not self.body:
            return self.end
        row = self.body[0].first_row
        if self.module.rows[row - 1][: self.body[0].column].strip():
            return row
        row -= 1
        while self.module.rows[row - 1].strip()[:1] in ("", "#"):
            row -= 1
        return row

    @property
    def column(self) -> int:
        row = self.module.rows[self.first_row - 1]
        return len(row) - len(row.lstrip()) if self.body else int(self.node.col_offset)

    @property
    def shares_row(self) -> bool:
        """Whether another statement stands before or after it on a row, as in `if a: b; c`."""
        rows = (self.first_row, self.header_end)
        return any(len(self.module.statements_on(row)) > 1 for row in rows)

    # Its source, for messages, edits and digests.

    @property
    @memoized
    def text(self) -> str:
        """All its rows, with decorators and block."""
        return "\n".join(self.module.rows[self.first_row - 1 : self.end])

    def source_of(self, node: ast.AST) -> str:
        """Of a node of its line, on one row and without the parentheses around it."""
        if type(node) is ast.Name:
            return node.id
        if self.is_in_template(node):  # where Python before 3.12 gives wrong positions
            return ast.unparse(node)
        start, end = self.module.span_of(node)
        tuples = [each for each in nodes.walk(node) if isinstance(each, ast.Tuple)]
        has_one_item = any(len(each.elts) == 1 for each in tuples)
        return on_one_line(self.module.text[start:end], keeps_commas=has_one_item)

    def excerpt(self) -> list[tuple[int, str]]:
        """Its numbered rows, without blank ones and the docstring."""
        left_out = range(0)
        if len(self.body) > 1 and self.body[0].is_docstring:
            left_out = self.body[0].span
        rows = [(row, self.module.rows[row - 1]) for row in self.span if row not in left_out]
        return [(row, text) for row, text in rows if text.strip()]

    # What is around it, and in it.

    @property
    def owner(self) -> Statement | None:
        """The class that it is a member of."""
        enclosing = self.enclosing
        return enclosing if enclosing and enclosing.kind == "class" else None

    @property
    def unit(self) -> Statement:
        """The function whose own line it is. If there is none, itself."""
        holder: Statement | None = self
        while holder and holder.kind != "def":
            holder = holder.enclosing
        return holder or self

    @property
    def outermost(self) -> Statement:
        """The outermost function that it stands in. If there is none, itself."""
        functions = [each for each in self.ancestors() if each.kind == "def"]
        return functions[-1] if functions else self

    @property
    def following(self) -> Statement | None:
        """The next line past its block, if that stands in the same block as it does."""
        after = self.module.statements[self.stop : self.stop + 1]
        return after[0] if after and after[0].parent is self.parent else None

    @property
    def index(self) -> int:
        """Its place in its parent's body."""
        assert self.parent
        return bisect_left(self.parent.body, self.number, key=_NUMBER)

    @property
    def has_else(self) -> bool:
        following = self.following
        return following is not None and following.kind in ("else", "elif")

    @property
    @memoized
    def members(self) -> dict[str, Statement]:
        """The functions and classes defined in its scope."""
        inner = self.descendants()
        return {each.name: each for each in inner if each.name and each.enclosing is self}

    def ancestors(self) -> list[Statement]:
        """The headers of the blocks that it stands in, from the inside out."""
        found = []
        parent = self.parent
        while parent:
            found.append(parent)
            parent = parent.parent
        return found

    def descendants(self) -> list[Statement]:
        return self.module.statements[self.number + 1 : self.stop]

    def lines(self) -> list[Statement]:
        """Itself and all of its block."""
        return self.module.statements[self.number : self.stop]

    @memoized
    def own_lines(self) -> list[Statement]:
        """The lines of a unit. A function has those in it, but for nested functions."""
        if self.kind != "def":
            return [self]
        return [line for line in self.lines() if line.unit is self]

    def holds(self, other: Statement) -> bool:
        return other.module is self.module and self.number <= other.number < self.stop

    # What it is.

    @property
    def assigned_name(self) -> str:
        """`a` of `a = 1` and of `a: int = 1`."""
        match self.node:
            case ast.Assign([ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
                return name
        return ""

    @property
    def symbol(self) -> str:
        """The qualified name of what it defines or assigns, else that of its scope."""
        own_name = self.name or self.assigned_name
        if not self.enclosing:
            return own_name or "<module>"
        if not own_name:
            return self.enclosing.symbol
        return f"{self.enclosing.symbol}.{own_name}"

    @property
    def is_unconditional(self) -> bool:
        """Whether it stands directly in a module or class, not under a function, `if` or `try`."""
        return all(each.kind == "class" for each in self.ancestors())

    @property
    def is_dunder(self) -> bool:
        return self.name.startswith("__") and self.name.endswith("__")

    @property
    def is_private(self) -> bool:
        return self.name.startswith("_")

    @property
    def is_docstring(self) -> bool:
        return type(self.node) is ast.Expr and nodes.does_nothing(self.node)

    @property
    def is_async(self) -> bool:
        return isinstance(self.node, (ast.AsyncFunctionDef, ast.AsyncFor, ast.AsyncWith))

    @property
    def decorators(self) -> list[ast.expr]:
        return self.node.decorator_list if self.name else []

    @property
    @memoized
    def imports(self) -> list[Import]:
        return imports_in(self.node)

    # Its nodes and names.

    def walk(self) -> list[ast.AST]:
        """The nodes of its line and of its block."""
        return [node for line in self.lines() for node in nodes.walk(line.node)]

    def around(self, node: ast.AST) -> list[ast.AST]:
        """The nodes of its line that hold a node, from the inside out."""
        parents = self._parents()
        found = []
        while node in parents:
            node = parents[node]
            found.append(node)
        return found

    def is_in_template(self, node: ast.AST) -> bool:
        return any(isinstance(outer, nodes.TEMPLATES) for outer in self.around(node))

    @property
    def scope(self) -> Scope:
        """In which it runs."""
        return self.enclosing.inner_scope if self.enclosing else self.module.scope

    @property
    @memoized
    def inner_scope(self) -> Scope:
        """Of a function or class, that of its block."""
        outer = self.scope
        if getattr(self.node, "type_params", None):
            outer = Scope("types", self.module, outer, self)
        return Scope("function" if self.kind == "def" else "class", self.module, outer, self)

    def scope_of(self, node: ast.AST) -> Scope:
        """In which a dotted name on its line is looked up."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return reading_of(self).inner_scopes.get(node) or self.scope

    @property
    def own_uses(self) -> dict[str, list[Use]]:
        """For each word of its line, the places where it stands."""
        return reading_of(self).uses

    def uses(self, word: str) -> list[Use]:
        """In its line and its block, whatever the word means there."""
        return [use for line in self.near(word) for use in line.own_uses.get(word, ())]

    def near(self, word: str) -> list[Statement]:
        """Those of its lines that may hold a word."""
        lines = self.module.near(word)
        first = bisect_left(lines, self.number, key=_NUMBER)
        return lines[first : bisect_left(lines, self.stop, key=_NUMBER)]

    def names_any(self, *words: str) -> bool:
        """Whether its code has one of these names. Strings do not count."""
        return any(not use.is_string for word in words for use in self.uses(word))

    @memoized
    def _parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in nodes.walk(self.node) for child in nodes.children(node)}
