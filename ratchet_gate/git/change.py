"""Two snapshots and the files that differ between them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

from ratchet_gate.errors import MAX_FILE_BYTES
from ratchet_gate.git.renames import Edit, edits_between
from ratchet_gate.git.repository import Repository
from ratchet_gate.paths import has_suffix, is_installed, is_python, is_test
from ratchet_gate.result import Skipped

_PYTHON_SHEBANG = re.compile(
    rb"""(?x) (?:\xef\xbb\xbf)? \#! [^\r\n]{0,200}? \b
    (?: (?:python|pypy) [\d.]* [dtw]? (?![\w/.-])
      | uv [ ] .*? (?:--script|-s) \b
      | pipx [ ] run )"""
)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The files of one git tree, read on demand."""

    repository: Repository
    tree: str  # the id of a tree, or of a commit
    unread: tuple[Skipped, ...] = ()  # files on disk that it lacks, or has only as they are staged

    @cached_property
    def files(self) -> dict[str, str]:
        """The blob id of each regular file, sorted by path."""
        return self.repository.listings.files(self.tree)

    @cached_property
    def python_files(self) -> list[str]:
        own = [path for path in self.files if not has_suffix(path) or is_python(path)]
        own = [path for path in own if not is_installed(path)]
        bare = [path for path in own if not has_suffix(path)]
        scripts = self.python_among(self.no_larger_than(lambda _: MAX_FILE_BYTES, bare))
        return sorted({*filter(is_python, own), *scripts})

    def python_among(self, candidates: Collection[str]) -> list[str]:
        """Those that it has and that are Python: by their suffix or, without one, by a shebang."""
        bare = self.stream(path for path in candidates if not has_suffix(path))
        scripts = {path for path, data in bare if _PYTHON_SHEBANG.match(data)}
        return [
            each
            for each in candidates
            if each in scripts or (is_python(each) and each in self.files)
        ]

    @cached_property
    def python_without_tests(self) -> list[str]:
        return [path for path in self.python_files if not is_test(path)]

    def stream(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Gives those of the wanted paths that exist, each with its content."""
        ids = {path: self.files[path] for path in wanted if path in self.files}
        contents = self.repository.blobs.read(ids.values())
        return zip(ids, contents, strict=True)

    def no_larger_than(
        self, most_bytes: Callable[[str], int], wanted: Collection[str]
    ) -> list[str]:
        """Tells without reading them. `most_bytes` gives the limit for a path."""
        sizes = self.repository.blobs.sizes([self.files[path] for path in wanted])
        return [path for path in wanted if sizes.get(self.files[path], inf) <= most_bytes(path)]

    def load(self, wanted: Iterable[str]) -> dict[str, bytes]:
        return dict(self.stream(wanted))

    def read(self, path: str) -> bytes:
        """Gives a file's content, which is empty if there is no such file."""
        return self.load([path]).get(path, b"")


class MergedVersion(NamedTuple):
    """A file that another parent of a merge changed."""

    common: bytes  # its content where the parents parted
    theirs: bytes  # its content in that parent


@dataclass(frozen=True, eq=False)
class Change:
    """What is judged. An audit is the change from nothing to the working tree."""

    scope: str
    before: Snapshot
    after: Snapshot
    # For a merge, the change from each other parent to the same `after`.
    from_other_parents: tuple["Change", ...] = ()
    # The commits that it builds on, if the `base` setting may move its start.
    tips: tuple[str, ...] = ()
    # Notes on how it was chosen.
    notes: tuple[str, ...] = ()
    # Whether `base` has moved its start.
    has_earlier_commits: bool = False

    @cached_property
    def edits(self) -> list[Edit]:
        return edits_between(self.after.repository, self.before.tree, self.after.tree)

    @cached_property
    def written(self) -> dict[str, str | None]:
        """Maps the path of each added or edited file to the path that it had before.

        That is the same path for a file edited in place, the old one for a renamed file, and None
        for an added file. Deleted files are left out.
        """
        return {edit.new: edit.old for edit in self.edits if edit.new}

    @cached_property
    def paths(self) -> set[str]:
        """Every path that it touches, on either side."""
        old_paths = {edit.old for edit in self.edits if edit.old}
        return old_paths.union(self.written)

    def old_content(self, path: str) -> bytes:
        """Gives what a written file held before the change, which is nothing if it is added."""
        old_path = self.written[path]
        if old_path is None:
            return b""
        return self.before.read(old_path)

    def takes_from_other_parent(self, paths: Collection[str]) -> bool:
        """Tells whether this is a merge that has these files just as another parent has them."""
        return any(other.paths.isdisjoint(paths) for other in self.from_other_parents)

    def merged_versions(self, path: str) -> list[MergedVersion]:
        """Gives a version of the file for each other parent that changed it."""
        versions = []
        for other, incoming in zip(self.from_other_parents, self._incoming, strict=True):
            their_path = other.written.get(path, path)
            if their_path is not None and their_path in incoming.written:
                common = incoming.old_content(their_path)
                theirs = incoming.after.read(their_path)
                versions.append(MergedVersion(common, theirs))
        return versions

    @cached_property
    def _incoming(self) -> list["Change"]:
        """What each other parent changed since it parted from the first."""
        repository = self.after.repository
        changes = []
        for other in self.from_other_parents:
            common = repository.merge_base(self.before.tree, other.before.tree)
            start = Snapshot(repository, common or repository.empty_tree())
            changes.append(Change(self.scope, start, other.before))
        return changes
