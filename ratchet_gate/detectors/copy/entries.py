"""The tables in a statement: its dictionaries, lists, tuples, sets, calls and long strings."""

import ast
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ratchet_gate.detectors.copy.seeds import is_long_text
from ratchet_gate.python.model import Statement, definitions, memoized, nodes
from ratchet_gate.python.model.nodes import Item
from ratchet_gate.python.model.shape import Shape, plain_shape
from ratchet_gate.python.text.lexer import WORD


@dataclass(frozen=True, eq=False)
class Entry:
    shape: Shape
    size: int  # in tokens; of a long text, in words
    item: Item
    number: int  # in its table
    is_text: bool  # a string alone

    @property
    def span(self) -> range:
        return range(self.item.node.lineno, self.item.value.end_lineno + 1)


@dataclass(frozen=True, eq=False)
class Table:
    line: Statement
    node: ast.AST
    entries: dict[str, Entry]  # by the keys of their shapes

    @cached_property
    def key(self) -> str:
        return plain_shape([self.node]).key

    @property
    def noun(self) -> str:
        if nodes.is_string(self.node):
            return "text"
        return "call" if isinstance(self.node, ast.Call) else "table"

    @property
    def name(self) -> str:
        """That of the module-level constant which it is, if any."""
        assignment = nodes.assignment_in(self.line.node)
        if assignment and assignment[1] is self.node and not self.line.enclosing:
            return nodes.last_name(assignment[0])
        return ""

    def span_of(self, entries: Collection[Entry]) -> range:
        """The rows that hold these entries. If they are all of an assignment, its own rows."""
        if len(entries) == len(self.entries) and definitions.value_of(self.line) is self.node:
            return self.line.span
        rows = rows_of(entries)
        return range(min(rows), max(rows) + 1)


def rows_of(entries: Collection[Entry]) -> set[int]:
    return {row for entry in entries for row in entry.span}


@memoized
def tables_on(line: Statement) -> list[Table]:
    tables = []
    subscripts = set()  # `a[b, c]` holds no table
    for node in nodes.walk(line.node, leaves=nodes.TEMPLATES):
        entries = {}
        if isinstance(node, ast.Subscript):
            subscripts.add(node.slice)
        elif is_long_text(node):  # it is a table with one entry
            shape = plain_shape([node])
            words = len(WORD.findall(nodes.text_around_fields(node, " ")))
            entries[shape.key] = Entry(shape, words, Item(node, node), 0, is_text=True)
        elif node not in subscripts or not isinstance(node, ast.Tuple):
            for number, item in enumerate(nodes.items_of(node)):
                shape = plain_shape([item])
                is_text = nodes.is_string(item.node) and not isinstance(node, ast.Call | ast.Dict)
                entries[shape.key] = Entry(shape, shape.size, item, number, is_text)
        if entries:
            tables.append(Table(line, node, entries))
    return tables
