"""The work that no remote has yet. An agent that commits would otherwise leave nothing to tell.

Its commits are judged together, by the settings that they started from, as their pull request is.
"""

from collections.abc import Iterator

from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.git.repository import Repository
from ratchet_gate.pipeline.job import Job
from ratchet_gate.policy import budget, marks
from ratchet_gate.policy.config import Config
from ratchet_gate.result import Finding

MOST_COMMITS = 20


def with_unpushed_commits(checked: Change) -> Change | None:
    """Gives the same files, counted from before those commits, unless `checked` covers them."""
    repository = checked.after.repository
    if not repository.remotes() or not repository.commit("HEAD"):
        return None
    commits = repository.first_parents(MOST_COMMITS, only_unpushed=True)
    if commits and not commits[0].parent and repository.is_shallow():
        del commits[0]  # it would seem to add everything
    if not commits:
        return None
    start = commits[0].parent
    if start and _is_ancestor(repository, checked.before.tree, start):  # by the setting `base`
        return None

    merged_in = []  # what these bring is someone else's
    for commit in repository.newest_pushed():
        if not start or not _is_ancestor(repository, commit, start):
            merged_in.append(Change(checked.scope, Snapshot(repository, commit), checked.after))
    before = Snapshot(repository, start or repository.empty_tree())
    others = (*merged_in, *checked.from_other_parents)
    return Change(checked.scope, before, checked.after, from_other_parents=others)


def overruns_by_commit(repository: Repository, config: Config) -> Iterator[tuple[str, Finding]]:
    """Gives each limit on size that one of those commits goes over, with the commit's id."""
    for commit in repository.first_parents(MOST_COMMITS, only_unpushed=True):
        if not commit.parent or len(repository.parents(commit.id)) > 1:
            continue
        before = Snapshot(repository, commit.parent)
        job = Job(Change("range", before, Snapshot(repository, commit.id)), config)
        shares = budget.shares_of(job.change, job.before, job.after, job.is_wanted, [])
        added_marks = list(marks.added_by(job.change).values())
        limits = budget.limits_for(config.mode, config.budget, added_marks)
        for overrun in budget.overruns(shares, budget.totals(shares, limits), []):
            yield commit.id, overrun


def _is_ancestor(repository: Repository, older: str, newer: str) -> bool:
    return repository.merge_base(older, newer) == older
