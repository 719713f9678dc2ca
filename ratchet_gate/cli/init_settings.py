"""The part of `init` that judges the history, and draws the settings from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ratchet_gate.cli.storage import require_trackable
from ratchet_gate.errors import GateError
from ratchet_gate.history import modes
from ratchet_gate.history.replay import last_commits
from ratchet_gate.install import files, own_settings, toml_text
from ratchet_gate.pipeline.job import Job
from ratchet_gate.policy.config import Config
from ratchet_gate.text import printable

_COMMITS_TO_JUDGE = 100


@dataclass(frozen=True)
class Proposal:
    past: list[modes.PastChange]
    config: Config  # as it will be
    values: Mapping[str, object]  # the settings to write; none without `--mode`
    rewrite: files.Rewrite | None = None


def propose(job: Job, chosen: Mapping[str, object]) -> Proposal:
    """`chosen` holds the flags' settings. A `budget` or `base` that the team has set stays."""
    repository = job.repository.real
    past = _past(job)
    if not chosen:
        return Proposal(past, job.config, {})
    values: dict[str, Any] = dict(chosen)
    if not job.config.base and (branch := own_settings.default_branch(repository)):
        values["base"] = branch
    if not job.config.budget and len(past) >= modes.ENOUGH_COMMITS:
        values["budget"] = modes.usual_limits(past)

    path = own_settings.path_in(repository.root)
    require_trackable(repository, path)
    edit = partial(own_settings.with_values, path=path, values=values)
    fields = {key.replace("-", "_"): value for key, value in values.items()}
    config = replace(job.config, **fields)
    return Proposal(past, config, values, files.plan(repository.root, path, edit))


def _past(job: Job) -> list[modes.PastChange]:
    try:
        commits = last_commits(job.repository, _COMMITS_TO_JUDGE)
        return modes.judge_past(job.repository, commits, job.config)
    except GateError as error:  # the set-up works without it
        print(printable(f"The history was not judged: {error}"))
        return []


def describe(proposal: Proposal, current: Config) -> Iterator[str]:
    past = proposal.past
    if not proposal.values:
        if past:
            yield from modes.compare_modes(past, current)
        return
    yield "Settings:"
    for line in toml_text.dump(dict(proposal.values)).splitlines():
        yield f"  {line}"
    if current.budget:
        yield "Your own limits stay."
    elif proposal.config.budget:
        yield "Nine of your commits in ten meet each of those limits."
    else:
        yield f"The mode's limits apply, since drawing others takes {modes.ENOUGH_COMMITS} commits."
    if past:
        yield modes.effect_of(past, proposal.config)
