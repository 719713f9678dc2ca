"""The rules on which files a change may touch."""

from collections.abc import Iterator

from ratchet_gate import globs
from ratchet_gate.detectors.rule import Rule
from ratchet_gate.git.change import Change
from ratchet_gate.text import listed


def breaches(rule: Rule, change: Change) -> Iterator[tuple[str, str]]:
    """The path of each, and what is said of it."""
    if rule.kind == "also":
        changed = sorted(filter(rule.covers, change.paths))
        if changed and not any(globs.matches(rule.also, path) for path in change.paths):
            first = min(changed, key=lambda path: path not in change.written)
            yield first, f"This file is changed, and nothing in {listed(rule.also)} is."
    for old, new in change.edits:
        was_covered = old and rule.covers(old)
        if rule.kind == "no-new-files" and new and rule.covers(new) and not was_covered:
            yield new, "This file is new, and none may be added here."
        if rule.kind == "frozen" and old and was_covered:
            if new != old:
                yield (
                    old,
                    f"This file is frozen, and is {f'renamed to {new}' if new else 'deleted'}.",
                )
            elif change.before.files[old] != change.after.files[old]:
                yield old, "This file is frozen, and is edited."
