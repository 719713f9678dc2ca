"""The full report of the `text` format."""

import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby

from rich.console import Console
from rich.text import Text

from ratchet_gate.formats.verdict import TOTALS, heading, verdict, waivers
from ratchet_gate.result import Finding, Result, Total
from ratchet_gate.text import printable

_EXCERPT_LINES = 5
_EXCERPT_WIDTH = 100
_RELATED_SHOWN = 3
_BAR_WIDTH = 12
_MAX_WIDTH = 110
_ASCII = str.maketrans("█░│→…", "#.|>~")


def full_report(result: Result) -> str:
    console = Console(soft_wrap=True, highlight=False)
    # A pipe gets whole sentences, so that they can be searched.
    width = min(console.width, _MAX_WIDTH) if console.is_terminal else None
    with console.capture() as output:
        console.print(Text("\n").join(_report(result, width)), end="")
    return output.get().translate(_ASCII) if console.options.ascii_only else output.get()


def _report(result: Result, width: int | None) -> Iterator[Text]:
    yield from (Text.assemble(("ratchet-gate", "bold"), f": {heading(result)}"), Text())
    for path, findings in groupby(result.findings, lambda finding: finding.path):
        yield Text(printable(path), style="bold underline")
        for finding in findings:
            yield from (*_finding(finding, result, width), Text())
    if result.budget:
        yield from (*_bars(result.budget, "red" if result.mode == "strict" else "yellow"), Text())
    remarks = [
        ("skipped: ", f"{skipped.path}: {skipped.reason}", "yellow") for skipped in result.skipped
    ]
    remarks += [("note: ", note, "cyan") for note in result.notes]
    remarks += [("", f"{waived}.", "") for waived in waivers(result)]
    if remarks:
        yield from (
            *(_paragraph(label, text, style, width) for label, text, style in remarks),
            Text(),
        )
    yield _paragraph(*verdict(result), "bold red" if result.blocked else "bold green", width, 0)


def _finding(finding: Finding, result: Result, width: int | None) -> Iterator[Text]:
    blocks = result.blocks(finding)
    colour = "red" if blocks else "cyan" if finding.grade == "heuristic" else "yellow"
    yield Text.assemble(
        f"  {printable(finding.path)}:{finding.line}  ",
        (finding.tag, f"bold {colour}"),
        (f" ({finding.grade}{', blocks' * blocks})", colour),
        (f"  {printable(finding.symbol)}", "bold"),
    )
    yield from _excerpt(finding, min(width or _EXCERPT_WIDTH, _EXCERPT_WIDTH))
    yield _paragraph("    ", finding.message, "", width)
    if finding.related:
        places = [f"{place.path}:{place.line}" for place in finding.related[:_RELATED_SHOWN]]
        if more := len(finding.related) - len(places):
            places[-1] += f" and {more} more"
        yield _paragraph("    See ", ", ".join(places), "", width)
    yield _paragraph("    → ", finding.advice, "bold green", width)


def _excerpt(finding: Finding, width: int) -> Iterator[Text]:
    shown = finding.excerpt[:_EXCERPT_LINES]
    lines = textwrap.dedent("\n".join(line.expandtabs(4) for _, line in shown)).split("\n")
    rows = [(str(number), line) for (number, _), line in zip(shown, lines, strict=False)]
    if len(finding.excerpt) > _EXCERPT_LINES:
        rows[-1] = ("", "…")
    for number, line in rows:
        row = Text.assemble(
            (f"    {number:>{len(str(shown[-1][0]))}} │ ", "dim"), printable(line).rstrip()
        )
        row.truncate(width, overflow="ellipsis")
        yield row


def _bars(budget: Mapping[str, Total], overrun_colour: str) -> Iterator[Text]:
    digits = max(len(str(total.used)) for total in budget.values())
    for key, total in budget.items():
        over = total.used - total.limit
        filled = min(
            -(-max(total.used, 0) * _BAR_WIDTH // max(total.limit, 1)), _BAR_WIDTH
        )  # rounded up
        yield Text.assemble(
            f"{TOTALS[key]:<10} ",
            ("█" * filled, overrun_colour if over > 0 else "green"),
            ("░" * (_BAR_WIDTH - filled), "dim"),
            f" {total.used:>{digits}} of {total.limit}",
            (f", {over} over" * (over > 0), overrun_colour),
        )


def _paragraph(
    label: str, text: str, label_style: str, width: int | None, indent: int | None = None
) -> Text:
    plain = label + printable(text)
    if width:
        hanging = " " * (len(label) if indent is None else indent)
        plain = textwrap.fill(
            plain, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
        )
    paragraph = Text(plain)
    paragraph.stylize(label_style, 0, len(label))
    return paragraph
