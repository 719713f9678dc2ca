"""A scope becomes a change."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ratchet_gate.errors import MAX_FILE_BYTES, GateError
from ratchet_gate.git import ci
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.git.repository import Repository


def select_change(
    repository: Repository,
    scope: str | None,
    base: str | None = None,
    head: str | None = None,
    *,
    is_checked: Callable[[str], bool],
) -> Change:
    if base is not None and scope in (None, "range"):
        return _range(repository, base, head or "HEAD")
    if base is not None or head is not None or scope == "range":
        raise GateError(
            "A range takes --base, and --head if it does not end at HEAD. No other scope does."
        )
    scopes: dict[str | None, Callable[[Repository], Change]] = {
        None: partial(_default, is_checked=is_checked),
        "staged": _staged,
        "worktree": partial(_worktree, is_checked=is_checked),
        "all": partial(_audit, is_checked=is_checked),
        "ci": _ci,
    }
    if scope not in scopes:
        raise GateError(f"Unknown scope {scope!r}. Choose from {', '.join(filter(None, scopes))}.")
    return scopes[scope](repository)


def from_base(change: Change, base: str) -> Change:
    """The same work, counted from where its branch left `base`."""
    repository = change.after.repository
    commit = repository.commit(base)
    if start := commit and repository.merge_base(commit, *change.tips):
        return Change(change.scope, Snapshot(repository, start), change.after)
    note = (
        f"The base {base} is missing or shares no history, so the totals are of this change alone."
    )
    return replace(change, notes=(note,))


def _default(repository: Repository, is_checked: Callable[[str], bool]) -> Change:
    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME")
    if base and head:
        change = _range(repository, base, head)
        if not remote:
            return change
        names = (
            f"refs/remotes/{remote}/{name}" for name in ("HEAD", "main", "master")
        )  # only a clone sets HEAD
        return _without_merged(
            replace(change, tips=(change.after.tree,)), next(filter(repository.commit, names), "")
        )
    if head or remote is not None:  # the push of a root commit
        return _commit_audit(repository, head or os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD"))
    staged = _staged(repository)
    if "GIT_INDEX_FILE" in os.environ or staged.edits:
        return staged
    if "PRE_COMMIT" not in os.environ and (worktree := _worktree(repository, is_checked)).edits:
        return worktree
    return _audit(repository, is_checked)


def _staged(repository: Repository) -> Change:
    return _uncommitted("staged", Snapshot(repository, repository.index_tree()))


def _worktree(repository: Repository, is_checked: Callable[[str], bool]) -> Change:
    return _uncommitted("worktree", _files_on_disk(repository, is_checked))


def _audit(repository: Repository, is_checked: Callable[[str], bool]) -> Change:
    return Change(
        "all", Snapshot(repository, repository.empty_tree()), _files_on_disk(repository, is_checked)
    )


def _commit_audit(repository: Repository, ref: str) -> Change:
    return Change(
        "all", Snapshot(repository, repository.empty_tree()), _range(repository, ref, ref).after
    )


def _ci(repository: Repository) -> Change:
    span = ci.span_of_event(repository)
    change = (
        _range(repository, span.base, span.head)
        if span.base
        else _commit_audit(repository, span.head)
    )
    if span.main:
        change = _without_merged(change, span.main)
    return replace(change, notes=span.notes)


def _uncommitted(scope: str, after: Snapshot) -> Change:
    repository = after.repository
    if not (head := repository.commit("HEAD")):
        return Change(scope, Snapshot(repository, repository.empty_tree()), after)
    incoming = repository.incoming_commits()
    others = tuple(Change(scope, Snapshot(repository, commit), after) for commit in incoming)
    return Change(scope, Snapshot(repository, head), after, others, tips=(head, *incoming))


def _without_merged(push: Change, main: str) -> Change:
    """If the pushed commits bring in newer commits of `main`, the push counts as a merge with those."""
    repository = push.after.repository
    commit = repository.commit(main)
    merged = commit and repository.merge_base(commit, push.after.tree)
    if not merged or merged == repository.merge_base(merged, push.before.tree):
        return push
    return replace(
        push, from_other_parents=(Change(push.scope, Snapshot(repository, merged), push.after),)
    )


def _files_on_disk(repository: Repository, is_checked: Callable[[str], bool]) -> Snapshot:
    def is_wanted(path: str) -> bool:
        """All but large data files, which git would spend its time copying."""
        return is_checked(path) or (repository.root / path).stat().st_size <= MAX_FILE_BYTES

    return Snapshot(repository, repository.working_tree(is_wanted))


def _range(repository: Repository, base: str, head: str) -> Change:
    commits = {ref: repository.commit(ref) for ref in (base, head)}
    if unknown := [ref for ref, commit in commits.items() if not commit]:
        problem = f"No commit is named {unknown[0]!r}."
        cure = "Check the name, or `git fetch` it. In CI, check out all branches, as `fetch-depth: 0` does."
    elif start := repository.merge_base(commits[base], commits[head]):
        return Change("range", Snapshot(repository, start), Snapshot(repository, commits[head]))
    else:
        problem = f"{base!r} and {head!r} have no common ancestor."
        cure = "Choose another base, or audit with --all."
    if repository.is_shallow():
        cure = "This clone is shallow: run `git fetch --unshallow`, or set `fetch-depth: 0` in actions/checkout."
    raise GateError(f"{problem} {cure}")
