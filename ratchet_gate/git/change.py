"""Two snapshots and the files that differ between them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from ratchet_gate.git.repository import Edit, Repository
from ratchet_gate.paths import is_python, is_test


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The files of one git tree, read on demand."""

    repository: Repository
    tree: str

    @cached_property
    def files(self) -> dict[str, str]:
        return self.repository.files(self.tree)

    @cached_property
    def python_files(self) -> list[str]:
        return list(filter(is_python, self.files))

    @cached_property
    def python_without_tests(self) -> list[str]:
        return list(filterfalse(is_test, self.python_files))

    def stream(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Those files that exist, each with its content."""
        ids = {path: self.files[path] for path in wanted if path in self.files}
        return zip(ids, self.repository.blobs(ids.values()), strict=True)

    def load(self, wanted: Iterable[str]) -> dict[str, bytes]:
        return dict(self.stream(wanted))

    def read(self, path: str) -> bytes:
        """A file's content; empty if there is no such file."""
        return self.load([path]).get(path, b"")


@dataclass(frozen=True, eq=False)
class Change:
    """An audit is the change from nothing to the working tree."""

    scope: str
    before: Snapshot
    after: Snapshot
    from_other_parents: tuple["Change", ...] = ()  # of a merge
    tips: tuple[
        str, ...
    ] = ()  # the commits that it builds on, if the `base` setting may move its start
    notes: tuple[str, ...] = ()  # on how it was chosen

    @cached_property
    def edits(self) -> list[Edit]:
        return self.after.repository.edits(self.before.tree, self.after.tree)

    @cached_property
    def written(self) -> dict[str, str | None]:
        """For each file that the change adds or edits, the path that it had."""
        return {edit.new: edit.old for edit in self.edits if edit.new}

    @cached_property
    def paths(self) -> set[str]:
        """Every path that it touches, on either side."""
        return {path for edit in self.edits for path in (edit.old, edit.new) if path}

    def merged_versions(self, path: str) -> Iterator[tuple[bytes, bytes]]:
        """For each other parent that changed a file: its content where the parents parted, and in that parent."""
        for other, incoming in zip(self.from_other_parents, self._incoming, strict=True):
            theirs = other.written.get(path, path) or ""
            if theirs in incoming.written:
                yield (
                    incoming.before.read(incoming.written[theirs] or ""),
                    incoming.after.read(theirs),
                )

    @cached_property
    def _incoming(self) -> list["Change"]:
        repository, changes = self.after.repository, []
        for other in self.from_other_parents:
            parted = (
                repository.merge_base(self.before.tree, other.before.tree)
                or repository.empty_tree()
            )
            changes.append(Change(self.scope, Snapshot(repository, parted), other.before))
        return changes
