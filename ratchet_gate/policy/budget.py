"""Total what a change adds, and hold it to its limits."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ratchet_gate.detectors import BUDGET
from ratchet_gate.git.change import Change
from ratchet_gate.policy import counting, savings
from ratchet_gate.policy.marks import Mark
from ratchet_gate.result import Finding, Total, digest
from ratchet_gate.sources import Sources
from ratchet_gate.text import count

DEPENDENCY = "dep"
_LARGEST_FILES_NAMED = 3
_LIMITS = {
    "advise": {"new_files": 8, "new_deps": 3, "net_lines": 400},
    "guard": {"new_files": 3, "new_deps": 1, "net_lines": 150},
    "strict": {"new_files": 1, "new_deps": 0, "net_lines": 60},
}
_SINGULAR = {"new_files": "new file", "new_deps": "new dependency", "net_lines": "net line"}
_PLURAL = {"new_files": "new files", "new_deps": "new dependencies", "net_lines": "net lines"}
_ADVICE = {
    "new_files": "Put the code into files that exist, or split the change.",
    "new_deps": "Do without a dependency, or say why it is needed.",
    "net_lines": "Cut what the task does not need, delete what it replaces, or split the change.",
}


class Share(NamedTuple):
    """What one place adds to a total."""

    path: str
    line: int
    amount: int


def shares_of(
    change: Change,
    before: Sources,
    after: Sources,
    is_wanted: Callable[[str], bool],
    findings: Sequence[Finding],
) -> dict[str, list[Share]]:
    """Gives, for each total, the places that add to it."""
    files = counting.changed_files(change, before, after)

    added = [file for file in counting.new_files(files) if is_wanted(file.path)]
    added.sort(key=lambda file: len(file.new), reverse=True)  # an overrun names the first
    new_files = [Share(file.path, line=1, amount=1) for file in added]

    new_deps = []
    for finding in new_dependencies(findings):
        new_deps.append(Share(finding.path, finding.line, amount=1))

    net_lines = []
    for file in files:
        if is_wanted(file.path):
            line = counting.first_changed_line(file)
            amount = counting.net_lines(file, change)
            net_lines.append(Share(file.path, line, amount))

    return {"new_files": new_files, "new_deps": new_deps, "net_lines": net_lines}


def new_dependencies(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.tag == DEPENDENCY]


def added_and_removed(change: Change, before: Sources, after: Sources) -> tuple[int, int]:
    """Gives the two sides of the net lines. A line that moves within its file is on neither."""
    added = 0
    removed = 0
    for file in counting.changed_files(change, before, after):
        old = Counter(file.old)
        new = Counter(file.new)
        added += (new - old).total()
        removed += (old - new).total()
    return added, removed


def size_of(sources: Sources) -> tuple[int, int]:
    """Gives the number of source lines and of source files in a whole snapshot."""
    line_count = 0
    file_count = 0
    for path, data in sources.among(sources.snapshot.files).items():
        lines = counting.lines_of(data)
        line_count += len(lines)
        if counting.counts_as_file(path, lines):
            file_count += 1
    return line_count, file_count


def limits_for(
    mode: str, own_limits: Mapping[str, int], marks: Sequence[Mark] = ()
) -> dict[str, int]:
    """Gives the mode's limits, replaced by the team's own and raised by the marks."""
    limits = _LIMITS[mode].copy()
    for key, limit in own_limits.items():
        limits[key.replace("-", "_")] = limit
    for mark in marks:
        limits["new_files"] += mark.files
        limits["net_lines"] += mark.lines
    return limits


def totals(shares: Mapping[str, list[Share]], limits: Mapping[str, int]) -> dict[str, Total]:
    budget = {}
    for key, limit in limits.items():
        used = sum(share.amount for share in shares[key])
        budget[key] = Total(used, limit)
    return budget


def overruns(
    shares: Mapping[str, list[Share]], budget: Mapping[str, Total], findings: Sequence[Finding]
) -> list[Finding]:
    """`findings` are those that the report shows beside the overruns."""
    found = []
    for key, total in budget.items():
        if total.used > total.limit:
            found.append(_overrun(key, total, shares[key], findings))
    return found


def _overrun(
    key: str, total: Total, shares: Sequence[Share], findings: Sequence[Finding]
) -> Finding:
    """Reports a total that is over its limit, at the file that adds the most to it."""
    amounts: Counter[str] = Counter()
    for share in shares:
        amounts[share.path] += share.amount
    path, amount = amounts.most_common(1)[0]
    line = min(share.line for share in shares if share.path == path)

    used = count(total.used, _SINGULAR[key], _PLURAL[key])
    message = f"The change adds {used}; the limit is {total.limit}."
    if key == "net_lines":
        message += _what_findings_remove(findings, amounts, total) + _largest_files(amounts)
    elif len(amounts) > 1 and key == "new_files":
        message += " This is the largest."
    elif len(amounts) > 1:
        message += f" This file adds {amount}."

    return Finding(
        tag=BUDGET,
        grade="certain",
        path=path,
        line=line,
        end_line=line,
        symbol=key,
        message=message,
        advice=_ADVICE[key],
        shape=digest(key),
        about="total",
    )


def _what_findings_remove(findings: Sequence[Finding], amounts: Counter[str], total: Total) -> str:
    within_each_file = savings.by_file(findings) & amounts  # the smaller number, if above 0
    removable = min(within_each_file.total(), total.used)
    if not removable:
        return ""
    sentence = f" Fixing the findings would remove about {removable} of them"
    if total.used - removable <= total.limit:
        return f"{sentence}, which is enough."
    return f"{sentence}."


def _largest_files(amounts: Counter[str]) -> str:
    files = []
    for path, amount in amounts.most_common(_LARGEST_FILES_NAMED):
        if amount > 0:
            files.append(f"{path} (+{amount})")
    return f" It adds most to {', '.join(files)}."
