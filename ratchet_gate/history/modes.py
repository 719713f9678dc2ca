"""What each mode would have made of past commits, so that a team can choose from its own history."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ratchet_gate.formats.verdict import TOTALS
from ratchet_gate.git.repository import Commit, Repository
from ratchet_gate.history.replay import replay
from ratchet_gate.policy.budget import limits_for
from ratchet_gate.policy.config import Config
from ratchet_gate.text import count

_MODES = ("advise", "guard", "strict")


def compare_modes(
    repository: Repository, commits: Sequence[Commit], config: Config
) -> Iterator[str]:
    over, blocked, blocked_on_likely = Counter[str](), 0, 0
    used = defaultdict(list)
    for _, _, stored, result in replay(repository, commits, replace(config, mode="strict")):
        totals = result.budget or {}
        for mode in _MODES:
            limits = limits_for(mode, config.budget, stored.added_marks)
            over[mode] += any(total.used > limits[key] for key, total in totals.items())
        for key, total in totals.items():
            used[key].append(max(total.used, 0))
        blocked += result.blocked
        blocked_on_likely += replace(result, fail_on="likely").blocked
    yield f"Of the last {count(len(commits), 'commit')}:"
    yield "  mode    files/deps/lines  over a limit  blocked"
    for mode in _MODES:
        shown = "/".join(map(str, limits_for(mode, config.budget).values()))
        yield f"  {mode:8}{shown:>16}{over[mode]:14}{blocked if mode == 'strict' else 0:9}"
    yield f'  Only strict blocks. With fail-on = "likely" it would have blocked {blocked_on_likely}.'
    if len(commits) >= 10:
        usual = ", ".join(
            f"{TOTALS[key]} {sorted(values)[len(values) * 9 // 10]}" for key, values in used.items()
        )
        yield f"  Nine in ten add no more than: {usual}."
