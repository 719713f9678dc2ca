"""Name whatever a change adds that loosens the gate."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from ratchet_gate import paths
from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.policy import baseline, baseline_tags
from ratchet_gate.policy.ignores import Ignore
from ratchet_gate.policy.marks import Mark
from ratchet_gate.result import Finding, Waived
from ratchet_gate.sources import Sources
from ratchet_gate.sources.generated import has_generated_header
from ratchet_gate.text import decode, listed

_MOST_NAMED = 20
# A line of .gitattributes that takes files out of the check, as in `api/** linguist-generated`.
_EXEMPTING_RULE = re.compile(
    r"^[^#\n].*[ \t]linguist-(?:generated|vendored|documentation)(?!=false).*", re.MULTILINE
)


def on_ignores(
    new: Mapping[str, Sequence[Ignore]],
    old: Sequence[Ignore],
    at_work: Collection[object] | None,
    *,
    are_allowed: bool,
) -> Iterator[str]:
    """Names each ignore comment that a change adds.

    `at_work` holds those that waive something. An audit passes None, and hears only of faulty ones.
    """
    for path, ignore in _added_ignores(new, old):
        comment = f"ignore comment at {path}:{ignore.comment.line}"
        if not are_allowed:
            yield f"The {comment} waives nothing, because ignore-comments = false."
        elif ignore.fault:
            yield f"The {comment} {ignore.fault}"
        elif at_work is None:
            continue
        elif ignore in at_work:
            yield f"This change adds an {comment}: {ignore.reason}"
        else:
            yield (
                f"This change adds an {comment}, which covers none of its findings. "
                f"Delete it, unless it is for older code: {ignore.reason}"
            )


def on_older_ignores(
    new: Mapping[str, Sequence[Ignore]], old: Sequence[Ignore], covered: Mapping[Finding, Ignore]
) -> Iterator[str]:
    """Names the new code that is let through by a comment which was there before."""
    added = {ignore for _, ignore in _added_ignores(new, old)}
    for finding, ignore in covered.items():
        if ignore not in added:
            yield (
                f"An older ignore comment waives the {finding.tag} finding on `{finding.symbol}` "
                f"at {finding.path}:{finding.line}: {ignore.reason}"
            )


def _added_ignores(
    new: Mapping[str, Sequence[Ignore]], old: Sequence[Ignore]
) -> Iterator[tuple[str, Ignore]]:
    """Each old comment accounts for one new comment that says the same, wherever that is now."""
    there_before = Counter((ignore.tags, ignore.reason) for ignore in old)
    for path in sorted(new):
        for ignore in new[path]:
            wording = (ignore.tags, ignore.reason)
            if there_before[wording] > 0:
                there_before[wording] -= 1
            else:
                yield path, ignore


def on_justifications(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        if said := finding.justification:
            yield (
                f"A {said.by} waives the {finding.tag} finding on `{finding.symbol}` "
                f"at {finding.path}:{finding.line}: {said.reason}"
            )


def on_marks(added: Sequence[Mark]) -> Iterator[str]:
    for mark in added:
        yield f"This change adds a mark that {allowance(mark)}: {mark.reason}"


def allowance(mark: Mark) -> str:
    """Says what a mark does, as in "raises the limit on lines by 40, and accepts httpx"."""
    raised = []
    if mark.lines:
        raised.append(f"on lines by {mark.lines}")
    if mark.files:
        raised.append(f"on files by {mark.files}")
    accepted = ", ".join(mark.deps)

    effects = []
    if raised:
        effects.append("raises the limit " + " and ".join(raised))
    if accepted:
        effects.append(f"accepts {accepted}")
    if mark.findings:
        names = [f"{entry.tag} `{entry.symbol}`" for entry in mark.findings]
        effects.append(f"waives {listed(names, _MOST_NAMED)}")
    if not effects:
        return "allows nothing more"
    return ", and ".join(effects)


def on_settings(old: Mapping[str, Any], new: Mapping[str, Any], effect: str) -> Iterator[str]:
    """Names each setting that differs. `effect` is a sentence on when the new value applies."""
    old_rules = {rule.id: rule for rule in old.get("rules", ())}
    new_rules = {rule.id: rule for rule in new.get("rules", ())}
    for name in old_rules | new_rules:
        if name not in old_rules:
            yield f"This change adds the rule {name}. {effect}"
        elif name not in new_rules:
            yield f"This change removes the rule {name}. {effect}"
        elif old_rules[name] != new_rules[name]:
            yield f"This change edits the rule {name}. {effect}"
    for key in sorted((old.keys() | new.keys()) - {"rules"}):
        if key not in new:
            yield f"This change removes the setting {key}. {effect}"
        elif old.get(key) != new[key]:
            yield f"This change sets {key} = {json.dumps(new[key])}. {effect}"


def on_baseline(change: Change) -> Iterator[str]:
    yield from _on_added_entries(change)
    yield from _on_dropped_tags(change)


def _on_added_entries(change: Change) -> Iterator[str]:
    if baseline.PATH not in change.written:
        return
    try:
        entries = baseline.parse(change.after.read(baseline.PATH))
    except GateError:  # in a past commit
        return
    old = Counter((entry.tag, entry.shape) for entry in baseline.entries_before(change))
    new = Counter((entry.tag, entry.shape) for entry in entries)
    added = new - old
    added_tags = Counter(tag for tag, _shape in added.elements())
    if added_tags:
        counts = [f"{number} {tag}" for tag, number in sorted(added_tags.items())]
        effect = " That waives nothing that it adds itself." if change.before.files else ""
        yield f"This change adds to the baseline: {', '.join(counts)}.{effect}"


def _on_dropped_tags(change: Change) -> Iterator[str]:
    if baseline_tags.PATH not in change.paths:
        return
    if change.after.files.keys().isdisjoint([baseline.PATH, baseline_tags.PATH]):
        return  # with no baseline, every tag blocks
    dropped = _listed_tags(change.before) - _listed_tags(change.after)
    if dropped:
        yield (
            f"This change takes tags out of {baseline_tags.PATH}, "
            f"so audits do not block on them: {', '.join(sorted(dropped))}."
        )


def _listed_tags(snapshot: Snapshot) -> frozenset[str]:
    try:
        return baseline_tags.read(snapshot)
    except GateError:  # this change repairs it, or is a past commit
        return frozenset(baseline_tags.FIRST_EIGHT)


def on_waived(waived: Sequence[Waived]) -> Iterator[str]:
    """Names the new code for which the baseline answers. An entry has no reason to show."""
    names = []
    for each in waived:
        if each.by == "baseline":
            names.append(f"{each.finding.tag} `{each.finding.symbol}` in {each.finding.path}")
    if names:
        yield f"The baseline lets new code through: {listed(names, _MOST_NAMED)}."


def on_uncovered(tags: Sequence[str]) -> Iterator[str]:
    if tags:
        yield (
            f"The baseline does not cover {', '.join(tags)}, so those findings do not block. "
            f"Run {baseline_tags.command_to_add(tags)} to accept today's and guard against more."
        )


def on_generated(change: Change, before: Sources, after: Sources) -> Iterator[str]:
    """Names the headers, folders and attributes with which a change exempts files."""
    if files := listed(_newly_generated(change, after), _MOST_NAMED):
        yield f'This change adds a "generated" header, so these go unchecked: {files}.'
    if files := listed(_moved_to_generated_paths(change, before), _MOST_NAMED):
        yield f"This change moves source to an unchecked path, generated or vendored: {files}."
    known = before.environments if after.environments else []
    environments = [f"{folder or '.'}/" for folder in after.environments if folder not in known]
    if folders := listed(environments, _MOST_NAMED):
        yield f"This change adds a virtual environment, which goes unchecked: {folders}."
    on_rules = list(_on_exempting_rules(change))
    yield from on_rules or _on_files_newly_marked(change, before, after)


def _on_exempting_rules(change: Change) -> Iterator[str]:
    for path in filter(_is_attributes_file, change.written):
        old_rules = _EXEMPTING_RULE.findall(decode(change.old_content(path)))
        new_rules = _EXEMPTING_RULE.findall(decode(change.after.read(path)))
        added = [rule for rule in new_rules if rule not in old_rules]
        if rules := listed(added, _MOST_NAMED):
            yield f"This change adds to {path}, so what matches goes unchecked: {rules}."


def _on_files_newly_marked(change: Change, before: Sources, after: Sources) -> Iterator[str]:
    """A macro, or an exception that is dropped, exempts files with no such rule."""
    if any(map(_is_attributes_file, change.paths)):
        marked = set(filter(paths.may_be_code, after.marked_by_attribute))
        if files := listed(sorted(marked - before.would_mark(marked)), _MOST_NAMED):
            yield f"This change edits git attributes, so these go unchecked: {files}."


def _is_attributes_file(path: str) -> bool:
    return paths.name(path) == ".gitattributes"


def _newly_generated(change: Change, after: Sources) -> list[str]:
    own_code = []
    for path in change.written:
        if paths.may_be_code(path) and not paths.is_test(path) and after.is_own(path):
            own_code.append(path)
    found = []
    for path, data in after.snapshot.stream(own_code):
        if has_generated_header(data) and not has_generated_header(change.old_content(path)):
            found.append(path)
    return found


def _moved_to_generated_paths(change: Change, before: Sources) -> list[str]:
    moved_to = {}
    for path, old_path in change.written.items():
        if old_path and paths.is_generated_or_vendored(path):
            moved_to[old_path] = path
    return [moved_to[old_path] for old_path in before.among(moved_to)]
