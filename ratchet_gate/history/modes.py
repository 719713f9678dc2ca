"""What a configuration would have made of past commits, so that a team can choose by its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from ratchet_gate.detectors import BUDGET
from ratchet_gate.formats.findings import blocking
from ratchet_gate.formats.verdict import TOTALS
from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.history.replay import replay
from ratchet_gate.policy.budget import limits_for
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.marks import Mark
from ratchet_gate.result import Result
from ratchet_gate.text import count

MODES = ("advise", "guard", "strict")
ENOUGH_COMMITS = 10  # to say what nine in ten add
_LINES_ROUNDED_TO = 10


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


def judge_past(
    repository: Repository, commits: Sequence[Commit], config: Config
) -> list[PastChange]:
    advising = replace(config, mode="advise")  # in which an overrun is no finding
    past = []
    for judged in replay(repository, commits, advising):
        past.append(PastChange(judged.result, judged.waiver_files.added_marks))
    return past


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
        amounts = [f"{name} {_usual_amount(past, key)}" for key, name in TOTALS.items()]
        yield f"  Nine in ten add no more than: {', '.join(amounts)}."


def usual_limits(past: Sequence[PastChange]) -> dict[str, int]:
    """A `budget` that nine commits in ten meet, and that is no tighter than that of strict."""
    least = limits_for("strict", {})
    lines = ceil(_usual_amount(past, "net_lines") / _LINES_ROUNDED_TO) * _LINES_ROUNDED_TO
    return {
        "new-files": max(_usual_amount(past, "new_files"), least["new_files"]),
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


def _usual_amount(past: Sequence[PastChange], total: str) -> int:
    amounts = sorted(max(change.used(total), 0) for change in past)
    return amounts[ceil(len(amounts) * 9 / 10) - 1]
