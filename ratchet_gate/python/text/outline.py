"""A module as a tree of logical lines, found from brackets and indentation alone."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ratchet_gate.comments import Comment
from ratchet_gate.python.text.lexer import mask
from ratchet_gate.result import Place

_DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+([^\s(:\[]+)")
_ASSIGNED = re.compile(r"\s*(\w+)\s*(?::[^=]+)?=(?!=)")
_ROUND_BRACKETS = str.maketrans("[]{}", "()()")

Position = tuple[str, int]  # a statement's path and start, which another process can find it by


@dataclass(eq=False, repr=False, slots=True)
class Statement:
    """A logical line and the block under it. The integers are offsets into the module's text."""

    module: Module
    parent: Statement | None
    start: int
    line_end: int
    end: int
    code: str  # the logical line with its strings and comments masked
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
    def place(self) -> Place:
        return Place(self.path, self.line)

    @property
    def position(self) -> Position:
        return self.path, self.start

    @property
    def text(self) -> str:
        """All its source: decorators, logical line and block."""
        return self.module.text[(self.decorators or (self,))[0].start : self.end]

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
        return scope if scope and scope.keyword == "class" else None

    @property
    def assigned_name(self) -> str:
        assignment = _ASSIGNED.match(self.code)
        return assignment[1] if assignment else ""

    @property
    def symbol(self) -> str:
        """The qualified name of what it defines or assigns, else that of its scope."""
        outer = self.scope.symbol if self.scope else ""
        return ".".join(filter(None, [outer, self.name or self.assigned_name])) or "<module>"

    @property
    def is_unconditional(self) -> bool:
        """Directly in a module or class, not under a function, `if` or `try`."""
        return self.parent is None or (
            self.parent.keyword == "class" and self.parent.is_unconditional
        )

    @property
    def is_dunder(self) -> bool:
        return self.name.startswith("__") and self.name.endswith("__")

    @property
    def is_private(self) -> bool:
        return self.name.startswith("_")

    @property
    def is_docstring(self) -> bool:
        return self.code.strip("() \t\n").startswith('"') and not self.code.strip('"() \t\n')

    @property
    def members(self) -> dict[str, Statement]:
        """The functions and classes defined in its scope."""
        return {
            inner.name: inner
            for inner in self.descendants()
            if inner.keyword and inner.scope is self
        }

    @property
    def following(self) -> Statement | None:
        """The next line past its block, if that stands in the same block as it does."""
        after = self.module.statement_after(self.end)
        return after if after and after.parent is self.parent else None

    @property
    def has_else(self) -> bool:
        return bool(self.following and re.match(r"el(se|if)\b", self.following.code))

    @property
    def own_end(self) -> int:
        """Where `own_lines` end."""
        return self.end if self.keyword == "def" else self.line_end

    def holds(self, other: Statement) -> bool:
        return other.module is self.module and self.start <= other.start < self.end

    def own_lines(self) -> list[Statement]:
        """The lines of a unit: a function has all that are inside it, any other only itself."""
        return [self, *self.descendants()] if self.keyword == "def" else [self]

    def descendants(self) -> list[Statement]:
        return self.module.statements_between(self.start, self.end)

    def excerpt(self) -> tuple[tuple[int, str], ...]:
        """Its numbered lines, without blank ones and the docstring."""
        docstring = (
            self.body[0] if self.body and self.body[0].is_docstring and len(self.body) > 1 else None
        )
        left_out = (
            range(docstring.line, self.module.line_at(docstring.end) + 1) if docstring else ()
        )
        lines = enumerate(self.module.text[self.start : self.end].split("\n"), self.line)
        return tuple(
            (number, line) for number, line in lines if line.strip() and number not in left_out
        )


