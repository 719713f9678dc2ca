"""Replace or drop LibCST nodes of one logical line, and keep every other character of it."""

import re
from collections.abc import Sequence
from itertools import accumulate

import libcst as cst
from libcst.metadata import CodePosition, MetadataWrapper, PositionProvider

from ratchet_gate.plan import Step
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.text.lexer import mask
from ratchet_gate.python.text.statement import Statement

_COMMA_AFTER = re.compile(r"\s*,[ \t]*")
_COMMA_BEFORE = re.compile(r",[ \t]*\Z")
_REST_OF_ROW = re.compile(r"[ \t]*\n")


def edited(line: Statement, steps: Sequence[Step]) -> str:
    """The text of the line after the steps."""
    text = line.line_text
    spans = _spans(line, steps)
    # From right to left, so that each edit leaves the offsets of the next as they are.
    for step in sorted(steps, key=spans.__getitem__, reverse=True):
        start, end = spans[step]
        if step.action == "drop":
            start, end = _with_separator(text, start, end)
        text = text[:start] + step.text + text[end:]
    return text


def empties_import(line: Statement, steps: Sequence[Step]) -> bool:
    nodes = syntax.walk(fragments.parse_line(line))
    aliases = {number for number, node in enumerate(nodes) if isinstance(node, cst.ImportAlias)}
    return bool(aliases) and aliases <= {step.node for step in steps if step.action == "drop"}


def _spans(line: Statement, steps: Sequence[Step]) -> dict[Step, tuple[int, int]]:
    """The offsets in the line's text of each step's node."""
    root = fragments.parse_line(line)
    assert isinstance(root, cst.SimpleStatementLine | cst.BaseCompoundStatement)
    module = cst.Module([root], default_indent=" ")  # as `parse_line` indents a `case`
    positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    code = module.code
    row_starts = [0, *accumulate(len(row) + 1 for row in code.split("\n"))]
    # The parsed code lacks the indentation, and may have a placeholder in front.
    unindented = line.line_text.lstrip()
    shift = len(line.line_text) - len(unindented) - code.index(unindented.rstrip())

    def offset(position: CodePosition) -> int:
        return row_starts[position.line - 1] + position.column + shift

    nodes = list(syntax.walk(root))
    spans = {}
    for step in steps:
        node = nodes[step.node]
        start = offset(positions[node].start)
        end = offset(positions[node].end)
        if isinstance(node, cst.Param | cst.Arg):  # their positions may leave out parts
            bare = node.with_changes(comma=cst.MaybeSentinel.DEFAULT)
            space = (
                node.whitespace_after_param
                if isinstance(node, cst.Param)
                else node.whitespace_after_arg
            )
            end = start + len(module.code_for_node(bare).removesuffix(module.code_for_node(space)))
        spans[step] = (start, end)
    return spans


def _with_separator(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens an item of a list by its comma. One that has a row to itself takes the row along."""
    code, _ = mask(text)
    comma = _COMMA_AFTER.match(code, end)
    row_start = code.rfind("\n", 0, start) + 1
    starts_row = not code[row_start:start].strip()
    if comma:
        end += len(text[end : comma.end()].partition("#")[0])
    rest = _REST_OF_ROW.match(code, end)
    if starts_row and rest:
        return row_start, rest.end()
    if comma and rest and "#" not in text[end : rest.end()]:
        return len(text[:start].rstrip(" \t")), end
    before = _COMMA_BEFORE.search(code, 0, start)
    if before and not comma:
        return before.start(), end
    return start, end
