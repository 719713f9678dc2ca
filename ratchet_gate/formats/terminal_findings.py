"""The findings of the `text` format. Those with one cause stand together."""

import textwrap
from collections import defaultdict
from collections.abc import Hashable, Sequence

from rich.text import Text

from ratchet_gate.formats.findings import advice_with_saving, severity
from ratchet_gate.policy import savings
from ratchet_gate.result import MOST_RELATED, Finding, Place, Result
from ratchet_gate.text import count, printable

_EXCERPT_LINES = 5
_EXCERPT_WIDTH = 100
_TAB_WIDTH = 4
_RELATED_SHOWN = 3
_COPIES_SHOWN = 5
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def in_reading_order(result: Result) -> list[list[Finding]]:
    """What blocks comes first, and then what saves most. Most groups hold a single finding."""
    by_key: dict[Hashable, list[Finding]] = defaultdict(list)
    for position, finding in enumerate(savings.largest_first(result.findings)):
        if finding.original:
            # With one tag and grade, either all of a group block or none does.
            by_key[finding.tag, finding.grade, finding.original].append(finding)
        elif finding.is_of_check:
            by_key[finding.tag, finding.grade, finding.path].append(finding)
        else:
            by_key[position].append(finding)

    groups = sorted(by_key.values(), key=savings.total, reverse=True)
    groups.sort(key=lambda group: result.blocks(group[0]), reverse=True)
    return groups


def group_lines(group: Sequence[Finding], result: Result, width: int | None) -> list[Text]:
    """The first finding is shown in full. The others are of its original, or its file's checks."""
    first, *copies = group
    lines = _finding(first, result, width)
    if not copies:
        return lines

    more = count(len(copies), "more copy", "more copies")
    saved = count(savings.total(group), "line")
    summary = f"The same original has {more}. Fixing them all saves about {saved}:"
    if first.is_of_check:
        summary = f"The same file has {len(copies)} more:"
    lines.append(paragraph("    ", summary, "", width))
    for copy in copies[:_COPIES_SHOWN]:
        lines.append(paragraph("      ", f"{copy.path}:{copy.line}  {copy.message}", "", width))
    left_out = len(copies) - _COPIES_SHOWN
    if left_out > 0:
        lines.append(Text(f"      and {left_out} more, which `--format json` lists."))
    return lines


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
    lines.append(paragraph("    ", finding.message, "", width))
    if finding.related:
        lines.append(paragraph("    See ", _places(finding.related), "", width))
    lines.append(paragraph("    → ", advice_with_saving(finding), "bold green", width))
    return lines


def _places(related: Sequence[Place]) -> str:
    text = ", ".join(f"{place.path}:{place.line}" for place in related[:_RELATED_SHOWN])
    left_out = len(related) - _RELATED_SHOWN
    if len(related) == MOST_RELATED:  # the list may have been cut
        text += f" and at least {left_out} more"
    elif left_out > 0:
        text += f" and {left_out} more"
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


def paragraph(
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