class Module:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.code, self._comments = mask(text)
        self._mentions: dict[str, list[Statement]] = {}

    @cached_property
    def statements(self) -> list[Statement]:
        """At every depth, in order."""
        return list(self._outline())

    @cached_property
    def units(self) -> list[Statement]:
        """What findings belong to: each function and class, and each line outside a function."""
        units, function_end = [], 0
        for statement in self.statements:
            if statement.start >= function_end:
                units.append(statement)
                function_end = statement.end if statement.keyword == "def" else 0
        return units

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def statement_at(self, start: int) -> Statement:
        return self.statements[bisect_left(self._starts, start)]

    def statements_between(self, start: int, end: int) -> list[Statement]:
        return self.statements[bisect_right(self._starts, start) : bisect_left(self._starts, end)]

    def statement_after(self, offset: int) -> Statement | None:
        index = bisect_right(self._starts, offset)
        return self.statements[index] if index < len(self.statements) else None

    def mentioning(self, word: str) -> list[Statement]:
        """The logical lines that hold a whole word, in code or in a string."""
        if word not in self._mentions:
            escaped = re.escape(word)
            matches = re.finditer(
                rf"{escaped}(?<!\w{escaped})(?!\w)", self.text
            )  # a literal start is fast
            lines = (
                self._line_holding(match.start())
                for match in matches
                if self.code[match.start()] != " "
            )
            self._mentions[word] = list(dict.fromkeys(line for line in lines if line))
        return self._mentions[word]

    def comments(self) -> Iterator[Comment]:
        """After code, a comment covers that logical line; alone, the whole next statement."""
        for offset, text in self._comments:
            covers = range(0)
            if own := self._line_holding(offset):
                covers = self._lines(own, self._past_decorators(own.start - 1).line_end)
            elif self.statements and offset < self._starts[-1]:
                following = self._past_decorators(offset)
                covers = self._lines(following, following.end)
            yield Comment(text, self.line_at(offset), covers)

    def _lines(self, first: Statement, end: int) -> range:
        return range(first.line, self.line_at(end) + 1)

    def _past_decorators(self, offset: int) -> Statement:
        """The first statement after an offset that is no decorator."""
        index = bisect_right(self._starts, offset)
        while self.statements[index].code.startswith("@") and index + 1 < len(self.statements):
            index += 1
        return self.statements[index]

    def _line_holding(self, offset: int) -> Statement | None:
        index = bisect_right(self._starts, offset) - 1
        return (
            self.statements[index]
            if index >= 0 and offset < self.statements[index].line_end
            else None
        )

    @cached_property
    def _starts(self) -> list[int]:
        return [statement.start for statement in self.statements]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def _outline(self) -> Iterator[Statement]:
        blocks: list[tuple[int, Statement]] = []
        decorators: tuple[Statement, ...] = ()
        last_end = 0
        for start, end, indent in _logical_lines(self.code):
            while blocks and blocks[-1][0] >= indent:
                blocks.pop()[1].end = last_end
            code, last_end = self.code[start:end].strip(), end
            statement = Statement(self, blocks[-1][1] if blocks else None, start, end, end, code)
            if definition := _DEFINITION.match(code):
                statement.keyword, statement.name = definition.groups()
                statement.decorators = decorators
            if statement.parent:
                statement.parent.body.append(statement)
            decorators = (*decorators, statement) if code[0] == "@" else ()
            if code[-1] == ":":
                blocks.append((indent, statement))
            yield statement
        for _, block in blocks:
            block.end = last_end


def _logical_lines(code: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and indentation of each."""
    offset = depth = start = indent = 0
    has_odd_indents = "\t" in code or "\f" in code
    for line in code.translate(_ROUND_BRACKETS).split("\n"):
        if stripped := line.lstrip():
            if depth <= 0:
                start, depth = offset, 0
                indent = len(line) - len(stripped)
                if has_odd_indents:
                    indent = len(line[:indent].rpartition("\f")[2].expandtabs())
            depth += stripped.count("(") - stripped.count(")")
            if depth <= 0:
                yield start, offset + len(line), indent
        offset += len(line) + 1
