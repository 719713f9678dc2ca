"""What a coding agent and its user are told.

It is worded as facts, since an agent may take commands for an injection.
"""

from collections import defaultdict
from collections.abc import Sequence

from ratchet_gate.detectors import BUDGET, rule
from ratchet_gate.formats.findings import blocking, message_with_place, strongest_first
from ratchet_gate.formats.verdict import TOTALS, on_fixable, tally, ways_to_keep, with_disabled
from ratchet_gate.policy.budget import DEPENDENCY, limits_for
from ratchet_gate.policy.config import Config
from ratchet_gate.result import GRADES, Finding, Result, Skipped
from ratchet_gate.text import listed, printable

# Of one text. An answer holds up to two. Claude Code cuts at 10,000 characters, Codex at about
# 2,500 tokens, and Copilot at 10 KB for all hooks together.
MOST_BYTES = 4400
BLOCKED = "That is blocked."
FOR_SUBAGENT = (
    "The working tree is shared, so this may be another agent's work. "
    "Either way, only the next message is handed back, so it needs the task's whole answer."
)
_MOST_BYTES_OF_ITEM = 700
_MOST_BYTES_OF_FAILURE = 1000
_MOST_NAMED = 20
_MORE = "more, which `ratchet-gate --worktree` shows."
_MORE_UNPUSHED = "more, which `ratchet-gate --base REMOTE_BRANCH` shows."
_RULES = """\
It reports new dependencies, pasted code, code that nothing uses, guards against what cannot \
happen, functions that only forward a call, interfaces with one implementation, home-made email \
validators, leftover files, and code that the repository, the standard library or the browser \
already has. It also reports tests that prove nothing, and old tests, settings, hooks and CI \
steps that a change loosens.
Tests and docs do not count towards the limits, and deleted lines make room."""


def briefing(config: Config) -> str:
    title = f"ratchet-gate checks each edit here, in {config.mode} mode"
    limits = limits_for(config.mode, config.budget)
    allowed = ", ".join(f"{TOTALS[key]} {limit}" for key, limit in limits.items())
    opening = (
        f"{with_disabled(title, config.disabled_for_run)}. "
        f"The limits for one change: {allowed}. {_effect(config)}\n{_RULES}"
    )
    if not config.rules or rule.TAG in config.disable:
        return opening
    items = [f"{each.id}: {each.why}" for each in config.rules]
    opening += "\nIt also checks this team's own rules, which `ratchet-gate explain ID` shows:"
    return _fitted(opening, items, [], 2 * MOST_BYTES, "more, which the gate's settings list.")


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


def could_not_check(message: str) -> str:
    return f"ratchet-gate could not check: {_shortened(message, _MOST_BYTES_OF_FAILURE)}"


def report(result: Result, room: int, *closing: str) -> str:
    """It takes no more than `room` bytes."""
    findings = _most_useful_first(result)
    items = [_describe(finding, result) for finding in findings if result.blocks(finding)]
    items += unchecked(result.skipped)
    items += [_describe(finding, result) for finding in findings if not result.blocks(finding)]
    items += result.notes
    return _fitted(_opening(result), items, [*on_fixable(result), *closing], room)


def blockers(result: Result, room: int) -> str:
    """The short form, to stand beside a report."""
    findings = filter(result.blocks, _most_useful_first(result))
    items = [f"{finding.path}:{finding.line} {finding.message}" for finding in findings]
    opening = with_disabled("ratchet-gate blocks this change", result.disabled)
    return _fitted(f"{opening}.", items, [_way_out(result)], room)


def is_blocked(result: Result) -> str:
    return f"{BLOCKED} {_way_out(result)}"


