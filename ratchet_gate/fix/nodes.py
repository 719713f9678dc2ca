"""Replace or drop nodes of one logical line, and keep every other character of it."""

import re
from collections.abc import Sequence

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from ratchet_gate.plan import Step
from ratchet_gate.python.cst import fragments
from ratchet_gate.python.model import Statement
from ratchet_gate.python.text.lexer import mask

_COMMA_AFTER = re.compile(r"\s*,[ \t]*")
_COMMA_BEFORE = re.compile(r",[ \t]*\Z")
_REST_OF_ROW = re.compile(r"[ \t]*\n")


def edited(text: str, line: Statement, steps: Sequence[Step]) -> str:
    """`text` is that of the line's rows."""
    shift = line.module.offset(line.first_row)
    # From right to left, so that each edit leaves the offsets of the next as they are.
    for step in sorted(steps, key=lambda each: each.span, reverse=True):
        start, end = _item_around(step.span, line) if step.action == "drop" else step.span
        start -= shift
        end -= shift
        if step.action == "drop":
            start, end = _with_separator(text, start, end)
        text = text[:start] + step.text + text[end:]
    return text


def _item_around(span: tuple[int, int], line: Statement) -> tuple[int, int]:
    """The offsets of a whole argument, parameter or import: `ast` leaves out their parentheses."""
    source, shift = fragments.source_of_line(line, with_decorators=True)
    module = fragments.parse_module(source)
    positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    rows = source.split("\n")
    found = []
    for node, position in positions.items():
        if isinstance(node, cst.Arg | cst.Param | cst.ImportAlias):
            above = rows[: position.start.line - 1]
            start = sum(len(row) + 1 for row in above) + position.start.column - shift
            bare = module.code_for_node(node.with_changes(comma=cst.MaybeSentinel.DEFAULT))
            end = start + len(mask(bare)[0].rstrip())
            if start <= span[0] < end:
                found.append((start, end))
    return max(found)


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
