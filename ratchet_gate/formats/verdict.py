"""The sentences that open and close a report, in every format for people."""

from collections import Counter
from collections.abc import Sequence

from ratchet_gate.formats.findings import blocking, strongest_first
from ratchet_gate.policy.baseline_tags import command_to_add
from ratchet_gate.result import Finding, Result
from ratchet_gate.text import count

TOTALS = {"new_files": "new files", "new_deps": "new deps", "net_lines": "net lines"}
DISABLED = "disabled for this run"
_ACCEPTED_BY_DEFAULT = ("total", "package")
_SCOPES = {
    "staged": "staged changes",
    "worktree": "worktree changes",
    "range": "commit range",
    "all": "audit of all files (no dependency or budget check)",
}


def heading(result: Result) -> str:
    more = " and the branch's commits" if result.has_earlier_commits else ""
    return f"{_SCOPES[result.scope]}{more}, {result.mode} mode"


def on_disabled(tags: Sequence[str]) -> str:
    return f"{DISABLED}: {', '.join(tags)}"


def with_disabled(first_line: str, tags: Sequence[str]) -> str:
    """A report's first line names the tags that `--disable` and RATCHET_DISABLE turn off."""
    if not tags:
        return first_line
    return f"{first_line} ({on_disabled(tags)})"


def verdict(result: Result) -> tuple[str, str]:
    """A report's last line: Passed or Blocked, which can stand out, and the rest."""
    if result.mode == "off":
        return "Passed", ", but the mode is off, so nothing was checked."
    if result.blocked:
        return "Blocked", " ".join([f"{_why_blocked(result)}.", *_next_steps(result)])
    return "Passed", " ".join([f"{_reservations(result)}.", *_next_steps(result)])


def tally(result: Result) -> list[str]:
    """Each total against its limit, as in "new files 2/3"."""
    totals = result.budget or {}
    return [f"{TOTALS[key]} {total.used}/{total.limit}" for key, total in totals.items()]


def waivers(result: Result) -> list[str]:
    numbers = Counter(waived.by for waived in result.waived)
    return [f"{number} waived by {means}" for means, number in numbers.items()]


def on_fixable(result: Result) -> list[str]:
    fixable = sum(finding.fixable for finding in result.findings)
    if not fixable:
        return []
    return [f"{_command('--fix', result)} can fix {count(fixable, 'finding')}."]


def on_unsafe_fixes(result: Result) -> list[str]:
    """Never for an agent."""
    number = sum(finding.fix == "unsafe" for finding in result.findings)
    if not number:
        return []
    fixes = count(number, "unsafe fix", "unsafe fixes")
    return [f"`--fix` leaves out {fixes}, which {_command('--diff --unsafe-fixes', result)} shows."]


def on_undo(result: Result) -> list[str]:
    """The command comes last, with nothing after it to copy by mistake."""
    if not result.undo_command:
        return []
    return [f"To undo the fixes, run this in the repository's root: {result.undo_command}"]


def _command(flags: str, result: Result) -> str:
    """It must reach the findings that were counted, and no others."""
    if result.has_paths or not result.has_baseline:
        return f"`{flags}` with the same arguments"
    if result.disabled:
        flags += f" --disable {','.join(result.disabled)}"
    scope = "--base BRANCH" if result.scope == "range" else f"--{result.scope}"
    return f"`ratchet-gate {scope} {flags}`"


def _why_blocked(result: Result) -> str:
    causes = []
    findings = blocking(result)
    if findings:
        causes.append(count(len(findings), "finding"))
    if any(map(result.blocks, result.skipped)):
        causes.append("a malformed manifest")
    return " by " + " and ".join(causes or ["what git holds, which is not fixed yet"])


def _reservations(result: Result) -> str:
    """What follows the word Passed. It is empty if all is well."""
    text = ""
    if result.findings:
        text += f" with {count(len(result.findings), 'warning')}"
    unchecked = {skipped.path for skipped in result.skipped}
    if unchecked:
        text += f", but {count(len(unchecked), 'file')} not fully checked"
    return text


def _next_steps(result: Result) -> list[str]:
    steps = []
    if any(map(result.blocks, result.skipped)):
        steps.append("Repair the manifest, or `exclude` the file if it is none.")

    blockers = blocking(result)
    if result.findings and result.scope == "all" and not result.has_baseline:
        steps.append("Once you have fixed some, run `ratchet-gate baseline --prune`.")
    elif blockers:
        steps.append(f"Fix what blocks, or keep it with {ways_to_keep(blockers, result)}.")
    elif result.findings and not result.blocked:
        ways = ways_to_keep(result.findings, result)
        steps.append(f"Fix what is reported, or keep it with {ways}.")
    return steps + on_fixable(result) + on_unsafe_fixes(result) + _why_warnings_pass(result)


def _why_warnings_pass(result: Result) -> list[str]:
    could_block = []
    warning_tags = set()
    for finding in result.findings:
        if result.only_warns(finding):
            warning_tags.add(finding.symbol if finding.only_warns else finding.tag)
        elif not result.would_block_branch(finding):
            could_block.append(finding)

    reasons = []
    if any(result.would_block_branch(each) and not result.blocks(each) for each in result.findings):
        reasons.append("New public code that is unused passes a commit, but will block the branch.")
    if could_block and result.mode == "strict":
        grade = strongest_first(could_block)[0].grade
        reasons.append(f"`--fail-on {grade}` would block on {grade} findings too.")
    elif could_block:
        reasons.append("Only strict mode blocks.")
    if warning_tags:
        reasons.append(f"Findings of {', '.join(sorted(warning_tags))} only warn here.")
    return reasons


def ways_to_keep(findings: Sequence[Finding], result: Result) -> str:
    """The waivers that would work for these findings, joined by "or"."""
    if result.uncovered and all(finding.tag in result.uncovered for finding in findings):
        return command_to_add(result.uncovered)
    if result.scope == "all":
        return "`ratchet-gate baseline`"

    ways = []
    accept = 'ratchet-gate accept "reason"' + (" --base BRANCH" if result.scope == "range" else "")
    commented = set(filter(_takes_a_comment, findings)) if result.allows_comments else set()
    if commented:
        ways.append("`# ratchet-ignore: reason`")
    if any(each.about in _ACCEPTED_BY_DEFAULT for each in findings):
        ways.append(f"`{accept}`")
    others = [each for each in findings if each.about not in _ACCEPTED_BY_DEFAULT]
    if tags := sorted({each.tag for each in others if each not in commented}):
        ways.append(f"`{accept} --tag {','.join(tags)}`")
    return " or ".join(ways)


def _takes_a_comment(finding: Finding) -> bool:
    """A total or a file has no line of its own, and JSON has no comments."""
    return finding.about in ("code", "package") and not finding.path.lower().endswith(".json")
