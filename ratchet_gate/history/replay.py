"""Judge past commits, all by one configuration, so that a trend shows the code and not the settings."""

from collections.abc import Iterator, Sequence

from ratchet_gate.engine import judge
from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.pipeline.job import Job
from ratchet_gate.pipeline.process import with_progress
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.waivers import WaiverFiles, read_waiver_files
from ratchet_gate.result import Result


def last_commits(repository: Repository, number: int) -> list[Commit]:
    commits = repository.first_parents(number) if repository.commit("HEAD") else []
    # A shallow clone hides the oldest one's parent, so it would seem to add everything.
    return [commit for commit in commits if commit.parent or not repository.is_shallow()]


def replay(
    repository: Repository, commits: Sequence[Commit], config: Config
) -> Iterator[tuple[Commit, Job, WaiverFiles, Result]]:
    before = None
    for commit in with_progress(commits, "Reading history", len(commits)):
        before = before or Snapshot(repository, commit.parent or repository.empty_tree())
        job = Job(Change("range", before, Snapshot(repository, commit.id)), config)
        try:
            stored = read_waiver_files(job.change)
        except GateError:
            stored = WaiverFiles()  # history cannot be repaired, and a damaged file waives nothing
        yield commit, job, stored, judge(job, stored)
        before = job.change.after
