"""The tables in a statement: its dictionaries, lists, tuples, sets, calls and long strings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from ratchet_gate.detectors.copy.seeds import LONG_TEXT
from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.cst.shape import Shape, plain_shape
from ratchet_gate.python.text.lexer import WORD
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement

_LITERAL_NAMES = {"True", "False", "None"}


@dataclass(frozen=True, eq=False)
class Entry:
    shape: Shape
    size: int  # in tokens; of a long text, in words
    start: int  # offsets into the module's text
    end: int
    is_text: bool  # a string alone

    @property
    def is_constant(self) -> bool:
        return self.shape.free_names <= _LITERAL_NAMES


@dataclass(frozen=True, eq=False)
class Table:
    line: Statement
    node: cst.CSTNode
    entries: dict[Shape, Entry]

    @cached_property
    def shape(self) -> Shape:
        return plain_shape([self.node])

    @property
    def noun(self) -> str:
        if isinstance(self.node, strings.STRINGS):
            return "text"
        return "call" if isinstance(self.node, cst.Call) else "table"

    @property
    def name(self) -> str:
        """That of the module-level constant which it is, if any."""
        assignment = fragments.assignment_of(self.line)
        if assignment and assignment.value is self.node and not self.line.scope:
            return syntax.last_name(assignment.targets[0].target)
        return ""

    def span_of(self, entries: Collection[Entry]) -> range:
        """The lines that hold these entries. If they are all of an assignment, its own lines."""
        module = self.line.module
        assignment = fragments.assignment_of(self.line)
        if len(entries) == len(self.entries) and assignment and assignment.value is self.node:
            return module.lines_between(self.line.start, self.line.line_end)
        start = min(entry.start for entry in entries)
        return module.lines_between(start, max(entry.end for entry in entries))

    def count_lines(self, entries: Collection[Entry]) -> int:
        numbers: set[int] = set()
        for entry in entries:
            numbers.update(self.line.module.lines_between(entry.start, entry.end))
        return len(numbers)


@memoized
def tables_on(line: Statement) -> list[Table]:
    tables = []
    for node in syntax.walk(fragments.parse_line(line), leaves=strings.STRINGS):
        elements = _elements_of(node)
        if elements:
            tables.append(Table(line, node, _entries(node, elements, line)))
        elif isinstance(node, strings.STRINGS):
            tables += _as_long_text(node, line)
    return tables


def _as_long_text(node: cst.CSTNode, line: Statement) -> list[Table]:
    """A long string is a table with one entry."""
    words = len(WORD.findall(strings.text_around_fields(node, " ")))
    if words < LONG_TEXT:
        return []
    source = syntax.source_of(node)
    start = _offset_of(source, line, line.start)
    shape = plain_shape([node])
    entry = Entry(shape, words, start, start + len(source), is_text=True)
    return [Table(line, node, {shape: entry})]


def _offset_of(source: str, line: Statement, start: int) -> int:
    """LibCST gives back a node's source exactly, so a search for it finds its place."""
    return max(line.module.text.find(source, start, line.line_end), start)


def _elements_of(node: cst.CSTNode) -> Sequence[cst.CSTNode]:
    if isinstance(node, cst.Dict | cst.List | cst.Tuple | cst.Set):
        return node.elements
    if isinstance(node, cst.Call):
        return node.args
    return ()


def _entries(
    table: cst.CSTNode, elements: Sequence[cst.CSTNode], line: Statement
) -> dict[Shape, Entry]:
    position = _offset_of(syntax.source_of(table), line, line.start)
    entries = {}
    for element in elements:
        source = syntax.source_of(element.with_changes(comma=cst.MaybeSentinel.DEFAULT)).rstrip()
        start = _offset_of(source, line, position)
        position = start + len(source)
        is_text = isinstance(element, cst.Element) and isinstance(element.value, strings.STRINGS)
        shape = plain_shape([element])
        entries[shape] = Entry(shape, shape.size, start, position, is_text)
    return entries
