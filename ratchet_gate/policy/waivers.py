"""Set aside the findings that a comment, a mark or the baseline answers for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ratchet_gate.git.change import Change
from ratchet_gate.policy import baseline, marks
from ratchet_gate.policy.ignores import Ignore
from ratchet_gate.result import Finding, Place, Waived


@dataclass(frozen=True)
class WaiverFiles:
    """What .ratchet/ says for a change."""

    entries: Sequence[baseline.Entry] = ()
    added_marks: Sequence[marks.Mark] = ()


def read_waiver_files(change: Change) -> WaiverFiles:
    added = list(marks.added_by(change).values())  # in an audit too, so that a damaged one is found
    return WaiverFiles(
        baseline.parse(change.after.read(baseline.PATH)), added if change.scope != "all" else ()
    )


def comment_for(finding: Finding, ignores: Mapping[str, Sequence[Ignore]]) -> Ignore | None:
    # A dependency may be declared in several places, and one reason is enough.
    places = [
        Place(finding.path, finding.line),
        *(finding.related if finding.about == "package" else ()),
    ]
    covering = (
        each
        for at in places
        for each in ignores.get(at.path, ())
        if each.waives(finding.tag, at.line)
    )
    return next(covering, None)


def waive(
    found: Sequence[Finding],
    claimants: Sequence[Finding],
    ignores: Mapping[str, Sequence[Ignore]],
    stored: WaiverFiles,
) -> tuple[list[Finding], list[Waived]]:
    """What remains, and what is waived. The baseline serves `claimants` in their order."""
    accepted = baseline.match(stored.entries, [f for f in claimants if not comment_for(f, ignores)])
    marked = {name: mark for mark in stored.added_marks for name in mark.deps}
    remaining, waived = [], []
    for finding in found:
        if comment := comment_for(finding, ignores):
            waived.append(Waived(finding, "comment", comment.reason))
        elif finding.about == "package" and finding.symbol in marked:
            waived.append(Waived(finding, "mark", marked[finding.symbol].reason))
        elif finding in accepted:
            waived.append(Waived(finding, "baseline", f"accepted in {baseline.PATH}"))
        else:
            remaining.append(finding)
    return remaining, waived