def for_user(result: Result, unpushed: Sequence[str], room: int) -> str:
    """It takes up to twice `room`. Findings get half at most, so that they crowd out no waiver."""
    parts = []
    left = 2 * room
    if result.findings or result.skipped:
        opening = _opening(result)
        if result.blocked:
            opening += " It is still blocked."
        others = [each for each in _most_useful_first(result) if not each.is_of_check]
        items = [*unchecked(result.skipped), *on_checks(result.findings, result)]
        items += [describe_briefly(each, result) for each in others]
        parts.append(_fitted(opening, items, on_fixable(result), room))
        left -= _size(parts)
    if notes := notes_for_user(result):
        opening = "ratchet-gate notes these waivers and settings:"
        parts.append(_fitted(opening, notes, [], left // 2 if unpushed else left))
        left -= _size(parts[-1:])
    if unpushed:
        opening = "ratchet-gate, on the commits that are not pushed yet:"
        parts.append(_fitted(opening, unpushed, [], left, _MORE_UNPUSHED))
    return "\n".join(parts)


def notes_for_user(result: Result) -> list[str]:
    names = [f"`{each.finding.symbol}`" for each in result.waived if each.finding.is_of_check]
    waived = f"These checks are looser, with a reason: {listed(names, _MOST_NAMED)}."
    return [waived, *result.notes] if names else list(result.notes)


def on_checks(findings: Sequence[Finding], result: Result) -> list[str]:
    """One item for each file, so that there is room to name them all."""
    by_file = defaultdict(list)
    for finding in strongest_first(findings):
        if finding.is_of_check:
            by_file[finding.path].append(finding)
    items = []
    for first, *others in by_file.values():
        names = listed([f"`{each.symbol}`" for each in others], _MOST_NAMED)
        items.append(describe_briefly(first, result) + (f" See also {names}." if names else ""))
    return items


def describe_briefly(finding: Finding, result: Result) -> str:
    effect = "blocks" if result.blocks(finding) else "warns"
    return f"{finding.path}:{finding.line} {finding.tag} ({effect}): {finding.message}"


def _opening(result: Result) -> str:
    title = with_disabled(f"ratchet-gate, {result.mode} mode", result.disabled)
    return f"{title}. The change so far: {', '.join(tally(result))}."


def _way_out(result: Result) -> str:
    text = "It passes once what blocks is fixed."
    ways = ways_to_keep(blocking(result), result)
    if ways:
        text += f" What the task needs can stay with {ways}; the user sees that reason."
    return text


def _most_useful_first(result: Result) -> list[Finding]:
    """What blocks; then the surest; of those the totals, which are few; then the largest saving."""

    def rank(finding: Finding) -> tuple[bool, int, bool, int]:
        grade = GRADES.index(finding.grade)
        return not result.blocks(finding), grade, finding.about != "total", -finding.lines

    return sorted(result.findings, key=rank)


def unchecked(skipped: Sequence[Skipped]) -> list[str]:
    return [f"{each.path} was not fully checked: {each.reason}" for each in skipped]


def _describe(finding: Finding, result: Result) -> str:
    grade = finding.grade
    if result.only_warns(finding):
        grade += ", only warns"
    label = f"{finding.path}:{finding.line} {finding.tag} ({grade})"
    return f"{label}: {message_with_place(finding)} Fix: {finding.advice}"


def _fitted(
    opening: str, items: Sequence[str], closing: Sequence[str], room: int, more: str = _MORE
) -> str:
    """The opening and the closing always stand. Items that do not fit between them are counted."""
    room -= _size([opening, f"- {len(items)} {more}", *closing])
    lines: list[str] = []
    for item in items:
        line = f"- {_shortened(item, _MOST_BYTES_OF_ITEM)}"
        room -= _size([line])
        if room < 0:
            lines.append(f"- {len(items) - len(lines)} {more}")
            break
        lines.append(line)
    return "\n".join([opening, *lines, *closing])


def _size(lines: Sequence[str]) -> int:
    return sum(len(line.encode()) + len("\n") for line in lines)


def _shortened(text: str, most_bytes: int) -> str:
    data = printable(text).encode()
    if len(data) <= most_bytes:
        return data.decode()
    return data[:most_bytes].decode(errors="ignore") + "..."
