"""Set aside the findings that a comment, a docstring, a mark or the baseline answers for."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ratchet_gate.detectors import rule
from ratchet_gate.git.change import Change
from ratchet_gate.policy import baseline, baseline_tags, marks
from ratchet_gate.policy.ignores import Ignore
from ratchet_gate.result import Finding, Place, Waived


class WaiverFiles(NamedTuple):
    """What .ratchet/ says for a change."""

    entries: Sequence[baseline.Entry] = ()
    added_marks: Sequence[marks.Mark] = ()
    covered_tags: frozenset[str] | None = None  # by the baseline; None if there is none


def read_waiver_files(change: Change, with_baseline: bool = True) -> WaiverFiles:
    added = marks.added_by(change)  # in an audit too, so that a damaged one is found
    added_marks = [] if change.scope == "all" else list(added.values())
    if not with_baseline:
        return WaiverFiles(added_marks=added_marks)
    entries = baseline.parse(change.after.read(baseline.PATH))
    listed_tags = baseline_tags.read(change.after)
    covered_tags = listed_tags if baseline.PATH in change.after.files else None
    if change.before.files:  # a first commit or an audit has no earlier baseline or code
        # A rule's breach is weighed against the old code itself, so an entry could only hide more.
        entries = [entry for entry in _kept_by(change, entries) if entry.tag != rule.TAG]
    return WaiverFiles(entries, added_marks, covered_tags)


def _kept_by(change: Change, entries: Sequence[baseline.Entry]) -> list[baseline.Entry]:
    """The older entries that a change keeps. Those that it adds give no reason for its own code."""
    older: Counter[baseline.Entry] = Counter()
    for each in (change, *change.from_other_parents):
        older |= Counter(baseline.entries_before(each))
    shapes = Counter((entry.tag, entry.shape) for entry in entries)
    in_place = older & Counter(entries)
    kept = []
    for entry in [*in_place.elements(), *(older - in_place).elements()]:
        if shapes[entry.tag, entry.shape] > 0:
            shapes[entry.tag, entry.shape] -= 1
            kept.append(entry)
    return kept


def uncovered_tags(findings: Sequence[Finding], waiver_files: WaiverFiles) -> tuple[str, ...]:
    """Gives the findings' tags that the baseline does not cover. Without one, there are none."""
    if waiver_files.covered_tags is None:
        return ()
    tags = {finding.tag for finding in findings}
    return tuple(sorted(tags - waiver_files.covered_tags))


def by_place(ignores: Mapping[str, Sequence[Ignore]]) -> dict[Place, list[Ignore]]:
    """Gives the comments that cover each line, so that no finding has to try them all."""
    covering = defaultdict(list)
    for path, in_file in ignores.items():
        for ignore in in_file:
            for line in ignore.comment.covers:
                covering[Place(path, line)].append(ignore)
    return covering


def comment_for(finding: Finding, covering: Mapping[Place, Sequence[Ignore]]) -> Ignore | None:
    """Gives the first ignore comment that waives a finding, if there is one."""
    places = [] if finding.about == "removed check" else [Place(finding.path, finding.line)]
    if finding.about == "package":
        # A dependency may be declared in several places, and one reason is enough.
        places += finding.related
    elif finding.original:
        places.append(finding.original)  # a comment on either copy covers the pair
    for place in places:
        for ignore in covering.get(place, ()):
            if ignore.waives(finding.tag, place.line):
                return ignore
    return None


def waive(
    found: Sequence[Finding],
    baseline_candidates: Sequence[Finding],
    ignores: Mapping[str, Sequence[Ignore]],
    waiver_files: WaiverFiles,
    *,
    is_audit: bool,
) -> tuple[list[Finding], list[Waived]]:
    """Divides `found` into the findings that remain and those that are waived.

    A baseline entry covers one finding: the first of `baseline_candidates` that fits it. Those
    also include findings that are not reported, so that a new copy cannot take an old one's entry.
    """
    covering = by_place(ignores)
    uncommented = [each for each in baseline_candidates if not comment_for(each, covering)]
    without_reason = [each for each in uncommented if not each.justification]
    in_baseline = baseline.match(waiver_files.entries, without_reason, is_audit=is_audit)
    in_baseline = baseline.with_pieces(in_baseline, without_reason)
    marked = _marked([each for each in found if not comment_for(each, covering)], waiver_files)

    remaining = []
    waived = []
    for finding in found:
        comment = comment_for(finding, covering)
        if comment:
            waived.append(Waived(finding, "comment", comment.reason))
        elif finding.justification:
            waived.append(Waived(finding, finding.justification.by, finding.justification.reason))
        elif finding in marked:
            waived.append(Waived(finding, "mark", marked[finding].reason))
        elif finding in in_baseline:
            reason = f"accepted in {baseline.PATH}"
            waived.append(Waived(finding, "baseline", reason, has_fix=bool(finding.fix)))
        else:
            remaining.append(finding)
    return remaining, waived


def _marked(found: Sequence[Finding], waiver_files: WaiverFiles) -> dict[Finding, marks.Mark]:
    """As in an audit, all the findings that a mark lists are in sight."""
    marked: dict[Finding, marks.Mark] = {}
    for mark in waiver_files.added_marks:
        left = [each for each in found if each not in marked]
        packages = [each for each in left if each.about == "package" and each.symbol in mark.deps]
        listed = baseline.match(mark.findings, left, is_audit=True)
        marked |= dict.fromkeys([*packages, *listed], mark)
    return marked
