"""One logical line of an outline, with the block under it."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from keyword import iskeyword
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.result import Place

if TYPE_CHECKING:
    from ratchet_gate.python.text.outline import Module

Position = tuple[str, int]  # a statement's path and start, by which another process can find it

_START = attrgetter("start")
_FIRST_WORD = re.compile(f"{NAME_CHARACTER}*")
_ASSIGNED = re.compile(rf"({NAME_CHARACTER}+)\s*(?::[^=]+)?=(?!=)")  # `name =` or `name: type =`


@dataclass(eq=False, repr=False, slots=True)
class Statement:
    """The integers are offsets into the module's text."""

    module: Module
    parent: Statement | None
    start: int
    line_end: int
    end: int  # of its block
    code: str  # the logical line, with its strings and comments masked
    keyword: str = ""  # "def" or "class", for a definition
    name: str = ""
    decorators: tuple[Statement, ...] = ()
    body: list[Statement] = field(default_factory=list)
    memo: dict[object, Any] = field(default_factory=dict)  # what was parsed or computed from it

    @property
    def path(self) -> str:
        return self.module.path

    @property
    def line(self) -> int:
        return self.module.line_at(self.start)

    @property
    def span(self) -> range:
        """The numbers of its lines, with its block but without its decorators."""
        return self.module.lines_between(self.start, self.end)

    @property
    def place(self) -> Place:
        return Place(self.path, self.line)

    @property
    def position(self) -> Position:
        return self.path, self.start

    @property
    def text_start(self) -> int:
        """Where it starts, with its decorators."""
        return self.decorators[0].start if self.decorators else self.start

    @property
    def text(self) -> str:
        """All its source: decorators, logical line and block."""
        return self.module.text[self.text_start : self.end]

    @property
    def line_text(self) -> str:
        return self.module.text[self.start : self.line_end]

    @property
    def line_span(self) -> range:
        """Like `span`, but without its block."""
        return self.module.lines_between(self.start, self.line_end)

    @property
    def shares_line(self) -> bool:
        """Whether another statement stands before or after it on a line, as in `if a: b; c`."""
        code = self.module.code
        starts_line = self.start == 0 or code[self.start - 1] == "\n"
        ends_line = self.line_end == len(code) or code[self.line_end] == "\n"
        return not (starts_line and ends_line)

    @property
    def first_word(self) -> str:
        word = _FIRST_WORD.match(self.code)
        assert word  # the pattern matches an empty string
        return word[0]

    @property
    def scope(self) -> Statement | None:
        """The function or class that it stands in."""
        parent = self.parent
        while parent and not parent.keyword:
            parent = parent.parent
        return parent

    @property
    def owner(self) -> Statement | None:
        """The class that it is a member of."""
        scope = self.scope
        if scope and scope.keyword == "class":
            return scope
        return None

    @property
    def unit(self) -> Statement:
        """The unit whose own line it is."""
        holder: Statement | None = self
        while holder and holder.keyword != "def":
            holder = holder.parent
        return holder or self

    @property
    def outermost(self) -> Statement:
        """The outermost function that it stands in. If there is none, itself."""
        found = self
        scope = self.scope
        while scope:
            if scope.keyword == "def":
                found = scope
            scope = scope.scope
        return found

    @property
    def assigned_name(self) -> str:
        assignment = _ASSIGNED.match(self.code)
        if assignment and not iskeyword(assignment[1]):
            return assignment[1]
        return ""

    @property
    def symbol(self) -> str:
        """The qualified name of what it defines or assigns, else that of its scope."""
        own_name = self.name or self.assigned_name
        if not self.scope:
            return own_name or "<module>"
        if not own_name:
            return self.scope.symbol
        return f"{self.scope.symbol}.{own_name}"

    @property
    def is_unconditional(self) -> bool:
        """Whether it stands directly in a module or class, not under a function, `if` or `try`."""
        if self.parent is None:
            return True
        return self.parent.keyword == "class" and self.parent.is_unconditional

    @property
    def is_dunder(self) -> bool:
        return self.name.startswith("__") and self.name.endswith("__")

    @property
    def is_private(self) -> bool:
        return self.name.startswith("_")

    @property
    def is_docstring(self) -> bool:
        return '"' in self.code and not self.code.strip('"(); \t\n')

    @property
    @memoized
    def members(self) -> dict[str, Statement]:
        """The functions and classes defined in its scope."""
        members = {}
        for inner in self.descendants():
            if inner.keyword and inner.scope is self:
                members[inner.name] = inner
        return members

    @property
    def following(self) -> Statement | None:
        """The next line past its block, if that stands in the same block as it does."""
        after = self.module.statement_after(self.end)
        if after and after.parent is self.parent:
            return after
        return None

    @property
    def number(self) -> int:
        """Its place in its parent's body."""
        assert self.parent
        return bisect_left(self.parent.body, self.start, key=_START)

    @property
    def has_else(self) -> bool:
        following = self.following
        return following is not None and following.first_word in ("else", "elif")

    @property
    def own_text(self) -> str:
        """Text that holds all `own_lines`: the whole of a function, or else one line."""
        return self.text if self.keyword == "def" else self.line_text

    def only_defines(self, name: str) -> bool:
        """Whether it is the header of a definition of this name, and says no more of it."""
        return self.name == name and self.line_text.count(name) == 1

    def holds(self, other: Statement) -> bool:
        return other.module is self.module and self.start <= other.start < self.end

    def mentioning(self, word: str) -> list[Statement]:
        """The lines that hold a whole word, among its decorators, its own line and its block."""
        lines = self.module.mentioning(word)
        first = bisect_left(lines, self.text_start, key=_START)
        return lines[first : bisect_left(lines, self.end, key=_START)]

    def own_lines(self) -> list[Statement]:
        """The lines of a unit. A function has those in it, but for nested functions."""
        lines = [self]
        if self.keyword != "def":
            return lines
        nested_end = 0
        for line in self.descendants():
            if line.start < nested_end:
                continue
            if line.keyword == "def":
                nested_end = line.end
            else:
                lines.append(line)
        return lines

    def descendants(self) -> list[Statement]:
        return self.module.statements_between(self.start, self.end)

    def excerpt(self) -> tuple[tuple[int, str], ...]:
        """Its numbered lines, without blank ones and the docstring."""
        left_out = range(0)
        if len(self.body) > 1 and self.body[0].is_docstring:
            left_out = self.module.lines_between(self.body[0].start, self.body[0].end)
        rows = []
        source = self.module.text[self.start : self.end]
        for number, line in enumerate(source.split("\n"), self.line):
            if line.strip() and number not in left_out:
                rows.append((number, line))
        return tuple(rows)
