"""The rules on which files a change may touch."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ratchet_gate import globs
from ratchet_gate.detectors.rule import Rule
from ratchet_gate.git.change import Change
from ratchet_gate.git.renames import Edit


def breaches(rule: Rule, edits: Sequence[Edit], change: Change) -> Iterator[tuple[str, str]]:
    """The path of each, and what was done to it. `edits` has those of links too."""
    if rule.kind == "also":
        written = [new for _, new in edits if new]
        changed = filter(rule.covers, [*written, *(old for old, _ in edits if old)])
        if not any(globs.matches(rule.also, path) for path in written):
            for path in islice(changed, 1):
                yield path, f"changed with no change in {' or '.join(rule.also)}"
    for old, new in edits:
        was_covered = old and rule.covers(old)
        if rule.kind == "no-new-files" and new and rule.covers(new) and not was_covered:
            yield new, "added"
        if rule.kind == "frozen" and old and was_covered:
            if new != old:
                yield old, f"renamed to {new}" if new else "deleted"
            elif change.before.files.get(old) != change.after.files.get(old, ""):
                yield old, "edited"
