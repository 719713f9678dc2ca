"""Which commits a CI event changed."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository

REMOTE = "refs/remotes/origin/"


@dataclass(frozen=True)
class Span:
    base: str | None  # None if everything is to be audited
    head: str = "HEAD"
    main: str | None = (
        None  # the default branch, whose commits a push to another branch is not charged for
    )
    notes: tuple[str, ...] = ()


def span_of_event(repository: Repository) -> Span:
    if event := os.environ.get("GITHUB_EVENT_NAME"):
        try:
            return _github(event, repository)
        except (KeyError, TypeError, AttributeError, ValueError, OSError) as error:
            raise GateError(
                f"Cannot read the {event} event at GITHUB_EVENT_PATH ({error!r}). Use --base."
            ) from None
    # The first is set only if HEAD is a merge with the target; the second would then count other people's commits.
    if base := os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or os.environ.get(
        "CI_MERGE_REQUEST_DIFF_BASE_SHA"
    ):
        return Span(base)
    if "GITLAB_CI" in os.environ and "CI_MERGE_REQUEST_IID" not in os.environ:
        return Span(None)
    raise GateError(
        "--ci found no GitHub event and no base of a GitLab merge request. Use --base REF."
    )


def _github(event: str, repository: Repository) -> Span:
    if event not in ("pull_request", "pull_request_target", "merge_group", "push"):
        return Span(None)
    payload = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if event == "push":
        return _push(payload, repository)
    if event == "merge_group":
        return Span(payload[event]["base_sha"], payload[event].get("head_sha", "HEAD"))
    request = payload["pull_request"]
    # `base.sha` may be long out of date. The test merge's first parent, or else the branch itself, is not.
    if repository.parents("HEAD")[1:] == [request["head"]["sha"]]:
        return Span(repository.parents("HEAD")[0])
    return Span(_branch(request["base"]["ref"], repository), request["head"]["sha"])


def _push(payload: dict[str, Any], repository: Repository) -> Span:
    before, after, default = (
        payload["before"],
        payload["after"],
        payload["repository"]["default_branch"],
    )
    if payload.get("deleted") or not after.strip("0"):
        return Span("HEAD", notes=("This push deletes a branch or tag, so it adds nothing.",))
    is_new = not before.strip("0")
    if payload["ref"] != f"refs/heads/{default}":
        main = _branch(default, repository)
        return Span(main, after) if is_new or payload.get("forced") else Span(before, after, main)
    if is_new:
        return Span(
            None,
            after,
            notes=(f"This push creates {default}, so there is nothing to compare it with.",),
        )
    return Span(
        before, after
    )  # after a forced push, that is from where the old and the new history part


def _branch(name: str, repository: Repository) -> str:
    is_only_local = not repository.commit(REMOTE + name) and repository.commit(f"refs/heads/{name}")
    return f"refs/heads/{name}" if is_only_local else REMOTE + name
