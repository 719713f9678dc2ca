"""Judge past commits by one configuration, so that a trend shows the code and not the settings."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ratchet_gate.engine import judge
from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.pipeline.job import Job
from ratchet_gate.pipeline.process import with_progress
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.waivers import WaiverFiles, read_waiver_files
from ratchet_gate.result import Result


@dataclass(frozen=True)
class JudgedCommit:
    commit: Commit
    job: Job
    waiver_files: WaiverFiles
    result: Result


def last_commits(repository: Repository, number: int) -> list[Commit]:
    if not repository.commit("HEAD"):
        return []
    commits = repository.first_parents(number)
    # A shallow clone hides the oldest one's parent, so it would seem to add everything.
    return [commit for commit in commits if commit.parent or not repository.is_shallow()]


def replay(
    repository: Repository, commits: Sequence[Commit], config: Config
) -> Iterator[JudgedCommit]:
    for commit in with_progress(commits, "Reading history", len(commits)):
        yield judge_commit(repository, commit, config)


def job_of(repository: Repository, commit: Commit, config: Config) -> Job:
    before = Snapshot(repository, commit.parent or repository.empty_tree())
    after = Snapshot(repository, commit.id)
    return Job(Change("range", before, after), config)


def judge_commit(repository: Repository, commit: Commit, config: Config) -> JudgedCommit:
    gc.collect()  # what was parsed for the commit before; the command collects nothing by itself
    job = job_of(repository, commit, config)
    try:
        waiver_files = read_waiver_files(job.change)
    except GateError:
        # History cannot be repaired, and a damaged file waives nothing.
        waiver_files = WaiverFiles()
    return JudgedCommit(commit, job, waiver_files, judge(job, waiver_files))
