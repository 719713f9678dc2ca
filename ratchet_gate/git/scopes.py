"""A scope becomes a change."""

import os
from collections.abc import Collection
from dataclasses import replace

from ratchet_gate.errors import GateError
from ratchet_gate.git import ci, trees
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.git.repository import Repository
from ratchet_gate.git.worktree import NeedOf, working_tree


def select_change(
    repository: Repository,
    scope: str | None,
    base: str | None = None,
    head: str | None = None,
    *,
    need_of: NeedOf,
) -> Change:
    """Gives the change that a scope names. With no scope, it chooses as the command does."""
    if base is not None and scope in (None, "range"):
        return _range(repository, base, head or "HEAD")
    if base is not None or head is not None or scope == "range":
        raise GateError(
            "A range takes --base, and --head if it does not end at HEAD. No other scope does."
        )
    if scope is None:
        return _named_by_pre_commit(repository) or _local_work(repository, need_of)
    if scope == "staged":
        return _staged(repository)
    if scope == "worktree":
        return _uncommitted("worktree", _files_on_disk(repository, need_of))
    if scope == "all":
        return _audit(_files_on_disk(repository, need_of))
    if scope == "ci":
        return _ci(repository)
    raise GateError(f"Unknown scope {scope!r}. Choose from staged, worktree, all, ci.")


def from_base(change: Change, base: str) -> Change:
    """Gives the same work, counted from where its branch left `base`."""
    repository = change.after.repository
    commit = repository.commit(base)
    if commit:
        start = repository.merge_base(commit, *change.tips)
        if start:
            before = Snapshot(repository, start)
            has_moved = change.tips != (start,) and change.scope != "range"
            return Change(change.scope, before, change.after, has_earlier_commits=has_moved)
    note = (
        f"The base {base} is missing or shares no history, so the totals are of this change alone."
    )
    return replace(change, notes=(note,))


def _named_by_pre_commit(repository: Repository) -> Change | None:
    """Gives the commits that pre-commit names for a push or for `--from-ref`, if it names any."""
    base = os.environ.get("PRE_COMMIT_FROM_REF")
    head = os.environ.get("PRE_COMMIT_TO_REF")
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME")
    if base and head:
        change = _range(repository, base, head)
        if remote:
            return _push(change)
        return change
    if head or remote is not None:  # the push of a root commit
        branch = os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD")
        return _commit_audit(repository, head or branch)
    return None


def _push(commits: Change) -> Change:
    push = replace(commits, tips=(commits.after.tree,))
    return _without_merged(push, _possible_trunks(push.after.repository))


def _possible_trunks(repository: Repository) -> set[str]:
    """The default branch of each remote. Only a clone records that; otherwise it may be any."""
    branches = repository.remote_branches()
    trunks = set()
    for name, commit in branches.items():
        remote = name.partition("/")[0]
        trunks.add(branches.get(f"{remote}/HEAD", commit))
    return trunks


def _local_work(repository: Repository, need_of: NeedOf) -> Change:
    """Gives what is staged, or else what is edited, or else an audit."""
    staged = _staged(repository)
    is_being_committed = "GIT_INDEX_FILE" in os.environ
    if is_being_committed or staged.edits:
        return staged
    on_disk = _files_on_disk(repository, need_of)
    if "PRE_COMMIT" not in os.environ:
        worktree = _uncommitted("worktree", on_disk)
        if worktree.edits or on_disk.unread:
            return worktree
    return _audit(on_disk)


def _staged(repository: Repository) -> Change:
    index = Snapshot(repository, trees.index_tree(repository))
    return _uncommitted("staged", index)


def _audit(after: Snapshot) -> Change:
    return Change("all", _no_files(after.repository), after)


def _commit_audit(repository: Repository, ref: str) -> Change:
    commit = _require_commit(repository, ref)
    return _audit(Snapshot(repository, commit))


def _ci(repository: Repository) -> Change:
    span = ci.span_of_event(repository)
    if span.base:
        change = _range(repository, span.base, span.head)
    else:
        change = _commit_audit(repository, span.head)
    if span.main and (main := repository.commit(span.main)):
        change = _without_merged(change, [main])
    return replace(change, notes=span.notes)


def _uncommitted(scope: str, after: Snapshot) -> Change:
    repository = after.repository
    head = repository.commit("HEAD")
    if not head:
        return Change(scope, _no_files(repository), after)
    incoming = repository.incoming_commits()
    others = tuple(Change(scope, Snapshot(repository, commit), after) for commit in incoming)
    before = Snapshot(repository, head)
    return Change(scope, before, after, from_other_parents=others, tips=(head, *incoming))


def _without_merged(push: Change, trunks: Collection[str]) -> Change:
    """If a push brings in newer commits of a trunk, it counts as a merge with those."""
    if not trunks:
        return push
    repository = push.after.repository
    from_trunks = []
    for merged in repository.merge_bases(push.after.tree, trunks):
        was_merged_before = merged == repository.merge_base(merged, push.before.tree)
        if not was_merged_before:
            from_trunks.append(Change(push.scope, Snapshot(repository, merged), push.after))
    return replace(push, from_other_parents=tuple(from_trunks))


def _no_files(repository: Repository) -> Snapshot:
    return Snapshot(repository, repository.empty_tree())


def _files_on_disk(repository: Repository, need_of: NeedOf) -> Snapshot:
    tree, unread = working_tree(repository, need_of)
    return Snapshot(repository, tree, tuple(unread))


def _range(repository: Repository, base: str, head: str) -> Change:
    base_commit = _require_commit(repository, base)
    head_commit = _require_commit(repository, head)
    start = repository.merge_base(base_commit, head_commit)
    if not start:
        problem = f"{base!r} and {head!r} have no common ancestor."
        raise _history_error(repository, problem, "Choose another base, or audit with --all.")
    return Change("range", Snapshot(repository, start), Snapshot(repository, head_commit))


def _require_commit(repository: Repository, ref: str) -> str:
    commit = repository.commit(ref)
    if not commit:
        cure = (
            "Check the name, or `git fetch` it. "
            "In CI, check out all branches, as `fetch-depth: 0` does."
        )
        raise _history_error(repository, f"No commit is named {ref!r}.", cure)
    return commit


def _history_error(repository: Repository, problem: str, cure: str) -> GateError:
    """In a shallow clone, the missing history is the likelier cause, so its cure is given."""
    if repository.is_shallow():
        cure = (
            "This clone is shallow: run `git fetch --unshallow`, "
            "or set `fetch-depth: 0` in actions/checkout."
        )
    return GateError(f"{problem} {cure}")
