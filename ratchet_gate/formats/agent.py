"""What a coding agent is told. It is worded as facts, since an agent may take commands for an injection."""

from collections.abc import Iterable, Mapping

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
It reports new dependencies, functions that only forward a call, interfaces with one implementation, home-made \
email validators, and code that the repository, the standard library or the browser already has.
Tests and docs are free, and deleted lines make room."""


def briefing(mode: str, limits: Mapping[str, int]) -> str:
    allowed = ", ".join(f"{TOTALS[key]} {limit}" for key, limit in limits.items())
    opening = (
        f"ratchet-gate checks each edit here, in {mode} mode. The limits for one change: {allowed}."
    )
    return f"{opening} {_EFFECTS[mode]}\n{_RULES}"


def report(result: Result) -> str:
    findings = sorted(result.findings, key=result.blocks, reverse=True)
    skipped = [f"{each.path} was not fully checked: {each.reason}" for each in result.skipped]
    opening = f"ratchet-gate, {result.mode} mode. The change so far: {', '.join(tally(result))}."
    return "\n".join([opening, *_listed([*map(_line, findings), *skipped, *result.notes])])


def blockers(result: Result) -> str:
    """The short form, to stand beside a report."""
    blocking = (f"{f.path}:{f.line} {f.message}" for f in result.findings if result.blocks(f))
    return "\n".join(["ratchet-gate blocks this change.", *_listed(blocking), way_out(result)])


def way_out(result: Result) -> str:
    ways = " or ".join(
        ways_to_keep([finding for finding in result.findings if result.blocks(finding)], result)
    )
    keep = f" What the task needs can stay with {ways}; the user sees that reason." if ways else ""
    return f"It passes once what blocks is fixed.{keep}"


def _line(finding: Finding) -> str:
    see = "".join(f" See {place.path}:{place.line}." for place in finding.related[:1])
    label = f"{finding.tag} ({finding.grade})"
    return f"{finding.path}:{finding.line} {label}: {finding.message}{see} Fix: {finding.advice}"


def _listed(items: Iterable[str]) -> list[str]:
    lines = [f"- {printable(item)[:_MAX_LINE]}" for item in items]
    size = 0
    for number, line in enumerate(lines):
        if (size := size + len(line) + 1) > _MAX_LIST:
            return [
                *lines[:number],
                f"- {len(lines) - number} more, which `ratchet-gate --worktree` shows.",
            ]
    return lines
