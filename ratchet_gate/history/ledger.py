"""One row for each commit, computed from git and never stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.history.replay import JudgedCommit, replay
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


def rows(repository: Repository, commits: Sequence[Commit], config: Config) -> list[Row]:
    advising = replace(config, mode="advise")
    return [_row(judged) for judged in replay(repository, commits, advising)]


def _row(judged: JudgedCommit) -> Row:
    job = judged.job
    result = judged.result
    added, removed = budget.added_and_removed(job.change, job.before, job.after)
    repo_lines, repo_files = budget.size_of(job.after)
    waived_findings = [waived.finding for waived in result.waived]
    skipped_paths = {skipped.path for skipped in result.skipped}
    return Row(
        commit=judged.commit.id,
        date=judged.commit.date,
        added=added,
        removed=removed,
        new_files=result.budget["new_files"].used if result.budget else 0,
        new_deps=[finding.symbol for finding in budget.new_dependencies(result.findings)],
        waived_deps=[finding.symbol for finding in budget.new_dependencies(waived_findings)],
        findings=len(result.findings),
        repo_lines=repo_lines,
        repo_files=repo_files,
        skipped=len(skipped_paths),
    )
