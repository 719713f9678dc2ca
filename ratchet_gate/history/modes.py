"""What a configuration would have made of past commits, so that a team can choose by its own."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

from ratchet_gate.detectors import BUDGET
from ratchet_gate.formats.findings import blocking
from ratchet_gate.formats.verdict import TOTALS
from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.history.replay import job_of, judge_commit
from ratchet_gate.pipeline import process
from ratchet_gate.pipeline.workers import spread
from ratchet_gate.policy.budget import limits_for, shares_of, totals
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.marks import Mark
from ratchet_gate.result import Result
from ratchet_gate.text import count

MODES = ("advise", "guard", "strict")
ENOUGH_COMMITS = 10  # to say what nine in ten add
_LINES_ROUNDED_TO = 10
_COMMITS_PER_WORKER = 6  # fewer do not pay for starting one


@dataclass(frozen=True)
class PastChange:
    """A commit, judged once. Another mode, grade or limit needs no second look at its code."""

    result: Result
    marks: Sequence[Mark]

    def used(self, total: str) -> int:
        return self.result.budget[total].used if self.result.budget else 0

    def overruns(self, config: Config) -> list[str]:
        limits = limits_for(config.mode, config.budget, self.marks)
        return [TOTALS[key] for key, limit in limits.items() if self.used(key) > limit]

    def blockers(self, config: Config) -> set[str]:
        """The tags and totals for which it would have been blocked."""
        result = replace(
            self.result, mode=config.mode, fail_on=config.fail_on, warn=tuple(config.warn)
        )
        causes = {finding.tag for finding in blocking(result)}
        if config.mode == "strict" and BUDGET not in {*config.warn, *config.disable}:
            causes.update(self.overruns(config))
        if any(map(result.blocks, result.skipped)):
            causes.add("a malformed manifest")
        return causes


@dataclass(frozen=True)
class _Judge:
    repository: Repository
    config: Config

    def past_change(self, commit: Commit) -> PastChange:
        judged = judge_commit(self.repository, commit, self.config)
        return PastChange(judged.result, judged.waiver_files.added_marks)


def judge_past(
    repository: Repository, commits: Sequence[Commit], config: Config
) -> list[PastChange]:
    """In any order."""
    advising = replace(config, mode="advise")  # in which an overrun is no finding
    make = partial(_Judge, repository, advising)
    workers = min(process.most_processes() - 1, len(commits) // _COMMITS_PER_WORKER)
    with spread(make(), make, workers) as pool:
        past = pool.map((_Judge.past_change, commit) for commit in commits)
        return list(process.with_progress(past, "Checking commits", len(commits)))


def compare_modes(past: Sequence[PastChange], config: Config) -> Iterator[str]:
    """The lines of a table with a row for each mode."""
    yield f"Of the last {count(len(past), 'commit')}:"
    yield "  mode    files/deps/lines  over a limit  blocked"
    for mode in MODES:
        in_mode = replace(config, mode=mode)
        limits = "/".join(str(limit) for limit in limits_for(mode, config.budget).values())
        over = sum(bool(change.overruns(in_mode)) for change in past)
        yield f"  {mode:8}{limits:>16}{over:14}{_blocked(past, in_mode):9}"
    on_likely = _blocked(past, replace(config, mode="strict", fail_on="likely"))
    yield f'  Only strict blocks. With fail-on = "likely" it would have blocked {on_likely}.'
    if config.warn:
        yield f"  Findings of {', '.join(config.warn)} only warn, so they blocked none."
    if len(past) >= ENOUGH_COMMITS:
        amounts = []
        for key, name in TOTALS.items():
            amounts.append(f"{name} {_usual(change.used(key) for change in past)}")
        yield f"  Nine in ten of them add no more than: {', '.join(amounts)}."


def usual_limits(
    repository: Repository, commits: Sequence[Commit], config: Config
) -> dict[str, int]:
    """A `budget` that nine commits in ten meet, and that is no tighter than that of strict."""
    least = limits_for("strict", {})
    sizes = []
    for commit in process.with_progress(commits, "Measuring commits", len(commits)):
        job = job_of(repository, commit, config)
        shares = shares_of(job.change, job.before, job.after, job.is_wanted, findings=())
        sizes.append(totals(shares, least))
    files = _usual(size["new_files"].used for size in sizes)
    lines = _usual(size["net_lines"].used for size in sizes)
    lines = ceil(lines / _LINES_ROUNDED_TO) * _LINES_ROUNDED_TO
    return {
        "new-files": max(files, least["new_files"]),
        "net-lines": max(lines, least["net_lines"]),
    }


def effect_of(past: Sequence[PastChange], config: Config) -> str:
    """How many commits the configuration would have blocked, and for what."""
    causes = Counter(cause for change in past for cause in sorted(change.blockers(config)))
    share = f"{_blocked(past, config)} of the last {count(len(past), 'commit')}"
    text = f"These settings would have blocked {share}"
    if causes:
        text += ": " + ", ".join(f"{number} for {cause}" for cause, number in causes.most_common())
    elif config.mode != "strict":
        text += ", since only strict blocks"
    return f"{text}."


def _blocked(past: Sequence[PastChange], config: Config) -> int:
    return sum(bool(change.blockers(config)) for change in past)


def _usual(amounts: Iterable[int]) -> int:
    in_order = sorted(amounts)
    return max(in_order[ceil(len(in_order) * 9 / 10) - 1], 0)
