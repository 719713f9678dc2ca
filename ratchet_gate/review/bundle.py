"""A change, frozen once into all that a reviewer is shown."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from ratchet_gate.engine import change_in, job_for, judge
from ratchet_gate.errors import MAX_FILE_BYTES, GateError
from ratchet_gate.git.change import Change
from ratchet_gate.git.repository import Edit, open_repository
from ratchet_gate.policy.waivers import read_waiver_files
from ratchet_gate.text import decode, printable

_MAX_CHARACTERS = 400_000  # of a whole prompt
_CONTEXT_LINES = 10
_STANDARDS = ("contributing.md", "agents.md", "claude.md")


@dataclass(frozen=True)
class Bundle:
    selection: tuple[
        str | None, str | None, str | None
    ]  # scope, base and head, as they were asked for
    scope_sha256: str
    commits: str
    diff: str
    findings: str
    standards: str
    binary: Sequence[str]  # the changed files that the diff only names
    line_counts: Mapping[str, int]  # of each changed file
    files: frozenset[Path]  # all of the repository's


def freeze(scope: str | None, base: str | None, head: str | None) -> Bundle:
    with open_repository(Path()) as repository:
        job = job_for(change_in(repository, scope, base, head), "advise")
        change, diff, line_counts, binary = job.change, "", {}, []
        if not change.edits:
            cure = (
                f"{head or 'HEAD'} adds nothing to {base}."
                if base
                else "For committed work, use --base BRANCH."
            )
            raise GateError(f"The change is empty, so there is nothing to judge. {cure}")
        olds, news = change.before.load(change.paths), change.after.load(change.paths)
        for edit in change.edits:
            old, new = olds.get(edit.old or "", b""), news.get(edit.new or "", b"")
            diff += "".join(_numbered_diff(edit, old, new))
            path = edit.new or edit.old or ""
            binary += [path] if old != new and b"\0" in old + new else []
            line_counts[path] = max(len((new if edit.new else old).splitlines()), 1)
            require_small(diff, path)
        result = judge(job, read_waiver_files(change))
        start, tip = (
            change.before.tree,
            change.after.tree if change.scope == "range" else repository.commit("HEAD"),
        )
        ends = (
            f"From {start} to {tip if change.scope == 'range' else f'the {change.scope} changes'}."
        )
        return Bundle(
            selection=(scope, base, head),
            scope_sha256=_scope_hash(change),
            commits="\n".join([ends, *(repository.subjects(start, tip) if tip else ())]),
            diff=diff,
            findings="\n".join(f"{f.path}:{f.line} {f.tag}: {f.message}" for f in result.findings),
            standards="\n\n".join(_standards(change)),
            binary=binary,
            line_counts=line_counts,
            files=frozenset(repository.root.resolve() / path for path in change.after.files),
        )


def scope_now(bundle: Bundle) -> dict[str, object]:
    """Look at the change again, and give what every report says of its scope."""
    try:
        with open_repository(Path()) as repository:
            now = _scope_hash(job_for(change_in(repository, *bundle.selection)).change)
    except GateError:  # as when its branch is gone
        now = ""
    return {
        "scope_sha256": bundle.scope_sha256,
        "moved": now != bundle.scope_sha256,
        "not_shown": bundle.binary,
    }


def require_small(text: str, cause: str) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise GateError(
            f"With {cause}, a prompt has over {_MAX_CHARACTERS:,} characters. None is cut: split the change."
        )


def _scope_hash(change: Change) -> str:
    before, after = change.before.files, change.after.files
    edits = [
        (edit.old, before.get(edit.old or ""), edit.new, after.get(edit.new or ""))
        for edit in change.edits
    ]
    return hashlib.sha256(ascii(edits).encode()).hexdigest()


def _numbered_diff(edit: Edit, old: bytes, new: bytes) -> Iterator[str]:
    """With the numbers to cite, which a model cannot be trusted to work out from a hunk's header."""
    path = printable(edit.new or edit.old or "")
    state = "new" if not edit.old else "deleted" if not edit.new else "edited"
    if edit.old and edit.new and edit.old != edit.new:
        state = f"renamed from {printable(edit.old)}"
    yield f"\nFILE {path} ({state})\n"
    if old.splitlines() == new.splitlines():
        yield "No line differs.\n"
        return
    if b"\0" in old + new:
        yield "Binary, so it is not shown.\n"
        return
    if max(len(old), len(new)) > MAX_FILE_BYTES:
        raise GateError(f"{path} is over {MAX_FILE_BYTES // 1_000_000} MB, too large for a review.")
    olds, news = (
        [line.decode("utf-8-sig", "replace") for line in data.splitlines()] for data in (old, new)
    )
    for hunk in SequenceMatcher(None, olds, news).get_grouped_opcodes(_CONTEXT_LINES):
        yield "  ...\n" if hunk[0][3] else ""
        for kind, old_start, old_end, new_start, new_end in hunk:
            removed = () if kind == "equal" else range(old_start, old_end)
            yield from (
                f"{'' if edit.new else index + 1:>5} - {olds[index]}\n" for index in removed
            )
            sign = " " if kind == "equal" else "+"
            yield from (
                f"{index + 1:>5} {sign} {news[index]}\n" for index in range(new_start, new_end)
            )


def _standards(change: Change) -> Iterator[str]:
    """As they were before the change, which cannot rewrite its own rules."""
    for path in change.before.files:
        if path.lower() in _STANDARDS:
            yield f"{path}:\n{decode(change.before.read(path))}"
