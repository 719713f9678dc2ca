"""The `text` format, for people."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

from rich.console import Console
from rich.text import Text

from ratchet_gate.formats.plain import count, printable
from ratchet_gate.result import Finding, Result, Total, at_least

_SCOPES = {
    "staged": "staged changes",
    "worktree": "worktree changes",
    "range": "commit range",
    "all": "audit of all files (no dependency or budget check)",
}
_TOTALS = {"new_files": "new files", "new_deps": "new deps", "net_lines": "net lines"}
_EXCERPT_LINES = 5
_EXCERPT_WIDTH = 100
_RELATED_SHOWN = 3
_BAR_WIDTH = 12
_MAX_WIDTH = 110
_ASCII = str.maketrans("█░│→…", "#.|>~")


def show(result: Result) -> None:
    console = Console(soft_wrap=True, highlight=False)
    # A pipe gets whole sentences, so that they can be searched.
    width = min(console.width, _MAX_WIDTH) if console.is_terminal else None
    with console.capture() as output:  # rich would answer a closed pipe with exit code 1, which means "blocked"
        console.print(Text("\n").join(_report(result, width)))
    print(output.get().translate(_ASCII) if console.options.ascii_only else output.get(), end="")


def _report(result: Result, width: int | None) -> Iterator[Text]:
    if result.mode == "off":
        yield Text("ratchet-gate: mode is off, so nothing was checked.")
        return
    title = Text.assemble(("ratchet-gate", "bold"), f": {_SCOPES[result.scope]}, {result.mode} mode")
    if not (result.findings or result.skipped or result.notes):
        totals = [f"{_TOTALS[key]} {total.used}/{total.limit}" for key, total in (result.budget or {}).items()]
        details = ", ".join([*totals, *_waivers(result)]) or "no findings"
        yield Text.assemble(title, ": ", ("passed", "bold green"), f" ({details})")
        return
    yield title
    for path, findings in groupby(result.findings, lambda finding: finding.path):
        yield from (Text(), Text(printable(path), style="bold underline"))
        for index, finding in enumerate(findings):
            yield from [Text()] * bool(index)
            yield from _finding(finding, result, width)
    if result.budget:
        yield from (Text(), *_bars(result.budget, "red" if result.mode == "strict" else "yellow"))
    remarks = [("skipped: ", f"{skipped.path}: {skipped.reason}", "yellow") for skipped in result.skipped]
    remarks += [("note: ", note, "cyan") for note in result.notes]
    remarks += [("", ", ".join(_waivers(result)) + ".", "")] * bool(result.waived)
    yield from [Text()] * bool(remarks)
    yield from (_paragraph(label, text, style, width) for label, text, style in remarks)
    label, style = ("Blocked", "bold red") if result.blocked else ("Passed", "bold green")
    yield from (Text(), _paragraph(label, _blocked(result) if result.blocked else _passed(result), style, width, 0))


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
        more = len(finding.related) - len(places)
        yield _paragraph("    See ", ", ".join(places) + f" and {more} more" * bool(more), "", width)
    yield _paragraph("    → ", finding.advice, "bold green", width)


def _excerpt(finding: Finding, width: int) -> Iterator[Text]:
    shown = finding.excerpt[:_EXCERPT_LINES]
    lines = textwrap.dedent("\n".join(line.expandtabs(4) for _, line in shown)).split("\n")
    rows = [(str(number), line) for (number, _), line in zip(shown, lines, strict=False)]
    if len(finding.excerpt) > _EXCERPT_LINES:
        rows[-1] = ("", "…")
    for number, line in rows:
        row = Text.assemble((f"    {number:>{len(str(shown[-1][0]))}} │ ", "dim"), printable(line).rstrip())
        row.truncate(width, overflow="ellipsis")
        yield row


def _bars(budget: Mapping[str, Total], overrun_colour: str) -> Iterator[Text]:
    digits = max(len(str(total.used)) for total in budget.values())
    for key, total in budget.items():
        over = total.used - total.limit
        filled = min(-(-max(total.used, 0) * _BAR_WIDTH // max(total.limit, 1)), _BAR_WIDTH)  # rounded up
        yield Text.assemble(
            f"{_TOTALS[key]:<10} ",
            ("█" * filled, overrun_colour if over > 0 else "green"),
            ("░" * (_BAR_WIDTH - filled), "dim"),
            f" {total.used:>{digits}} of {total.limit}",
            (f", {over} over" * (over > 0), overrun_colour),
        )


def _paragraph(label: str, text: str, label_style: str, width: int | None, indent: int | None = None) -> Text:
    plain = label + printable(text)
    if width:
        hanging = " " * (len(label) if indent is None else indent)
        plain = textwrap.fill(plain, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False)
    paragraph = Text(plain)
    paragraph.stylize(label_style, 0, len(label))
    return paragraph


def _waivers(result: Result) -> list[str]:
    return [f"{number} waived by {by}" for by, number in Counter(waived.by for waived in result.waived).items()]


def _blocked(result: Result) -> str:
    blocking = [finding for finding in result.findings if result.blocks(finding)]
    if not blocking:
        return " by a malformed manifest. Repair it, so that its dependencies can be checked."
    steps = []
    if any(finding.tag != "budget" for finding in blocking):
        steps.append(f"Fix what blocks, or {_how_to_keep(result)}.")
    if any(finding.tag == "budget" and finding.symbol != "new_deps" for finding in blocking):
        steps.append("Shrink or split the change, or raise `budget` in the configuration in a commit before it.")
    if len(blocking) < len(result.findings):
        steps.append(_lower_grades(result))
    return f" by {count(len(blocking), 'finding')}. {' '.join(steps)}".rstrip()


def _passed(result: Result) -> str:
    unchecked = f", but {count(len({s.path for s in result.skipped}), 'file')} not fully checked" * bool(result.skipped)
    if not result.findings:
        return f"{unchecked}."
    why = _lower_grades(result) if result.mode == "strict" else "Only strict mode blocks."
    is_waivable = any(finding.tag != "budget" for finding in result.findings)
    step = f" Fix each, or {_how_to_keep(result)}." * is_waivable
    return f" with {count(len(result.findings), 'warning')}{unchecked}. {why}{step}"


def _lower_grades(result: Result) -> str:
    grades = {finding.grade for finding in result.findings if not result.blocks(finding)}
    grade = "likely" if any(at_least(grade, "likely") for grade in grades) else "heuristic"
    return f"`--fail-on {grade}` would block on {grade} findings too."


def _how_to_keep(result: Result) -> str:
    if result.scope == "all":
        return "accept old debt with `ratchet-gate baseline`"
    return "say why with `# ratchet-ignore: reason`"
