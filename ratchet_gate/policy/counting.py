"""Count the source lines and files that a change adds."""

import codecs
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode

_BINARY_PROBE = 8000  # git calls a file binary if it has a NUL byte this near its start


class ChangedFile(NamedTuple):
    """A source file's lines before and after a change."""

    path: str
    is_added: bool
    old: list[bytes]
    new: list[bytes]


def changed_files(change: Change, before: Sources, after: Sources) -> list[ChangedFile]:
    """Gives the source files that a change adds, edits or deletes.

    A file that is not source counts as absent, so moving it into source is new code. The reverse
    move buys no room.
    """
    old_sources = before.among(edit.old for edit in change.edits if edit.old)
    new_sources = after.among(change.written)
    files = []
    for edit in change.edits:
        old_path = edit.old or ""
        new_path = edit.new or ""
        path = new_path or old_path
        last_sources = new_sources if new_path else old_sources
        if path not in last_sources or change.takes_from_other_parent([path]):
            continue
        is_added = old_path not in old_sources and not change.merged_versions(path)
        old = lines_of(old_sources.get(old_path, b""))
        new = lines_of(new_sources.get(new_path, b""))
        files.append(ChangedFile(path, is_added, old, new))
    return files


def lines_of(data: bytes) -> list[bytes]:
    """Gives no lines for a binary or blank file.

    The lines stay bytes, since decoding would make different lines equal in a file that is not
    UTF-8.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    elif b"\0" in data[:_BINARY_PROBE]:
        text = decode(data)  # UTF-16 may lack its mark, and other text may have a stray NUL
        is_binary = "\N{REPLACEMENT CHARACTER}" in text or text.count("\0") > text.count("\n")
        data = b"" if is_binary else text.encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.splitlines() if data.strip() else []


def counts_as_file(path: str, lines: Sequence[bytes]) -> bool:
    """An empty `__init__.py` does not count."""
    return bool(lines) or paths.name(path) != "__init__.py"


def net_lines(file: ChangedFile, change: Change) -> int:
    versions = change.merged_versions(file.path)
    if not versions:
        return len(file.new) - len(file.old)
    # A merge adds only lines beyond what its parents bring, and removes only lines that all of
    # them had.
    brought = Counter(file.old)
    in_every_parent = Counter(file.old)
    for version in versions:
        theirs = Counter(lines_of(version.theirs))
        common = Counter(lines_of(version.common))
        brought = brought + theirs - common
        in_every_parent &= theirs
    new = Counter(file.new)
    added = new - brought
    removed = (in_every_parent & brought) - new
    return added.total() - removed.total()


def new_files(files: Sequence[ChangedFile]) -> list[ChangedFile]:
    """Gives the added files, but for those made mostly of lines that are removed elsewhere."""
    removed: Counter[bytes] = Counter()
    for file in files:
        removed.update(_content(file.old) - _content(file.new))
    found = []
    for file in files:
        if not file.is_added or not counts_as_file(file.path, file.new):
            continue
        content = _content(file.new)
        moved = content & removed
        is_mostly_moved = moved.total() > content.total() / 2
        if is_mostly_moved:
            removed.subtract(moved)  # a removed line excuses only one file
        else:
            found.append(file)
    return found


def _content(lines: list[bytes]) -> Counter[bytes]:
    """Counts each line that is not blank, whatever its indentation."""
    content = Counter(map(bytes.strip, lines))
    del content[b""]
    return content


def first_changed_line(file: ChangedFile) -> int:
    shorter = min(len(file.old), len(file.new))
    for index in range(shorter):
        if file.old[index] != file.new[index]:
            return index + 1
    return shorter + 1
