"""The diff that a reviewer reads.

Its lines carry the numbers to cite, which a model cannot be trusted to work out from a hunk's
header.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from ratchet_gate.errors import MAX_FILE_BYTES, GateError
from ratchet_gate.git.change import Change
from ratchet_gate.git.renames import Edit
from ratchet_gate.text import printable

_CONTEXT_LINES = 10
_MEGABYTE = 1_000_000


@dataclass(frozen=True)
class ChangedFile:
    """A file's content on both sides of a change. It is empty where the file does not exist."""

    edit: Edit
    old: bytes
    new: bytes

    @property
    def path(self) -> str:
        return self.edit.new or self.edit.old or ""

    @property
    def has_binary_change(self) -> bool:
        return self.old != self.new and b"\0" in self.old + self.new

    @property
    def line_count(self) -> int:
        """How many lines can be cited. A deleted file has its old ones, and an empty file one."""
        content = self.new if self.edit.new else self.old
        return max(len(content.splitlines()), 1)


def changed_files(change: Change) -> list[ChangedFile]:
    old_contents = change.before.load(change.paths)
    new_contents = change.after.load(change.paths)
    files = []
    for edit in change.edits:
        old = old_contents.get(edit.old or "", b"")
        new = new_contents.get(edit.new or "", b"")
        files.append(ChangedFile(edit, old, new))
    return files


def numbered_diff(file: ChangedFile) -> str:
    path = printable(file.path)
    header = f"\nFILE {path} ({_kind_of_edit(file.edit)})\n"
    if file.old.splitlines() == file.new.splitlines():
        return header + "No line differs.\n"
    if file.has_binary_change:
        return header + "Binary, so it is not shown.\n"
    if max(len(file.old), len(file.new)) > MAX_FILE_BYTES:
        raise GateError(f"{path} is over {MAX_FILE_BYTES // _MEGABYTE} MB, too large for a review.")
    return header + "".join(_diff_lines(file))


def _kind_of_edit(edit: Edit) -> str:
    if not edit.old:
        return "new"
    if not edit.new:
        return "deleted"
    if edit.old != edit.new:
        return f"renamed from {printable(edit.old)}"
    return "edited"


def _diff_lines(file: ChangedFile) -> Iterator[str]:
    old_lines = _text_lines(file.old)
    new_lines = _text_lines(file.new)
    is_deleted = not file.edit.new
    for hunk in SequenceMatcher(None, old_lines, new_lines).get_grouped_opcodes(_CONTEXT_LINES):
        _, _, _, hunk_start, _ = hunk[0]
        if hunk_start > 0:
            yield "  ...\n"
        for kind, old_start, old_end, new_start, new_end in hunk:
            if kind != "equal":
                for index in range(old_start, old_end):
                    # A removed line can be cited only if the whole file is gone.
                    number = index + 1 if is_deleted else ""
                    yield f"{number:>5} - {old_lines[index]}\n"
            sign = " " if kind == "equal" else "+"
            for index in range(new_start, new_end):
                yield f"{index + 1:>5} {sign} {new_lines[index]}\n"


def _text_lines(data: bytes) -> list[str]:
    return [line.decode("utf-8-sig", "replace") for line in data.splitlines()]
