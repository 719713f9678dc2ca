"""The full report of the `text` format."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from ratchet_gate.formats.findings import severity
from ratchet_gate.formats.verdict import TOTALS, heading, verdict, waivers
from ratchet_gate.result import Finding, Place, Result, Total
from ratchet_gate.text import printable

_EXCERPT_LINES = 5
_EXCERPT_WIDTH = 100
_TAB_WIDTH = 4
_RELATED_SHOWN = 3
_BAR_WIDTH = 12
_MAX_WIDTH = 110
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_ASCII = str.maketrans("█░│→…", "#.|>~")


def full_report(result: Result) -> str:
    console = Console(soft_wrap=True, highlight=False)
    # A pipe gets whole sentences, so that they can be searched.
    width = min(console.width, _MAX_WIDTH) if console.is_terminal else None
    blocks = [Text("\n").join(lines) for lines in _blocks(result, width)]
    with console.capture() as output:
        console.print(Text("\n\n").join(blocks), end="")
    if console.options.ascii_only:
        return output.get().translate(_ASCII)
    return output.get()


def _blocks(result: Result, width: int | None) -> Iterator[list[Text]]:
    """The report's groups of lines, between which a blank line goes."""
    yield [Text.assemble(("ratchet-gate", "bold"), f": {heading(result)}")]

    for path, findings in groupby(result.findings, lambda finding: finding.path):
        blocks = [_finding(finding, result, width) for finding in findings]
        blocks[0].insert(0, Text(printable(path), style="bold underline"))
        yield from blocks

    if result.budget:
        overrun_colour = "red" if result.mode == "strict" else "yellow"
        yield _bars(result.budget, overrun_colour)

    remarks = _remarks(result, width)
    if remarks:
        yield remarks

    word, rest = verdict(result)
    style = "bold red" if result.blocked else "bold green"
    yield [_paragraph(word, rest, style, width, hangs=False)]


def _finding(finding: Finding, result: Result, width: int | None) -> list[Text]:
    colour = _COLOURS[severity(finding, result)]
    grade = finding.grade
    if result.blocks(finding):
        grade += ", blocks"
    title = Text.assemble(
        f"  {printable(finding.path)}:{finding.line}  ",
        (finding.tag, f"bold {colour}"),
        (f" ({grade})", colour),
        (f"  {printable(finding.symbol)}", "bold"),
    )
    lines = [title]
    lines += _excerpt(finding, min(width or _EXCERPT_WIDTH, _EXCERPT_WIDTH))
    lines.append(_paragraph("    ", finding.message, "", width))
    if finding.related:
        lines.append(_paragraph("    See ", _places(finding.related), "", width))
    lines.append(_paragraph("    → ", finding.advice, "bold green", width))
    return lines


def _places(related: Sequence[Place]) -> str:
    text = ", ".join(f"{place.path}:{place.line}" for place in related[:_RELATED_SHOWN])
    if len(related) > _RELATED_SHOWN:
        text += f" and {len(related) - _RELATED_SHOWN} more"
    return text


def _excerpt(finding: Finding, width: int) -> list[Text]:
    shown = finding.excerpt[:_EXCERPT_LINES]
    if not shown:
        return []
    numbers = [str(number) for number, _ in shown]
    digits = len(numbers[-1])
    source = "\n".join(line.expandtabs(_TAB_WIDTH) for _, line in shown)
    lines = textwrap.dedent(source).split("\n")
    if len(finding.excerpt) > _EXCERPT_LINES:
        numbers[_EXCERPT_LINES - 1] = ""
        lines[_EXCERPT_LINES - 1] = "…"

    rows = []
    for number, line in zip(numbers, lines, strict=False):
        margin = f"    {number:>{digits}} │ "
        row = Text.assemble((margin, "dim"), printable(line).rstrip())
        row.truncate(width, overflow="ellipsis")
        rows.append(row)
    return rows


def _bars(budget: Mapping[str, Total], overrun_colour: str) -> list[Text]:
    digits = max(len(str(total.used)) for total in budget.values())
    bars = []
    for key, total in budget.items():
        excess = total.used - total.limit
        filled = _filled_cells(total)
        bar = Text.assemble(
            f"{TOTALS[key]:<10} ",
            ("█" * filled, overrun_colour if excess > 0 else "green"),
            ("░" * (_BAR_WIDTH - filled), "dim"),
            f" {total.used:>{digits}} of {total.limit}",
        )
        if excess > 0:
            bar.append(f", {excess} over", overrun_colour)
        bars.append(bar)
    return bars


def _filled_cells(total: Total) -> int:
    """The number is rounded up, so that any use shows."""
    used = max(total.used, 0)
    limit = max(total.limit, 1)
    return min(math.ceil(used * _BAR_WIDTH / limit), _BAR_WIDTH)


def _remarks(result: Result, width: int | None) -> list[Text]:
    remarks = []
    for file in result.skipped:
        remarks.append(_paragraph("skipped: ", f"{file.path}: {file.reason}", "yellow", width))
    for note in result.notes:
        remarks.append(_paragraph("note: ", note, "cyan", width))
    for waived in waivers(result):
        remarks.append(_paragraph("", f"{waived}.", "", width))
    return remarks


def _paragraph(
    label: str, text: str, label_style: str, width: int | None, *, hangs: bool = True
) -> Text:
    """A label and its text, wrapped. If it hangs, later lines are indented past the label."""
    plain = label + printable(text)
    if width:
        indent = " " * len(label) if hangs else ""
        plain = textwrap.fill(
            plain, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
    paragraph = Text(plain)
    paragraph.stylize(label_style, 0, len(label))
    return paragraph
