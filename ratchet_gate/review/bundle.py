"""A change, frozen once into all that a reviewer is shown."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ratchet_gate.engine import judge, open_job
from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change
from ratchet_gate.pipeline.job import Job
from ratchet_gate.pipeline.needs import need_in_review
from ratchet_gate.review.diff import ChangedFile, changed_files, numbered_diff
from ratchet_gate.review.held_back import held_back
from ratchet_gate.text import count, decode, listed

_MAX_CHARACTERS = 400_000  # of a whole prompt
_MOST_NAMED = 5
_STANDARDS = ("contributing.md", "agents.md", "claude.md")


@dataclass(frozen=True)
class Bundle:
    open_job: Callable[[], AbstractContextManager[Job]]  # to look at the change again
    scope_sha256: str
    commits: str
    diff: str
    findings: str
    standards: str
    not_shown: Sequence[str]  # the changed files that are held back, or are binary
    line_counts: Mapping[str, int]  # of each changed file
    files: frozenset[Path]  # all of the repository's


def freeze(scope: str | None = None, base: str | None = None, head: str | None = None) -> Bundle:
    as_asked = partial(
        open_job, scope=scope, base=base, head=head, mode="advise", need_of=need_in_review
    )
    with as_asked() as job:
        change = job.change
        if not change.edits:
            hint = "For committed work, use --base BRANCH."
            if base:
                hint = f"{head or 'HEAD'} adds nothing to {base}."
            raise GateError(f"The change is empty, so there is nothing to judge. {hint}")
        changed, hidden = _shown_and_held_back(job)
        binary = [file.path for file in changed if file.has_binary_change]
        root = job.repository.root.resolve()
        return Bundle(
            open_job=as_asked,
            diff=_diff(changed, hidden),  # first, since it refuses a change that is too large
            findings=_gate_findings(job, hidden),
            scope_sha256=_scope_hash(change),
            commits=_commits(job),
            standards=_standards(job),
            not_shown=sorted([*hidden, *binary]),
            line_counts={file.path: file.line_count for file in changed},
            files=frozenset(root / path for path in change.after.files),
        )


def scope_now(bundle: Bundle) -> dict[str, object]:
    """Look at the change again, and give what every report says of its scope."""
    try:
        with bundle.open_job() as job:
            has_moved = _scope_hash(job.change) != bundle.scope_sha256
    except GateError:  # as when its branch is gone
        has_moved = True
    return {"scope_sha256": bundle.scope_sha256, "moved": has_moved, "not_shown": bundle.not_shown}


def require_small(text: str, cause: str) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise GateError(
            f"With {cause}, a prompt has over {_MAX_CHARACTERS:,} characters. "
            "None is cut: split the change."
        )


def _shown_and_held_back(job: Job) -> tuple[list[ChangedFile], list[str]]:
    """A renamed file is held back under either of its names."""
    held = held_back(job, job.change.paths)
    shown = []
    hidden = []
    for file in changed_files(job.change):
        if held.isdisjoint([file.edit.old, file.edit.new]):
            shown.append(file)
        else:
            hidden.append(file.path)
    if not shown:
        raise GateError(
            "There is nothing to judge. Each changed file may be a secret, has a git filter, "
            f"or is untracked and no code: {listed(hidden, _MOST_NAMED)}."
        )
    return shown, hidden


def _diff(files: Sequence[ChangedFile], hidden: Sequence[str]) -> str:
    diff = ""
    for file in files:
        diff += numbered_diff(file)
        require_small(diff, file.path)
    if hidden:
        diff += f"\nNot shown: {count(len(hidden), 'more changed file')}.\n"
    return diff


def _gate_findings(job: Job, hidden: Sequence[str]) -> str:
    """A message may quote any file that its finding points to."""
    files = {
        each: {each.path, *(place.path for place in each.related)} for each in judge(job).findings
    }
    held = held_back(job, set().union(*files.values())).union(hidden)
    lines = []
    for finding, own_files in files.items():
        if held.isdisjoint(own_files):
            lines.append(f"{finding.path}:{finding.line} {finding.tag}: {finding.message}")
    return "\n".join(lines)


def _scope_hash(change: Change) -> str:
    edits = []
    for edit in change.edits:
        old_blob = change.before.files.get(edit.old or "")
        new_blob = change.after.files.get(edit.new or "")
        edits.append((edit.old, old_blob, edit.new, new_blob))
    return hashlib.sha256(ascii(edits).encode()).hexdigest()


def _commits(job: Job) -> str:
    """Where the change starts and ends, and the subjects of the commits in between."""
    change = job.change
    start = change.before.tree
    if change.scope == "range":
        tip = change.after.tree
        lines = [f"From {start} to {tip}."]
    else:
        tip = job.repository.commit("HEAD")
        lines = [f"From {start} to the {change.scope} changes."]
    if tip:
        lines += job.repository.subjects(start, tip)
    return "\n".join(lines)


def _standards(job: Job) -> str:
    """The written rules as they were before the change, which cannot rewrite its own."""
    before = job.change.before
    pages = {path for path in before.files if path.lower() in _STANDARDS}
    documents = []
    for path, data in before.stream(sorted(pages - held_back(job, pages))):
        documents.append(f"{path}:\n{decode(data)}")
    return "\n\n".join(documents)
