"""What a coding agent is told.

It is worded as facts, since an agent may take commands for an injection.
"""

from collections.abc import Mapping, Sequence

from ratchet_gate.formats.findings import blocking, message_with_place
from ratchet_gate.formats.verdict import TOTALS, tally, ways_to_keep
from ratchet_gate.result import Finding, Result
from ratchet_gate.text import printable

_MAX_LINE = 700
_MAX_LIST = 4000  # an answer holds up to two lists, and Claude Code cuts it at 10,000 characters
_EFFECTS = {
    "advise": "Nothing is blocked.",
    "guard": "Going over a limit gives a warning.",
    "strict": "Going over a limit, or adding a dependency, blocks the change.",
}
_RULES = """\
It reports new dependencies, functions that only forward a call, interfaces with one \
implementation, home-made email validators, and code that the repository, the standard library \
or the browser already has.
Tests and docs are free, and deleted lines make room."""


def briefing(mode: str, limits: Mapping[str, int]) -> str:
    allowed = ", ".join(f"{TOTALS[key]} {limit}" for key, limit in limits.items())
    return (
        f"ratchet-gate checks each edit here, in {mode} mode. "
        f"The limits for one change: {allowed}. {_EFFECTS[mode]}\n{_RULES}"
    )


def report(result: Result) -> str:
    totals = ", ".join(tally(result))
    opening = f"ratchet-gate, {result.mode} mode. The change so far: {totals}."
    blocking_first = sorted(result.findings, key=result.blocks, reverse=True)
    items = [_describe(finding) for finding in blocking_first]
    for skipped in result.skipped:
        items.append(f"{skipped.path} was not fully checked: {skipped.reason}")
    items.extend(result.notes)
    return "\n".join([opening, *_bullets(items)])


def blockers(result: Result) -> str:
    """The short form, to stand beside a report."""
    items = [f"{finding.path}:{finding.line} {finding.message}" for finding in blocking(result)]
    return "\n".join(["ratchet-gate blocks this change.", *_bullets(items), way_out(result)])


def way_out(result: Result) -> str:
    text = "It passes once what blocks is fixed."
    ways = ways_to_keep(blocking(result), result)
    if ways:
        text += f" What the task needs can stay with {ways}; the user sees that reason."
    return text


def _describe(finding: Finding) -> str:
    label = f"{finding.path}:{finding.line} {finding.tag} ({finding.grade})"
    return f"{label}: {message_with_place(finding)} Fix: {finding.advice}"


def _bullets(items: Sequence[str]) -> list[str]:
    """A line for each item that fits, and then one that counts the rest."""
    lines: list[str] = []
    size = 0
    for item in items:
        line = f"- {printable(item)[:_MAX_LINE]}"
        size += len(line + "\n")
        if size > _MAX_LIST:
            left_out = len(items) - len(lines)
            lines.append(f"- {left_out} more, which `ratchet-gate --worktree` shows.")
            break
        lines.append(line)
    return lines
