"""Apply steps to one file's bytes. Whatever no step concerns stays as it is."""

import io
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import nodes
from ratchet_gate.plan import Step
from ratchet_gate.python.facts import purity
from ratchet_gate.python.model import Module, Statement

_ROW = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")


@dataclass
class _Row:
    """A physical line."""

    text: str
    ending: str
    is_deleted: bool = False
    above: list[str] = field(default_factory=list)  # new lines
    below: list[str] = field(default_factory=list)


class _Line(NamedTuple):
    """A line of the result."""

    text: str
    origin: int  # the number of the row that it was, or was put beside


def rewritten(data: bytes, module: Module, steps: Iterable[Step]) -> tuple[bytes, list[int]]:
    """`module` is that of `data`. It also gives the number that each line had."""
    encoding = _encoding_of(data)
    text = data.decode(encoding)
    if text.encode(encoding) != data:
        raise UnreadableError(f"{encoding} would not give back the same bytes")
    rows = [_Row(*match) for match in _ROW.findall(text) if any(match)]
    by_statement = defaultdict(list)
    for step in steps:
        by_statement[module.statements[step.position[1]]].append(step)
    deleted = set()
    # From the end, so that a block is edited before it is moved to the left.
    for statement in sorted(by_statement, key=lambda each: each.number, reverse=True):
        if _apply(by_statement[statement], statement, rows):
            deleted.add(statement)
    _mend_empty_blocks(deleted, rows)
    lines = _closed_up(rows)
    new = "".join(line.text for line in lines).encode(encoding)
    if _encoding_of(new) != encoding:
        raise UnreadableError("a comment would come to declare another encoding")
    return new, [line.origin for line in lines]


def _encoding_of(data: bytes) -> str:
    return tokenize.detect_encoding(io.BytesIO(data).readline)[0]


def _apply(steps: Sequence[Step], statement: Statement, rows: list[_Row]) -> bool:
    """Gives whether the statement is gone."""
    indent = _indent_of(statement.text)
    for step in steps:
        new_rows = [indent + row if row else "" for row in step.text.split("\n")]
        if step.action == "insert before":
            rows[_above_comments(statement, rows)].above += new_rows
        elif step.action == "insert after":
            rows[statement.span[-1] - 1].below += new_rows
        elif step.action == "unwrap":
            _unwrap(statement, rows)
    on_nodes = [step for step in steps if step.action in ("replace", "drop")]
    dropped = {step.span for step in steps if step.action == "drop"}
    is_emptied = statement.imports and len(dropped) == len(statement.imports)
    if is_emptied or any(step.action == "delete" for step in steps):
        _delete(statement, rows)
        return True
    if on_nodes:
        _edit(statement, on_nodes, rows)
    return False


def _indent_of(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _above_comments(statement: Statement, rows: list[_Row]) -> int:
    """A comment stays with the statement below it, unless it is the file's header."""
    start = first = statement.first_row - 1
    floor = statement.module.statements[statement.number - 1].header_end if statement.number else 0
    while start > floor and rows[start - 1].text.lstrip().startswith("#"):
        start -= 1
    return start or first


def _delete(statement: Statement, rows: list[_Row]) -> None:
    """With the comments at the end of its block."""
    depth = len(_indent_of(statement.text))
    first = statement.first_row - 1
    stop = statement.span[-1]
    for index in range(stop, len(rows) if statement.body else 0):
        text = rows[index].text
        if text.lstrip().startswith("#") and len(_indent_of(text)) > depth:
            stop = index + 1
        elif text.strip():
            break
    for row in rows[first:stop]:
        row.is_deleted = True


def _unwrap(header: Statement, rows: list[_Row]) -> None:
    outer = _indent_of(header.text)
    inner = _indent_of(header.body[0].text)
    for number in header.header_span:
        rows[number - 1].is_deleted = True
    for comment in header.module.comments_on(header.header_span):
        rows[header.line - 1].above.append(outer + comment)
    for row in rows[header.header_span[-1] : header.span[-1]]:
        if row.text.startswith(inner):
            row.text = outer + row.text.removeprefix(inner)


def _edit(line: Statement, steps: Sequence[Step], rows: list[_Row]) -> None:
    """The new text has no more rows than the old. The last keeps its line end."""
    own = rows[line.first_row - 1 : line.header_end]
    new_texts = nodes.edited("\n".join(row.text for row in own), line, steps).split("\n")
    kept = [*own[: len(new_texts) - 1], own[-1]]
    for row in own[len(new_texts) - 1 : -1]:
        row.text = row.ending = ""
    for row, new_text in zip(kept, new_texts, strict=True):
        row.text = new_text


def _mend_empty_blocks(deleted: set[Statement], rows: list[_Row]) -> None:
    for parent in {statement.parent for statement in deleted}:
        if not parent or not deleted.issuperset(parent.body):
            continue
        own = rows[parent.line - 1 : parent.span[-1]]
        if own[0].is_deleted or any(row.above or row.below for row in own[1:]):
            continue
        if purity.is_skipped_on_import(parent) and not parent.has_else:
            _delete(parent, rows)
            _mend_empty_blocks(deleted | {parent}, rows)
        else:
            first = parent.body[0]
            rows[first.first_row - 1].above.append(_indent_of(first.text) + "pass")


def _closed_up(rows: list[_Row]) -> list[_Line]:
    """Of the blank lines around what is deleted, one gap stays."""
    result: list[_Line] = []
    gaps: list[list[_Line]] = [[]]  # since the last line that stays; a deletion starts another
    for line in _in_order(rows):
        if line is None:
            gaps.append([])
        elif not line.text:
            continue
        elif not line.text.strip(" \t\r\n"):  # a form feed is no gap
            gaps[-1].append(line)
        else:
            result += _kept_gap(gaps, result[-1].text if result else "", line.text)
            result.append(line)
            gaps = [[]]
    return result + (gaps[0] if len(gaps) == 1 else [])


def _in_order(rows: list[_Row]) -> Iterable[_Line | None]:
    """None stands for a deleted row. A new row ends as its neighbour does."""
    newline = "\n"
    for number, row in enumerate(rows, 1):
        newline = row.ending or newline
        yield from (_Line(text + newline, number) for text in row.above)
        ending = row.ending or (newline if row.below else "")
        yield None if row.is_deleted else _Line(row.text + ending, number)
        yield from (_Line(text + newline, number) for text in row.below)


def _kept_gap(gaps: list[list[_Line]], above: str, below: str) -> list[_Line]:
    step = len(_indent_of(below)) - len(_indent_of(above))
    if not above or step > 0:  # what was deleted stood first in its file or block
        return gaps[0]
    return max(gaps[0], gaps[-1], key=len)
