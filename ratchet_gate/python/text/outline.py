"""A module as a tree of logical lines, found from brackets and indentation alone."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ratchet_gate.comments import Comment
from ratchet_gate.python.text.lexer import NAME, logical_lines, mask
from ratchet_gate.python.text.statement import Statement

_DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+([^\s(:\[]+)")
_SEARCHES_BEFORE_INDEX = 50


class Module:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.code, self._comments = mask(text)
        self.memo: dict[object, Any] = {}
        self._mentions: dict[str, list[Statement]] = {}

    @cached_property
    def statements(self) -> list[Statement]:
        """At every depth, in order."""
        return list(self._outline())

    @cached_property
    def units(self) -> list[Statement]:
        """What is judged: each function, however nested, and each line outside a function."""
        units = []
        function_end = 0
        for statement in self.statements:
            if statement.keyword == "def":
                units.append(statement)
                function_end = max(function_end, statement.end)
            elif statement.start >= function_end:
                units.append(statement)
        return units

    def forget_results(self) -> None:
        """Leaves the bare outline, which refers to no other file."""
        self.memo.clear()
        vars(self).pop("_index", None)
        for statement in vars(self).get("statements", ()):  # if it has been outlined at all
            statement.memo.clear()

    def dismantle(self) -> None:
        """Breaks its cycles, so that Python frees it at once. It cannot be used again."""
        for statement in vars(self).get("statements", ()):
            statement.memo.clear()
            statement.body.clear()
        vars(self).clear()

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def lines_between(self, start: int, end: int) -> range:
        """The numbers of the lines from one offset to another."""
        return range(self.line_at(start), self.line_at(end) + 1)

    def statement_at(self, start: int) -> Statement:
        return self.statements[bisect_left(self._starts, start)]

    def statements_between(self, start: int, end: int) -> list[Statement]:
        return self.statements[bisect_right(self._starts, start) : bisect_left(self._starts, end)]

    def statement_after(self, offset: int) -> Statement | None:
        index = bisect_right(self._starts, offset)
        if index < len(self.statements):
            return self.statements[index]
        return None

    def mentioning(self, word: str) -> list[Statement]:
        """The logical lines that hold a whole word, in code or in a string."""
        if word not in self._mentions:
            self._mentions[word] = list(dict.fromkeys(self._lines_with(word)))
        return self._mentions[word]

    def has_match(self, pattern: re.Pattern[str]) -> bool:
        """Anywhere in its masked code."""
        if pattern not in self.memo:
            self.memo[pattern] = pattern.search(self.code)
        return bool(self.memo[pattern])

    def comments(self) -> Iterator[Comment]:
        for offset, text in self._comments:
            yield Comment(text, self.line_at(offset), self._covered_by_comment(offset))

    def comments_between(self, start: int, end: int) -> list[tuple[int, str]]:
        """Each with its offset."""
        first = bisect_left(self._comments, (start, ""))
        stop = bisect_left(self._comments, (end, ""))
        return self._comments[first:stop]

    @cached_property
    def is_script(self) -> bool:
        """Whether it names `__main__`, other than in a comment or docstring."""
        return any(not line.is_docstring for line in self.mentioning("__main__"))

    def _lines_with(self, word: str) -> Iterator[Statement]:
        for offset in self._offsets_of(word):
            is_in_comment = self.code[offset] == " "
            line = self._line_holding(offset)
            if line and not is_in_comment:
                yield line

    def _offsets_of(self, word: str) -> list[int]:
        if len(self._mentions) >= _SEARCHES_BEFORE_INDEX and NAME.fullmatch(word):
            return self._index.get(word, [])
        offsets = []
        start = self.text.find(word)
        while start >= 0 and word:  # to compile a pattern for each word would take longer
            end = start + len(word)
            if not NAME.search(self.text[max(start - 1, 0) : start] + self.text[end : end + 1]):
                offsets.append(start)
            start = self.text.find(word, end)
        return offsets

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        offsets = defaultdict(list)
        for word in NAME.finditer(self.text):
            offsets[word[0]].append(word.start())
        return offsets

    def _covered_by_comment(self, offset: int) -> range:
        """After code, a comment covers that logical line. Alone, it covers the next statement."""
        own_line = self._line_holding(offset)
        if own_line:
            decorated = self._past_decorators(own_line)
            return self.lines_between(_with_lone_header(own_line).start, decorated.line_end)
        following = self.statement_after(offset)
        if following:
            decorated = self._past_decorators(following)
            return self.lines_between(decorated.start, decorated.end)
        return range(0)

    def _past_decorators(self, line: Statement) -> Statement:
        while line.code.startswith("@"):
            following = self.statement_after(line.start)
            if not following:
                break
            line = following
        return line

    def _line_holding(self, offset: int) -> Statement | None:
        index = bisect_right(self._starts, offset) - 1
        if index >= 0 and offset < self.statements[index].line_end:
            return self.statements[index]
        return None

    @cached_property
    def _starts(self) -> list[int]:
        return [statement.start for statement in self.statements]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0] + [line_end.end() for line_end in re.finditer("\n", self.text)]

    def _outline(self) -> Iterator[Statement]:
        open_blocks: list[tuple[int, Statement]] = []  # each with the indentation of its header
        decorators: list[Statement] = []
        previous_end = 0
        for start, end, indent in logical_lines(self.code):
            while open_blocks and open_blocks[-1][0] >= indent:
                _, closed = open_blocks.pop()
                closed.end = previous_end
            previous_end = end

            code = self.code[start:end].strip().rstrip("; \t")
            statement = Statement(self, None, start, end, end, code)
            if open_blocks:
                _, statement.parent = open_blocks[-1]
                statement.parent.body.append(statement)
            definition = code[-1] == ":" and _DEFINITION.match(code)
            if definition:
                statement.keyword, statement.name = definition.groups()
                statement.decorators = tuple(decorators)
            if code[0] == "@":
                decorators.append(statement)
            elif decorators:
                decorators = []
            if code[-1] == ":":
                open_blocks.append((indent, statement))
            yield statement
        for _, closed in open_blocks:
            closed.end = previous_end


def _with_lone_header(line: Statement) -> Statement:
    """A formatter takes the comment of `def f(): return g()  # why` down to the `return`."""
    if line.parent and len(line.parent.body) == 1 and not line.body:
        return line.parent
    return line
