"""One file: its statements in order, its comments, and where each name stands."""

import ast
import string
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from ratchet_gate.comments import Comment
from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.model import clauses, parsing
from ratchet_gate.python.model.scopes import Scope
from ratchet_gate.python.model.statement import Statement
from ratchet_gate.python.model.uses import Import, Use
from ratchet_gate.python.text import limits
from ratchet_gate.python.text.lexer import NAME, mask

_SEARCHES_BEFORE_INDEX = 100
_IN_NAME = frozenset(string.ascii_letters + string.digits + "_")


class Module:
    def __init__(self, path: str, text: str, fault: str = "") -> None:
        """One that cannot be read has a `fault`, and no statements."""
        self.path = path
        self.text = text
        self.fault = fault
        self.rows = text.split("\n")
        self.scopes: list[Scope] = []  # those that have been needed so far
        self.scope = Scope("module", self, None, None)
        self.memo: dict[object, Any] = {}
        self.statements: list[Statement] = []  # at every depth
        self._mentions: dict[str, list[Statement]] = {}
        try:
            self.tree = parsing.parse(text)
            clauses.add_block(self.tree.body, None, self)
            self._require_shallow()
        except UnreadableError as error:
            self.fault = str(error)
            self.tree = ast.Module([], [])
            self.statements = []

    @cached_property
    def units(self) -> list[Statement]:
        """What is judged: each function, however nested, and each line outside a function."""
        return [line for line in self.statements if line.unit is line]

    @cached_property
    def import_lines(self) -> list[Statement]:
        return [line for line in self.statements if line.kind == "import"]

    @cached_property
    def star_imports(self) -> list[Import]:
        last_imports = [line.imports[-1] for line in self.import_lines]
        return [imported for imported in last_imports if imported.name == "*"]

    @cached_property
    def declarations(self) -> dict[str, list[Statement]]:
        """The `global` and `nonlocal` statements, by the names that they list."""
        found = defaultdict(list)
        for line in self.statements:
            if line.kind in ("global", "nonlocal"):
                for name in line.node.names:
                    found[name].append(line)
        return found

    @cached_property
    def is_script(self) -> bool:
        return bool(self.uses("__main__"))

    def uses(self, word: str) -> list[Use]:
        """Each place where a name stands, whatever it means there."""
        return [use for line in self.near(word) for use in line.own_uses.get(word, ())]

    def names_any(self, *words: str) -> bool:
        """Whether its code has one of these names. Strings do not count."""
        return any(not use.is_string for word in words for use in self.uses(word))

    def near(self, word: str) -> list[Statement]:
        """The lines that may hold a word. Only those need to be read for its uses."""
        if word not in self._mentions:
            if len(self._mentions) >= _SEARCHES_BEFORE_INDEX:
                rows = self._rows_by_word.get(word, [])
            else:
                rows = list(self._rows_with(word))
            lines = (line for row in rows for line in self.statements_on(row))
            self._mentions[word] = list(dict.fromkeys(lines))
        return self._mentions[word]

    def statements_on(self, row: int) -> list[Statement]:
        """Those that start on a row, and the one before them if it reaches that far."""
        stop = bisect_right(self._first_rows, row)
        start = bisect_left(self._first_rows, row)
        if start and (start == stop or self.statements[start - 1].header_end == row):
            start -= 1
        return self.statements[start:stop]

    def offset(self, row: int, column: int = 0) -> int:
        """Into its text. `ast` counts columns in bytes."""
        before = self.rows[row - 1][:column]
        if not before.isascii():
            before = before.encode()[:column].decode(errors="ignore")
        return self._row_starts[row - 1] + len(before)

    def span_of(self, node: Any) -> tuple[int, int]:
        start = self.offset(node.lineno, node.col_offset)
        return start, self.offset(node.end_lineno, node.end_col_offset)

    def comments(self) -> Iterator[Comment]:
        for row, text in self._comments.items():
            yield Comment(text, row, self._covered_by_comment(row))

    def comments_on(self, rows: range) -> list[str]:
        return [self._comments[row] for row in rows if row in self._comments]

    def dismantle(self) -> None:
        """Breaks its cycles, so that Python frees it at once. It cannot be used again."""
        for line in self.statements:
            line.memo.clear()
            line.body.clear()
        for scope in self.scopes:
            scope.memo.clear()
        vars(self).clear()

    def _require_shallow(self) -> None:
        """Each Python has its own limit, so ours is lower than all."""
        if self.text.count("elif") > limits.MAX_CHAIN:
            limits.require_shallow(self.text)
        starts = [self._row_starts[row - 1] for row in self._first_rows]
        for start, end in pairwise([*starts, len(self.text)]):
            if end - start > limits.MAX_CHAIN:
                limits.require_shallow(self.text[start:end])

    def _rows_with(self, word: str) -> Iterator[int]:
        """To compile a pattern for each word would take longer."""
        text = self.text
        start = text.find(word)
        while start >= 0 and word:
            end = start + len(word)
            is_start = text[start - 1 : start] not in _IN_NAME or text[start - 2] == "\\"
            if is_start and text[end : end + 1] not in _IN_NAME:
                row = bisect_right(self._row_starts, start)
                end = self._row_starts[row]
                yield row
            start = text.find(word, end)

    @cached_property
    def _rows_by_word(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for number, row in enumerate(self.rows, 1):
            escaped = [rest[1:] for rest in row.split("\\")[1:]]
            for word in set(NAME.findall(" ".join([row, *escaped]))):
                rows[word].append(number)
        return rows

    @cached_property
    def _row_starts(self) -> list[int]:
        return [0, *accumulate(len(row) + 1 for row in self.rows)]

    @cached_property
    def _first_rows(self) -> list[int]:
        return [line.first_row for line in self.statements]

    @cached_property
    def _comments(self) -> dict[int, str]:
        _, comments = mask("" if self.fault else self.text)
        return {bisect_right(self._row_starts, offset): text for offset, text in comments}

    def _covered_by_comment(self, row: int) -> range:
        """After code, a comment covers that logical line. Alone, it covers the next statement."""
        number = bisect_right(self._first_rows, row)
        line = self.statements[number - 1] if number else None
        if not line or line.header_end < row:
            return self.statements[number].span if number < len(self.statements) else range(0)
        if row < line.line and self.rows[row - 1].lstrip().startswith("#"):
            return line.span  # it stands among the decorators
        # A formatter takes the comment of `def f(): return g()  # why` down to the `return`.
        is_alone = line.parent and len(line.parent.body) == 1 and not line.body
        first = line.parent.line if line.parent and is_alone else line.first_row
        return range(first, line.header_end + 1)
