"""The `markdown` format: what a reviewer reads first."""

import re
from collections.abc import Mapping

from ratchet_gate.formats import links
from ratchet_gate.formats.findings import advice_with_saving, strongest_first
from ratchet_gate.formats.verdict import TOTALS, heading, on_undo, verdict, with_disabled
from ratchet_gate.result import Finding, Result, Total, Waived
from ratchet_gate.text import count, printable

# GitHub refuses a job summary over 1 MiB. Each of the five lists gets its share.
_LIST_BYTES = 200_000
_MAX_TEXT = 1000
_BREAK_IN_ITEM = "\\\n  "
_QUOTED_OR_LINK = re.compile(
    r"""
    `(?P<quoted>[^`]+)`
    | (?P<link> (?<![^\s`]) [^\s`]* (?: \w:// | www\. | @\w ) [^\s`]* )  # a URL, address or mention
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(
    r"""
    [][\\`*_~<>&#|$]      # inline syntax
    | :(?=\w+:)           # the start of an emoji code
    | (?<!\w)[+=-]        # what would start a list or underline a heading
    | (?<=\d)[.)](?=[ ])  # what would start a numbered list
    """,
    re.VERBOSE,
)


def render(result: Result) -> str:
    word, rest = verdict(result)
    blocks = [
        with_disabled(f"## ratchet-gate: {word.lower()}", result.disabled),
        f"{heading(result).capitalize()}. **{word}**{rest}",
    ]
    if result.budget:
        blocks.append(_budget_table(result.budget))

    findings = [_finding(finding, result) for finding in strongest_first(result.findings)]
    resolved = [_resolved(finding) for finding in result.resolved]
    waivers = [_waiver(waived) for waived in result.waived]
    notes = [f"- {as_text(note)}" for note in (*result.notes, *on_undo(result))]
    files = [f"- {as_code(file.path)}: {as_text(file.reason)}" for file in result.skipped]
    blocks += _section("Findings", "finding", findings)
    blocks += _section("Resolved by this change", "resolved finding", resolved)
    blocks += _section("Waived", "waiver", waivers)
    blocks += _section("Notes", "note", notes)
    blocks += _section("Not checked", "file", files)
    return "\n\n".join(blocks)


def error(message: str) -> str:
    return f"## ratchet-gate: could not check\n\n{as_text(message)}"


def _budget_table(budget: Mapping[str, Total]) -> str:
    rows = ["| Budget | Used | Limit | |", "|-|-:|-:|-|"]
    for key, total in budget.items():
        excess = total.used - total.limit
        remark = f"**{excess} over**" if excess > 0 else ""
        rows.append(f"| {TOTALS[key].capitalize()} | {total.used} | {total.limit} | {remark} |")
    return "\n".join(rows)


def _finding(finding: Finding, result: Result) -> str:
    grade = finding.grade
    if result.blocks(finding):
        grade += ", **blocks**"
    message = as_text(finding.message)
    if finding.related:
        related = finding.related[0]
        place = as_code(f"{related.path}:{related.line}")
        url = links.to_original(finding, result)
        if url:
            place = f"[{place}]({url})"
        message += f" See {place}."
    lines = [f"- {_label(finding)} ({grade})", message, as_text(advice_with_saving(finding))]
    return _BREAK_IN_ITEM.join(lines)


def _resolved(finding: Finding) -> str:
    """Its line is left out, since that is of the file as it was."""
    return f"- {as_code(finding.path)} **{finding.tag}** {as_code(finding.symbol)}"


def _waiver(waived: Waived) -> str:
    return f"- {_label(waived.finding)}, by {waived.by}: {as_text(waived.reason)}"


def _label(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}"
    if finding.end_line > finding.line:
        place += f"-{finding.end_line}"
    return f"{as_code(place)} **{finding.tag}** {as_code(finding.symbol)}"


def _section(title: str, noun: str, items: list[str]) -> list[str]:
    """A heading, the items that fit, and a count of the rest."""
    if not items:
        return []
    shown = []
    size = 0
    for item in items:
        size += len(f"{item}\n".encode())
        if size > _LIST_BYTES:
            break
        shown.append(item)

    blocks = [f"### {title} ({len(items)})", "\n".join(shown)]
    left_out = len(items) - len(shown)
    if left_out:
        blocks.append(count(left_out, f"more {noun}") + " left out.")
    return blocks


def as_code(text: str) -> str:
    """A code span whose fence is longer than any run of backticks inside it."""
    text = printable(text[:_MAX_TEXT])
    runs = re.findall("`+", text)
    if not runs:
        return f"`{text}`"
    fence = max(runs, key=len) + "`"
    return f"{fence} {text} {fence}"


def as_text(text: str) -> str:
    """Users' words are mixed with ours, so none may format, link, embed or mention.

    Quoted code stays code, and a link becomes code.
    """
    text = printable(text[:_MAX_TEXT])
    pieces = []
    done = 0
    for match in _QUOTED_OR_LINK.finditer(text):
        plain = _escape(text[done : match.start()])
        pieces.append(plain or " ")  # two code spans that touched would join their fences
        pieces.append(as_code(match["quoted"] or match["link"]))
        done = match.end()
    pieces.append(_escape(text[done:]))
    return "".join(pieces).strip()


def _escape(plain: str) -> str:
    """The text with a backslash before each piece of markup."""
    return _MARKUP.sub(r"\\\g<0>", plain)
