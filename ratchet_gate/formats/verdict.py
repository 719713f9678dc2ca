"""The sentences that open and close a report, in every format for people."""

from ratchet_gate.formats.plain import count
from ratchet_gate.result import Result, at_least

TOTALS = {"new_files": "new files", "new_deps": "new deps", "net_lines": "net lines"}
_SCOPES = {
    "staged": "staged changes",
    "worktree": "worktree changes",
    "range": "commit range",
    "all": "audit of all files (no dependency or budget check)",
}
_ACCEPT = '`ratchet-gate accept "reason"`'


def heading(result: Result) -> str:
    return f"{_SCOPES[result.scope]}, {result.mode} mode"


def verdict(result: Result) -> tuple[str, str]:
    """The word Passed or Blocked, and the rest of the line: why, and how to go on."""
    if result.mode == "off":
        return "Passed", ", but the mode is off, so nothing was checked."
    steps = _next_steps(result)
    if result.blocked:
        blocking = sum(map(result.blocks, result.findings))
        causes = [count(blocking, "finding")] * bool(blocking) + [
            "a malformed manifest"
        ] * result.has_malformed_manifest
        return "Blocked", " ".join([f" by {' and '.join(causes)}.", *steps])
    warnings = f" with {count(len(result.findings), 'warning')}" * bool(result.findings)
    unchecked = f", but {count(len({s.path for s in result.skipped}), 'file')} not fully checked" * bool(result.skipped)
    return "Passed", " ".join([f"{warnings}{unchecked}.", *steps])


def _next_steps(result: Result) -> list[str]:
    blocking = [finding for finding in result.findings if result.blocks(finding)]
    pressing = blocking if result.blocked else result.findings
    ways = []
    if result.scope == "all":
        ways += ["`ratchet-gate baseline`"] * bool(pressing)
    else:
        if any(finding.tag != "budget" and not finding.path.lower().endswith(".json") for finding in pressing):
            needs_baseline = any(finding.grade != "certain" for finding in pressing)
            ways += (
                ["`# ratchet-ignore: reason`"]
                if result.allows_comments
                else ["`ratchet-gate baseline`"] * needs_baseline
            )
        if any(finding.grade == "certain" for finding in pressing):
            ways.append(_ACCEPT)
    steps = ["Repair the manifest, or exclude it if it is none."] * (result.blocked and result.has_malformed_manifest)
    steps += [f"Fix what {'blocks' if blocking else 'is reported'}, or keep it with {' or '.join(ways)}."] * bool(ways)
    if lower := {finding.grade for finding in result.findings if not result.blocks(finding)}:
        grade = "likely" if any(at_least(grade, "likely") for grade in lower) else "heuristic"
        is_strict = result.mode == "strict"
        steps.append(
            f"`--fail-on {grade}` would block on {grade} findings too." if is_strict else "Only strict mode blocks."
        )
    return steps
