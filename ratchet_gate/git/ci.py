"""Which commits a CI event changed."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository

REMOTE = "refs/remotes/origin/"
_EVENTS_WITH_A_CHANGE = ("pull_request", "pull_request_target", "merge_group", "push")


class Span(NamedTuple):
    base: str | None  # None if everything is to be audited
    head: str = "HEAD"
    # The default branch, whose commits a push to another branch is not charged for.
    main: str | None = None
    notes: tuple[str, ...] = ()


def span_of_event(repository: Repository) -> Span:
    event = os.environ.get("GITHUB_EVENT_NAME")
    if event:
        try:
            return _github(event, repository)
        except (KeyError, TypeError, AttributeError, ValueError, OSError) as error:
            raise GateError(
                f"Cannot read the {event} event at GITHUB_EVENT_PATH ({error!r}). Use --base."
            ) from None
    # The first is set only if HEAD is a merge with the target. The second would then count other
    # people's commits.
    for variable in ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        if os.environ.get(variable):
            return Span(os.environ[variable])
    if os.environ.get("CI_MERGE_REQUEST_IID"):
        return _merge_request_without_base(repository)
    if "GITLAB_CI" in os.environ:
        return Span(None)
    raise GateError("--ci found no GitHub event and no GitLab pipeline. Use --base REF.")


def _merge_request_without_base(repository: Repository) -> Span:
    """GitLab gives no base if there is no diff. Where the target is here, that is checked."""
    target = REMOTE + os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "")
    # In a fork's pipeline, the branch of that name is the fork's own, and may be far behind.
    runs_in_fork = os.environ.get("CI_PROJECT_ID") != os.environ.get("CI_MERGE_REQUEST_PROJECT_ID")
    if not runs_in_fork and repository.commit(target) and repository.merge_base(target, "HEAD"):
        return Span(target)
    note = (
        "GitLab names no base, as for a merge request with no changes, so nothing was checked. "
        "If it has changes, run a new pipeline or use --base REF."
    )
    return Span("HEAD", notes=(note,))


def _github(event: str, repository: Repository) -> Span:
    if event not in _EVENTS_WITH_A_CHANGE:
        return Span(None)
    payload = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if event == "push":
        return _push(payload, repository)
    if event == "merge_group":
        group = payload["merge_group"]
        return Span(group["base_sha"], group.get("head_sha", "HEAD"))
    return _pull_request(payload["pull_request"], repository)


def _pull_request(request: dict[str, Any], repository: Repository) -> Span:
    # `base.sha` may be long out of date. The test merge's first parent, or else the branch itself,
    # is not.
    parents = repository.parents("HEAD")
    head = request["head"]["sha"]
    is_test_merge = parents[1:] == [head]
    if is_test_merge:
        return Span(parents[0])
    return Span(_branch(request["base"]["ref"], repository), head)


def _push(payload: dict[str, Any], repository: Repository) -> Span:
    before = payload["before"]
    after = payload["after"]
    default_branch = payload["repository"]["default_branch"]
    if payload.get("deleted") or _is_all_zeros(after):
        return Span("HEAD", notes=("This push deletes a branch or tag, so it adds nothing.",))
    is_new = _is_all_zeros(before)
    if payload["ref"] != f"refs/heads/{default_branch}":
        main = _branch(default_branch, repository)
        if is_new or payload.get("forced"):
            return _from_common_history(main, after, repository)
        return Span(before, after, main)
    if is_new:
        note = f"This push creates {default_branch}, so there is nothing to compare it with."
        return Span(None, after, notes=(note,))
    # After a forced push, this counts from where the old and the new history part.
    return _from_common_history(before, after, repository)


def _from_common_history(base: str, head: str, repository: Repository) -> Span:
    """An orphan branch, such as gh-pages, has none. A clone that lacks history cannot tell."""
    can_tell = repository.commit(base) and repository.commit(head) and not repository.is_shallow()
    if can_tell and not repository.merge_base(base, head):
        note = "This push starts a history of its own, so there is nothing to compare it with."
        return Span(None, head, notes=(note,))
    return Span(base, head)


def _is_all_zeros(commit: str) -> bool:
    """GitHub gives this id for the side of a push on which the branch does not exist."""
    return not commit.strip("0")


def _branch(name: str, repository: Repository) -> str:
    """Gives the remote's branch, unless there is only a local one."""
    remote = REMOTE + name
    local = f"refs/heads/{name}"
    if not repository.commit(remote) and repository.commit(local):
        return local
    return remote
