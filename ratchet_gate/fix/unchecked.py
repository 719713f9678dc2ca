"""Work on disk that the check did not see, and that no fix may overwrite or break."""

import re

from ratchet_gate import engine, paths
from ratchet_gate.git.change import Change
from ratchet_gate.pipeline.job import Job
from ratchet_gate.plan import Plan
from ratchet_gate.python.text.lexer import whole_word
from ratchet_gate.text import decode


def unchecked_work(job: Job) -> dict[str, str]:
    """The text of each file that differs on disk from what was checked."""
    on_disk = engine.change_in(job.repository, "worktree").after
    difference = Change("worktree", job.change.after, on_disk)
    texts = dict.fromkeys(sorted(difference.paths), "")
    return texts | {path: decode(data) for path, data in on_disk.stream(texts)}


def conflict(plan: Plan, unchecked: dict[str, str]) -> str:
    """Why that work stands in the way of a plan. Empty if it does not."""
    positions = [*(step.position for step in plan.steps), *plan.kept]
    relied_on = {path for path, _ in positions}.union(plan.loaded)
    for path, text in unchecked.items():
        if path in relied_on:
            return f"{path} is not on disk as it was checked"
        if paths.is_python(path) or paths.may_refer_to_python(path):
            for name in plan.names:
                if name in text and re.search(whole_word(name), text):
                    return f"{path}, which was not checked, names `{name}`"
    return ""
