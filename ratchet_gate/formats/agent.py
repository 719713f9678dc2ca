"""What a coding agent is told.

It is worded as facts, since an agent may take commands for an injection.
"""

from collections.abc import Sequence

from ratchet_gate.detectors import BUDGET
from ratchet_gate.formats.findings import blocking, message_with_place
from ratchet_gate.formats.verdict import TOTALS, on_fixable, tally, ways_to_keep, with_disabled
from ratchet_gate.policy.budget import DEPENDENCY, limits_for
from ratchet_gate.policy.config import Config
from ratchet_gate.result import Finding, Result
from ratchet_gate.text import printable

_MAX_LINE = 700
_MAX_LIST = 4000  # an answer holds up to two lists, and Claude Code cuts it at 10,000 characters
_RULES = """\
It reports new dependencies, pasted code, code that nothing uses, guards against what cannot \
happen, functions that only forward a call, interfaces with one implementation, home-made email \
validators, and code that the repository, the standard library or the browser already has.
Tests and docs are free, and deleted lines make room."""


def briefing(config: Config) -> str:
    title = f"ratchet-gate checks each edit here, in {config.mode} mode"
    limits = limits_for(config.mode, config.budget)
    allowed = ", ".join(f"{TOTALS[key]} {limit}" for key, limit in limits.items())
    return (
        f"{with_disabled(title, config.disabled_for_run)}. "
        f"The limits for one change: {allowed}. {_effect(config)}\n{_RULES}"
    )


def _effect(config: Config) -> str:
    if config.mode == "advise":
        return "Nothing is blocked."
    if config.mode == "guard":
        return "Going over a limit gives a warning."
    never_block = {*config.warn, *config.disable}
    if BUDGET in never_block and DEPENDENCY in never_block:
        return "Neither going over a limit nor adding a dependency blocks the change."
    if BUDGET in never_block:
        return "Adding a dependency blocks the change, but going over a limit does not."
    if DEPENDENCY in never_block:
        return "Going over a limit blocks the change."
    return "Going over a limit, or adding a dependency, blocks the change."


def report(result: Result) -> str:
    totals = ", ".join(tally(result))
    title = with_disabled(f"ratchet-gate, {result.mode} mode", result.disabled)
    opening = f"{title}. The change so far: {totals}."
    blocking_first = sorted(result.findings, key=result.blocks, reverse=True)
    items = [_describe(finding, result) for finding in blocking_first]
    for skipped in result.skipped:
        items.append(f"{skipped.path} was not fully checked: {skipped.reason}")
    items.extend(result.notes)
    return "\n".join([opening, *_bullets(items), *on_fixable(result)])


def blockers(result: Result) -> str:
    """The short form, to stand beside a report."""
    items = [f"{finding.path}:{finding.line} {finding.message}" for finding in blocking(result)]
    opening = with_disabled("ratchet-gate blocks this change", result.disabled)
    return "\n".join([f"{opening}.", *_bullets(items), way_out(result)])


def way_out(result: Result) -> str:
    text = "It passes once what blocks is fixed."
    ways = ways_to_keep(blocking(result), result)
    if ways:
        text += f" What the task needs can stay with {ways}; the user sees that reason."
    return text


def _describe(finding: Finding, result: Result) -> str:
    grade = finding.grade
    if result.only_warns(finding):
        grade += ", only warns"
    label = f"{finding.path}:{finding.line} {finding.tag} ({grade})"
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
