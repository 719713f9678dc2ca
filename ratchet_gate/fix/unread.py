"""Gather what the check has not read: on disk, in git, and in the edits that are set aside."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import disk
from ratchet_gate.fix.set_aside import edits_set_aside
from ratchet_gate.git.change import Snapshot

_MOST_FILES = 100_000
_MOST_MEGABYTES = 500
_EDIT = "an unstaged edit"
_PICKLE_NAME = re.compile(r"(?i)\.(pkl|pickle|joblib)\b")
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x78", b"\x28\xb5\x2f\xfd")  # how they start

Content = tuple[str, bytes]  # with what a note calls it


class Unread:
    """Everything but the Python that is on disk just as it was checked."""

    def __init__(self, checked: Snapshot, *, takes_risks: bool) -> None:
        self._checked = checked
        self._repository = checked.repository
        self._takes_risks = takes_risks
        self.as_checked: set[str] = set()
        self.set_aside: set[str] = set()  # the paths that have such edits
        self.contents: list[Content] = []
        self.committed: dict[str, Content] = {}  # by path; lines that only HEAD and the index have
        self.gap = ""  # why the search cannot be whole
        try:
            for edits in edits_set_aside(self._repository):
                self.set_aside.update(edits.paths)
                self.contents.append((_EDIT, edits.patch))
            self.contents += self._on_disk()
            self.contents += self._checked_but_not_on_disk()
            self._read_index()
        except UnreadableError as error:
            self.gap = str(error)

    @property
    def python(self) -> list[bytes]:
        return [data for label, data in self.contents if label == _EDIT or paths.is_python(label)]

    def _on_disk(self) -> Iterator[Content]:
        """The smallest come first, so that a limit cuts off the least."""
        files = dict(islice(disk.files_on_disk(self._repository, self._miss), _MOST_FILES + 1))
        if len(files) > _MOST_FILES:
            self._miss(f"the tree has over {_MOST_FILES:,} files")
        python = self._checked.load(self._checked.python_files)
        room = _MOST_MEGABYTES * 1_000_000
        for path in sorted(files, key=files.__getitem__):
            room -= files[path]
            if room < 0:
                self._miss(f"with {path}, the tree has over {_MOST_MEGABYTES} MB")
                return
            try:
                data = (self._repository.root / path).read_bytes()
            except OSError:
                self._miss(f"{path} cannot be read")
                continue
            if _PICKLE_NAME.search(path) and data.startswith(_COMPRESSED):
                self._miss(f"{path} is a compressed pickle")
            if path in python and _is_same_source(data, python[path]):
                self.as_checked.add(path)
            else:
                yield path, data

    def _miss(self, cause: str) -> None:
        if not self._takes_risks:
            raise UnreadableError(f"{cause}, so a use may be missed, which makes it unsafe")

    def _checked_but_not_on_disk(self) -> Iterator[Content]:
        """As after an unstaged edit, or in a sparse checkout."""
        edited = self._repository.edited_since(self._checked.tree)
        others = self._checked.files.keys() - self._checked.python_files
        wanted = []
        for path in sorted(others):
            is_missing = not os.path.lexists(self._repository.root / path)
            if (path in edited or is_missing) and not disk.is_passed_over(path):
                wanted.append(path)
        return self._checked.stream(wanted)

    def _read_index(self) -> None:
        """The lines that the next commit would have, though the check has not seen them."""
        head = self._repository.commit("HEAD")
        committed = Snapshot(self._repository, head).files if head else {}
        staged = {}
        for path, blob in self._repository.staged_blobs.items():
            if blob != self._checked.files.get(path) and not disk.is_passed_over(path):
                staged[path] = blob
        for path, data in zip(staged, self._repository.blobs.read(staged.values()), strict=True):
            lines = Counter(data.splitlines()) - Counter(self._checked.read(path).splitlines())
            content = (f"the staged version of {path}", b"\n".join(lines))
            if staged[path] == committed.get(path):
                self.committed[path] = content
            else:
                self.contents.append(content)


def _is_same_source(on_disk: bytes, checked: bytes) -> bool:
    """Git may have converted its line ends. The model finds no name in UTF-16."""
    if b"\0" in on_disk:
        return False
    return on_disk == checked or on_disk.splitlines() == checked.splitlines()
