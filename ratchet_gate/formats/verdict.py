"""The sentences that open and close a report, in every format for people."""

from collections import Counter
from collections.abc import Iterator

from ratchet_gate.result import GRADES, Finding, Result
from ratchet_gate.text import count

TOTALS = {"new_files": "new files", "new_deps": "new deps", "net_lines": "net lines"}
_SCOPES = {
    "staged": "staged changes",
    "worktree": "worktree changes",
    "range": "commit range",
    "all": "audit of all files (no dependency or budget check)",
}


def heading(result: Result) -> str:
    return f"{_SCOPES[result.scope]}, {result.mode} mode"


def verdict(result: Result) -> tuple[str, str]:
    """The word Passed or Blocked, and the rest of the line: why, and how to go on."""
    if result.mode == "off":
        return "Passed", ", but the mode is off, so nothing was checked."
    if result.blocked:
        word, summary = "Blocked", f" by {' and '.join(_causes(result))}"
    else:
        word, summary = (
            "Passed",
            f" with {count(len(result.findings), 'warning')}" if result.findings else "",
        )
        if unchecked := {skipped.path for skipped in result.skipped}:
            summary += f", but {count(len(unchecked), 'file')} not fully checked"
    return word, " ".join([f"{summary}.", *_next_steps(result)])


def tally(result: Result) -> list[str]:
    return [
        f"{TOTALS[key]} {total.used}/{total.limit}" for key, total in (result.budget or {}).items()
    ]


def waivers(result: Result) -> list[str]:
    return [
        f"{number} waived by {by}"
        for by, number in Counter(waived.by for waived in result.waived).items()
    ]


def _causes(result: Result) -> Iterator[str]:
    if blocking := sum(map(result.blocks, result.findings)):
        yield count(blocking, "finding")
    if any(map(result.blocks, result.skipped)):
        yield "a malformed manifest"


def _next_steps(result: Result) -> Iterator[str]:
    if any(map(result.blocks, result.skipped)):
        yield "Repair the manifest, or `exclude` the file if it is none."
    if pressing := [
        finding for finding in result.findings if result.blocks(finding) or not result.blocked
    ]:
        ways = " or ".join(ways_to_keep(pressing, result))
        yield f"Fix what {'blocks' if result.blocked else 'is reported'}, or keep it with {ways}."
    if grades := {finding.grade for finding in result.findings if not result.blocks(finding)}:
        grade = min(grades, key=GRADES.index)
        is_strict = result.mode == "strict"
        yield (
            f"`--fail-on {grade}` would block on {grade} findings too."
            if is_strict
            else "Only strict mode blocks."
        )


def ways_to_keep(findings: list[Finding], result: Result) -> Iterator[str]:
    """Only those that would work: JSON has no comments, and a mark does not answer for code."""
    is_about_code = any(finding.grade != "certain" for finding in findings)
    takes_a_comment = any(
        f.tag != "budget" and not f.path.lower().endswith(".json") for f in findings
    )
    if result.scope == "all" or (is_about_code and not result.allows_comments):
        yield "`ratchet-gate baseline`"
    elif takes_a_comment and result.allows_comments:
        yield "`# ratchet-ignore: reason`"
    if result.scope != "all" and any(finding.grade == "certain" for finding in findings):
        yield f'`ratchet-gate accept "reason"{" --base BRANCH" if result.scope == "range" else ""}`'
