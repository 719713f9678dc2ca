"""The part of `init` that writes the settings, and holds them against past commits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ratchet_gate.cli.storage import require_trackable, store
from ratchet_gate.git.repository import Commit
from ratchet_gate.history import modes
from ratchet_gate.history.replay import last_commits
from ratchet_gate.install import files, own_settings, toml_text
from ratchet_gate.pipeline.job import Job
from ratchet_gate.policy.config import Config
from ratchet_gate.text import count, printable

COMMITS_TO_CHECK = 20  # each takes about a second
_COMMITS_TO_MEASURE = 100


@dataclass(frozen=True)
class Proposal:
    config: Config  # as it will be
    values: Mapping[str, Any]  # the settings to write; none without `--mode`
    rewrite: files.Rewrite | None = None


def propose(job: Job, chosen: Mapping[str, Any]) -> Proposal:
    """A `base` that the team has set stays."""
    if not chosen:
        return Proposal(job.config, {})
    repository = job.repository.real
    values = dict(chosen)
    if not job.config.base and (branch := own_settings.default_branch(repository)):
        values["base"] = branch
    path = own_settings.path_in(repository.root)
    require_trackable(repository, path)
    edit = partial(own_settings.with_values, path=path, values=values)
    fields = {key.replace("-", "_"): value for key, value in values.items()}
    config = replace(job.config, **fields)
    return Proposal(config, values, files.plan(repository.root, path, edit))


def look_at_history(job: Job, proposal: Proposal, number: int, is_dry_run: bool) -> None:
    """Add limits to the settings, and say what they would have made of the last few commits."""
    needs_limits = proposal.values and not job.config.budget
    wanted = max(number, _COMMITS_TO_MEASURE) if needs_limits else number
    commits = last_commits(job.repository, wanted)
    if commits:
        looking = f"Looking at your last {count(len(commits), 'commit')}."
        print(f"\n{looking} Ctrl-C skips this, and undoes nothing.", flush=True)
    if proposal.values:
        proposal = _with_limits(job, proposal, commits, is_dry_run)
    recent = commits[::-1][:number]
    if not recent:
        return
    past = modes.judge_past(job.repository, recent, job.config)
    if proposal.values:
        print(modes.effect_of(past, proposal.config))
    else:
        print("\n".join(modes.compare_modes(past, job.config)))


def _with_limits(job: Job, proposal: Proposal, commits: list[Commit], is_dry_run: bool) -> Proposal:
    if job.config.budget:
        remark = "Your own limits stay."
    elif len(commits) < modes.ENOUGH_COMMITS:
        remark = (
            f"The mode's limits apply, since drawing others takes {modes.ENOUGH_COMMITS} commits."
        )
    else:
        remark = f"Nine in ten of those {len(commits)} commits meet each of these limits."
        limits = modes.usual_limits(job.repository, commits, job.config)
        proposal = propose(job, {**proposal.values, "budget": limits})
        if proposal.rewrite and not is_dry_run:
            store(job.repository.real, proposal.rewrite.path, proposal.rewrite.new)
    if proposal.rewrite and is_dry_run:
        print(proposal.rewrite.diff(), end="\n\n")
    print("Settings:")
    for line in toml_text.dump(dict(proposal.values)).splitlines():
        print(printable(f"  {line}"))
    print(remark, flush=True)
    return proposal
