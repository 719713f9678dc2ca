"""Scorecards as text or Markdown. A model's words stay text in both."""

import re
import shutil
import textwrap
from collections.abc import Callable, Sequence

from ratchet_gate.formats.markdown import as_code, as_text
from ratchet_gate.review.scorecard import Card, Remark
from ratchet_gate.text import printable

_MAX_COMMENT = 60_000  # GitHub refuses a comment over 65,536 characters
_MAX_WIDTH = 110
_MIN_WRAP_WIDTH = 20
_INDENT = "    "
_BAR = re.compile(r"\\?\|")  # escaped or not


def text(cards: Sequence[Card]) -> str:
    blocks = []
    for card in cards:
        blocks.append(printable(card.title))
        blocks.append(_text_table(card))
        for heading, remarks in card.sections.items():
            if remarks:
                blocks.append(_text_section(heading, remarks))
        if card.notes:
            blocks.append("\n".join(printable(note) for note in card.notes))
    return "\n\n".join(blocks)


def markdown(cards: Sequence[Card]) -> str:
    blocks = []
    for card in cards:
        blocks.append(f"## {as_text(card.title)}")
        blocks.append(_markdown_table(card))
        blocks += [as_text(note) for note in card.notes]
        for heading, remarks in card.sections.items():
            if remarks:
                blocks.append(f"### {as_text(heading)}")
                blocks.append("\n".join(_markdown_remark(remark) for remark in remarks))
    whole = "\n\n".join(blocks)
    if len(whole) <= _MAX_COMMENT:
        return whole
    last_line_end = whole.rindex("\n", 0, _MAX_COMMENT)
    return whole[:last_line_end] + "\n\nThe rest is left out; `--format json` has all of it."


def _cells(card: Card, escape: Callable[[str], str]) -> list[list[str]]:
    rows = []
    for row in card.table:
        cells = []
        for value in row:
            cell = f"{value:g}" if isinstance(value, float) else str(value)
            cells.append(escape(cell))
        rows.append(cells)
    return rows


def _on_one_line(words: str) -> str:
    return " ".join(words.split())


def _text_table(card: Card) -> str:
    """The first column is aligned to the left, and the others to the right."""
    rows = _cells(card, printable)
    widths = []
    for column in zip(*rows, strict=True):
        widths.append(max(len(cell) for cell in column))
    lines = []
    for row in rows:
        line = "  " + row[0].ljust(widths[0])
        for cell, width in zip(row[1:], widths[1:], strict=True):
            line += "  " + cell.rjust(width)
        lines.append(line)
    return "\n".join(lines)


def _text_section(heading: str, remarks: Sequence[Remark]) -> str:
    terminal = shutil.get_terminal_size(fallback=(_MAX_WIDTH, 0))
    page_width = min(terminal.columns, _MAX_WIDTH)
    wrap_width = max(page_width - len(_INDENT), _MIN_WRAP_WIDTH)
    lines = [printable(heading)]
    for remark in remarks:
        lines.append(printable(f"  {remark.place}  {remark.label}"))
        words = printable(_on_one_line(remark.words))
        for line in textwrap.wrap(words, wrap_width, break_on_hyphens=False):
            lines.append(_INDENT + line)
    return "\n".join(lines)


def _markdown_table(card: Card) -> str:
    rows = _cells(card, _markdown_cell)
    alignments = ["-"] + ["-:"] * (len(rows[0]) - 1)
    rows.insert(1, alignments)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _markdown_cell(cell: str) -> str:
    """Every bar is escaped, since one ends a cell even inside a code span."""
    return _BAR.sub(r"\\|", as_text(cell))


def _markdown_remark(remark: Remark) -> str:
    words = as_text(_on_one_line(remark.words))
    return f"- **{as_text(remark.label)}** {as_code(remark.place)} {words}"
