"""The full report of the `text` format."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from ratchet_gate.detectors import BUDGET
from ratchet_gate.formats.terminal_findings import group_lines, in_reading_order, paragraph
from ratchet_gate.formats.verdict import TOTALS, heading, on_undo, verdict, waivers, with_disabled
from ratchet_gate.policy import savings
from ratchet_gate.result import Finding, Result, Total
from ratchet_gate.text import count, listed

_MOST_NAMED = 3
_BAR_WIDTH = 12
_MAX_WIDTH = 110
_ASCII = str.maketrans("█░│→…", "#.|>~")


def full_report(result: Result, *, show_waived: bool) -> str:
    console = Console(soft_wrap=True, highlight=False)
    # A pipe gets whole sentences, so that they can be searched.
    width = min(console.width, _MAX_WIDTH) if console.is_terminal else None
    blocks = [Text("\n").join(lines) for lines in _blocks(result, width, show_waived)]
    with console.capture() as output:
        console.print(Text("\n\n").join(blocks), end="")
    if console.options.ascii_only:
        return output.get().translate(_ASCII)
    return output.get()


def _blocks(result: Result, width: int | None, show_waived: bool) -> Iterator[list[Text]]:
    """The report's groups of lines, between which a blank line goes."""
    title = with_disabled(heading(result), result.disabled)
    yield [Text.assemble(("ratchet-gate", "bold"), f": {title}")]

    for group in in_reading_order(result):
        yield group_lines(group, result, width)

    if show_waived and result.waived:
        texts = [f"{_label(each.finding)}, by {each.by}: {each.reason}" for each in result.waived]
        yield [paragraph("waived: ", text, "dim", width) for text in texts]

    if result.budget:
        overruns_block = result.mode == "strict" and BUDGET not in result.warn
        yield _bars(result.budget, "red" if overruns_block else "yellow")

    remarks = _remarks(result, width)
    if remarks:
        yield remarks

    if result.scope == "all" and result.findings:
        yield _count_per_tag(result.findings)

    word, rest = verdict(result)
    style = "bold red" if result.blocked else "bold green"
    yield [paragraph(word, rest, style, width, hangs=False)]


def _label(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}  {finding.tag}  {finding.symbol}"


def _count_per_tag(findings: Sequence[Finding]) -> list[Text]:
    numbers = Counter(finding.tag for finding in findings)
    digits = len(str(max(numbers.values())))
    rows = []
    for tag, number in numbers.most_common():
        row = Text(f"{tag:<10} {number:>{digits}}")
        saved = savings.total(finding for finding in findings if finding.tag == tag)
        if saved:
            row.append(f"  (about {count(saved, 'line')} to save)", "dim")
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
    for finding in result.fixed:
        remarks.append(paragraph("fixed: ", _label(finding), "green", width))
    for sentence in on_undo(result):
        remarks.append(paragraph("", sentence, "", width=None))  # wrapped, it could not be pasted
    if resolved := savings.largest_first(result.resolved):
        names = [f"{each.tag} `{each.symbol}` in {each.path}" for each in resolved]
        text = f"This change removes {count(len(names), 'finding')}: {listed(names, _MOST_NAMED)}."
        remarks.append(paragraph("resolved: ", text, "green", width))
    for file in result.skipped:
        remarks.append(paragraph("skipped: ", f"{file.path}: {file.reason}", "yellow", width))
    for note in result.notes:
        remarks.append(paragraph("note: ", note, "cyan", width))
    for waived in waivers(result):
        remarks.append(paragraph("", f"{waived}.", "", width))
    return remarks
