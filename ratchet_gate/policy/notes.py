"""Name whatever a change adds that loosens the gate."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from ratchet_gate import paths
from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change
from ratchet_gate.policy import baseline
from ratchet_gate.policy.ignores import Ignore
from ratchet_gate.policy.marks import Mark
from ratchet_gate.sources import Sources, has_generated_header
from ratchet_gate.text import decode

_PATHS_NAMED = 3
_FREEING_RULE = re.compile(
    r"^[^#\n].*[ \t]linguist-(?:generated|vendored|documentation)(?!=false).*", re.MULTILINE
)


def on_ignores(
    new: Mapping[str, Sequence[Ignore]],
    old: Sequence[Ignore],
    at_work: Collection[object] | None,
    *,
    are_allowed: bool,
) -> Iterator[str]:
    """Each comment that a change adds; `at_work` are those that waive something. In an audit, only faulty ones."""
    there_before = Counter((ignore.tags, ignore.reason) for ignore in old)
    for path, ignores in sorted(new.items()):
        for ignore in ignores:
            there_before[ignore.tags, ignore.reason] -= 1
            if there_before[ignore.tags, ignore.reason] >= 0:
                continue
            place = f"{path}:{ignore.comment.line}"
            if (
                fault := ignore.fault
                if are_allowed
                else "waives nothing, because ignore-comments = false."
            ):
                yield f"The ignore comment at {place} {fault}"
            elif at_work is not None:
                idle = "" if ignore in at_work else ", which covers none of its findings"
                yield f"This change adds an ignore comment at {place}{idle}: {ignore.reason}"


def on_marks(added: Sequence[Mark]) -> Iterator[str]:
    return (f"This change adds a mark that {allowance(mark)}: {mark.reason}" for mark in added)


def allowance(mark: Mark) -> str:
    raised = " and ".join(
        f"on {noun} by {n}" for noun, n in (("lines", mark.lines), ("files", mark.files)) if n
    )
    effects = {"raises the limit": raised, "accepts": ", ".join(mark.deps)}
    return (
        ", and ".join(f"{verb} {what}" for verb, what in effects.items() if what)
        or "allows nothing more"
    )


def on_baseline(change: Change, entries: Sequence[baseline.Entry]) -> Iterator[str]:
    if baseline.PATH not in change.written:
        return
    try:
        earlier = baseline.parse(change.before.read(baseline.PATH))
    except GateError:
        earlier = []  # this change repairs it
    added = Counter((entry.tag, entry.shape) for entry in entries) - Counter(
        (e.tag, e.shape) for e in earlier
    )
    if tags := Counter(tag for tag, _ in added.elements()):
        yield f"This change adds to the baseline: {', '.join(f'{n} {tag}' for tag, n in sorted(tags.items()))}."


def on_generated(change: Change, after: Sources) -> Iterator[str]:
    code = [path for path in change.written if paths.may_be_code(path) and not paths.is_test(path)]
    marked = [
        path
        for path, data in after.snapshot.load(filter(after.is_own, code)).items()
        if has_generated_header(data)
        and not has_generated_header(change.before.read(change.written[path] or ""))
    ]
    if marked:
        yield f'This change adds a "generated" header, so these go unchecked: {_some(marked)}.'
    for path, old_path in change.written.items():
        if paths.name(path) == ".gitattributes":
            old, new = decode(change.before.read(old_path or "")), decode(change.after.read(path))
            rules = [
                rule
                for rule in _FREEING_RULE.findall(new)
                if rule not in _FREEING_RULE.findall(old)
            ]
            if rules:
                yield f"This change adds to {path}, so what matches goes unchecked: {_some(rules)}."


def _some(names: Sequence[str]) -> str:
    more = len(names) - _PATHS_NAMED
    return ", ".join(names[:_PATHS_NAMED]) + (f" and {more} more" if more > 0 else "")
