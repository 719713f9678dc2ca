"""One row for each commit, computed from git and never stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.history.replay import replay
from ratchet_gate.policy import budget
from ratchet_gate.policy.config import Config


@dataclass(frozen=True)
class Row:
    commit: str
    date: str
    added: int
    removed: int
    new_files: int
    new_deps: list[str]
    waived_deps: list[str]  # new too, but outside the budget
    findings: int
    repo_lines: int
    repo_files: int
    skipped: int  # files that were not fully checked


def rows(repository: Repository, commits: Sequence[Commit], config: Config) -> Iterator[Row]:
    for commit, job, _, result in replay(repository, commits, replace(config, mode="advise")):
        added, removed = budget.added_and_removed(job.change, job.before, job.after)
        repo_lines, repo_files = budget.size_of(job.after)
        yield Row(
            commit=commit.id,
            date=commit.date,
            added=added,
            removed=removed,
            new_files=result.budget["new_files"].used if result.budget else 0,
            new_deps=[finding.symbol for finding in result.findings if finding.tag == "dep"],
            waived_deps=[
                waived.finding.symbol for waived in result.waived if waived.finding.tag == "dep"
            ],
            findings=len(result.findings),
            repo_lines=repo_lines,
            repo_files=repo_files,
            skipped=len({skipped.path for skipped in result.skipped}),
        )
