"""The `markdown` format: what a reviewer reads first."""

import re
from collections.abc import Iterator

from ratchet_gate.formats.verdict import TOTALS, heading, verdict
from ratchet_gate.result import GRADES, Finding, Result
from ratchet_gate.text import count, printable

# GitHub refuses a job summary over 1 MiB. Each of the four lists gets its share.
_LIST_BYTES = 240_000
_MAX_TEXT = 1000
_QUOTED_OR_LINK = re.compile(r"`([^`]+)`|([^\s`]*(?:\w://|www\.|@\w)[^\s`]*)")
# Inline syntax, emoji codes, and what would start a list or underline a heading.
_MARKUP = re.compile(r"[][\\`*_~<>&#|$]|:(?=\w+:)|(?<!\w)[+=-]|(?<=\d)[.)](?= )")


def render(result: Result) -> str:
    word, rest = verdict(result)
    blocks = [
        f"## ratchet-gate: {word.lower()}",
        f"{heading(result).capitalize()}. **{word}**{rest}",
    ]
    if result.budget:
        blocks.append("\n".join(_budget(result)))
    findings = sorted(result.findings, key=lambda finding: GRADES.index(finding.grade))
    waived = (f"- {_place(w.finding)}, by {w.by}: {as_text(w.reason)}" for w in result.waived)
    blocks += _section("Findings", "finding", [_finding(finding, result) for finding in findings])
    blocks += _section("Waived", "waiver", list(waived))
    blocks += _section("Notes", "note", [f"- {as_text(note)}" for note in result.notes])
    blocks += _section(
        "Not checked", "file", [f"- {as_code(s.path)}: {as_text(s.reason)}" for s in result.skipped]
    )
    return "\n\n".join(blocks)


def error(message: str) -> str:
    return f"## ratchet-gate: could not check\n\n{as_text(message)}"


def _budget(result: Result) -> Iterator[str]:
    yield from ("| Budget | Used | Limit | |", "|-|-:|-:|-|")
    for key, total in (result.budget or {}).items():
        over = f"**{total.used - total.limit} over**" if total.used > total.limit else ""
        yield f"| {TOTALS[key].capitalize()} | {total.used} | {total.limit} | {over} |"


def _finding(finding: Finding, result: Result) -> str:
    grade = finding.grade + ", **blocks**" * result.blocks(finding)
    see = "".join(f" See {as_code(f'{place.path}:{place.line}')}." for place in finding.related[:1])
    return f"- {_place(finding)} ({grade})\\\n  {as_text(finding.message)}{see}\\\n  {as_text(finding.advice)}"


def _place(finding: Finding) -> str:
    return (
        f"{as_code(f'{finding.path}:{finding.line}')} **{finding.tag}** {as_code(finding.symbol)}"
    )


def _section(title: str, noun: str, items: list[str]) -> list[str]:
    shown, size = [], 0
    for item in items:
        size += len(item.encode()) + 1
        if size <= _LIST_BYTES:
            shown.append(item)
    left_out = (
        [f"{count(len(items) - len(shown), f'more {noun}')} left out."] if shown != items else []
    )
    return [f"### {title} ({len(items)})", "\n".join(shown), *left_out] if items else []


def as_code(text: str) -> str:
    """A code span whose fence is longer than any run of backticks inside it."""
    text = printable(text[:_MAX_TEXT])
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def as_text(text: str) -> str:
    """Users' words are mixed with ours, so none may format, link, embed or mention. Quoted code stays code."""
    pieces = _QUOTED_OR_LINK.split(printable(text[:_MAX_TEXT]))
    plain = [_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces[::3]]
    code = [
        as_code(quoted or link) for quoted, link in zip(pieces[1::3], pieces[2::3], strict=True)
    ]
    # A space parts two code spans that would touch, which would join their fences.
    return (
        plain[0]
        + "".join(span + (after or " ") for span, after in zip(code, plain[1:], strict=True))
    ).strip()
