"""A scope becomes two snapshots and a list of changed files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.errors import MAX_FILE_BYTES, GateError
from ratchet_gate.git import Edit, Repository

SCOPES = ("staged", "worktree", "range", "all")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The files of one git tree, read on demand."""

    repository: Repository
    tree: str
    _blobs: dict[str, bytes] = field(default_factory=dict)

    @cached_property
    def files(self) -> dict[str, str]:
        return self.repository.files(self.tree)

    def load(self, wanted: Iterable[str]) -> dict[str, bytes]:
        """The content of those files that exist, from one call to git."""
        ids = {path: self.files[path] for path in wanted if path in self.files}
        if missing := set(ids.values()) - self._blobs.keys():
            self._blobs.update(self.repository.blobs(missing))
        return {path: self._blobs[blob] for path, blob in ids.items()}

    def read(self, path: str) -> bytes:
        """A file's content; empty if there is no such file."""
        return self.load([path]).get(path, b"")


@dataclass(frozen=True, eq=False)
class Change:
    """An audit is the change from nothing to the working tree."""

    scope: str
    before: Snapshot
    after: Snapshot
    from_other_parents: tuple["Change", ...] = ()  # of a merge commit

    @cached_property
    def edits(self) -> list[Edit]:
        return self.after.repository.edits(self.before.tree, self.after.tree)

    @cached_property
    def old_paths(self) -> dict[str, str | None]:
        """For each file that the change adds or edits, the path that it had."""
        return {edit.new: edit.old for edit in self.edits if edit.new}

    @cached_property
    def paths(self) -> set[str]:
        """Every path that it touches, on either side."""
        return {path for edit in self.edits for path in (edit.old, edit.new) if path}


def select_change(repository: Repository, scope: str | None, base: str | None, head: str | None) -> Change:
    if scope not in (None, *SCOPES):
        raise GateError(f"Unknown scope {scope!r}. Choose from {', '.join(SCOPES)}.")
    if base is not None and scope in (None, "range"):
        return _range(repository, base, head or "HEAD")
    if base is not None or head is not None or scope == "range":
        raise GateError("A range takes --base, and --head if it does not end at HEAD. No other scope does.")
    if scope is None:
        return _default(repository)
    return {"staged": _staged, "worktree": _worktree, "all": _audit}[scope](repository)


def _default(repository: Repository) -> Change:
    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if base and head:
        return _range(repository, base, head)
    if head or "PRE_COMMIT_REMOTE_NAME" in os.environ:  # the push of a root commit
        pushed = repository.commit(head or os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD"))
        return _audit(repository, pushed)
    staged = _staged(repository)
    if "GIT_INDEX_FILE" in os.environ or staged.edits:
        return staged
    if "PRE_COMMIT" not in os.environ and (worktree := _worktree(repository)).edits:
        return worktree
    return _audit(repository)


def _staged(repository: Repository) -> Change:
    if repository.has_conflicts():
        raise GateError("The index has unresolved conflicts. Resolve and `git add` them, or use --worktree.")
    return _uncommitted("staged", Snapshot(repository, repository.index_tree()))


def _worktree(repository: Repository) -> Change:
    return _uncommitted("worktree", _files_on_disk(repository))


def _audit(repository: Repository, commit: str = "") -> Change:
    after = Snapshot(repository, commit) if commit else _files_on_disk(repository)
    return Change("all", Snapshot(repository, repository.empty_tree()), after)


def _uncommitted(scope: str, after: Snapshot) -> Change:
    repository = after.repository
    head = Snapshot(repository, repository.commit("HEAD") or repository.empty_tree())
    incoming = (Change(scope, Snapshot(repository, commit), after) for commit in repository.incoming_commits())
    return Change(scope, head, after, tuple(incoming))


def _files_on_disk(repository: Repository) -> Snapshot:
    def is_wanted(path: str) -> bool:
        """All but large data files, which git would spend its time copying."""
        is_read = paths.is_code(path) or paths.manifest_kind(path) or path.startswith(".ratchet/")
        return bool(is_read) or (repository.root / path).stat().st_size <= MAX_FILE_BYTES

    return Snapshot(repository, repository.working_tree(is_wanted))


def _range(repository: Repository, base: str, head: str) -> Change:
    commits = {ref: repository.commit(ref) for ref in (base, head)}
    if unknown := [ref for ref, commit in commits.items() if not commit]:
        problem = f"No commit is named {unknown[0]!r}."
    elif start := repository.merge_base(commits[base], commits[head]):
        return Change("range", Snapshot(repository, start), Snapshot(repository, commits[head]))
    else:
        problem = f"{base!r} and {head!r} have no common ancestor."
    if repository.is_shallow():
        cure = "This clone is shallow: run `git fetch --unshallow`, or set `fetch-depth: 0` in actions/checkout."
    else:
        cure = "Check the name, or `git fetch` it."
    raise GateError(f"{problem} {cure}")
