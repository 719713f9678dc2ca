"""What each mode would have made of past commits, so that a team can choose by its own history."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ratchet_gate.formats.verdict import TOTALS
from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.history.replay import JudgedCommit, replay
from ratchet_gate.policy.budget import limits_for
from ratchet_gate.policy.config import Config
from ratchet_gate.text import count

_MODES = ("advise", "guard", "strict")
_ENOUGH_COMMITS = 10  # to say what nine in ten add


@dataclass
class _Counts:
    """What became of the commits, each judged in strict mode."""

    blocked: int = 0
    blocked_on_likely: int = 0
    over_a_limit: Counter[str] = field(default_factory=Counter)  # by mode
    amounts: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # by total

    def add(self, judged: JudgedCommit) -> None:
        result = judged.result
        if result.blocked:
            self.blocked += 1
        if replace(result, fail_on="likely").blocked:
            self.blocked_on_likely += 1
        totals = result.budget or {}
        for mode in _MODES:
            limits = limits_for(mode, judged.job.config.budget, judged.waiver_files.added_marks)
            if any(total.used > limits[key] for key, total in totals.items()):
                self.over_a_limit[mode] += 1
        for key, total in totals.items():
            self.amounts[key].append(max(total.used, 0))


def compare_modes(
    repository: Repository, commits: Sequence[Commit], config: Config
) -> Iterator[str]:
    """The lines of a table with a row for each mode."""
    counts = _Counts()
    for judged in replay(repository, commits, replace(config, mode="strict")):
        counts.add(judged)

    yield f"Of the last {count(len(commits), 'commit')}:"
    yield "  mode    files/deps/lines  over a limit  blocked"
    for mode in _MODES:
        limits = "/".join(str(limit) for limit in limits_for(mode, config.budget).values())
        blocked = counts.blocked if mode == "strict" else 0
        yield f"  {mode:8}{limits:>16}{counts.over_a_limit[mode]:14}{blocked:9}"
    yield (
        "  Only strict blocks. "
        f'With fail-on = "likely" it would have blocked {counts.blocked_on_likely}.'
    )
    if config.warn:
        yield f"  Findings of {', '.join(config.warn)} only warn, so they blocked none."
    if len(commits) >= _ENOUGH_COMMITS:
        yield f"  Nine in ten add no more than: {_usual_amounts(counts.amounts)}."


def _usual_amounts(amounts: Mapping[str, list[int]]) -> str:
    parts = []
    for key, values in amounts.items():
        ninetieth_percentile = sorted(values)[len(values) * 9 // 10]
        parts.append(f"{TOTALS[key]} {ninetieth_percentile}")
    return ", ".join(parts)
