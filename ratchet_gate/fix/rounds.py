"""Apply the fixes that fit together, check the result, and go on until none is left."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ratchet_gate import engine, paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import selection, tidy
from ratchet_gate.fix.draft import Draft
from ratchet_gate.git.change import Change
from ratchet_gate.pipeline.job import Job
from ratchet_gate.plan import Plan
from ratchet_gate.python.text.lexer import whole_word
from ratchet_gate.result import Finding, Result
from ratchet_gate.text import decode


def fix_all(job: Job) -> tuple[Result, Result, Draft]:
    """Gives the plain check, the report on what remains, and the files to write."""
    plain = result = engine.judge(job)
    draft = Draft(job, {}, {})
    fixed: list[Finding] = []
    notes: list[str] = []
    unchecked = _unchecked_work(job) if any(each.plan for each in plain.findings) else {}
    while True:
        notes.clear()
        possible = _possible(result.findings, draft, unchecked, notes)
        chosen = list(selection.compatible(possible, draft.facts.codebase))
        if not chosen:
            break
        draft = _with_fixes(draft, chosen)
        fixed += chosen
        result = engine.judge(draft.job)
    is_in_git = job.change.scope in ("staged", "range")
    result = replace(
        result,
        fixed=tuple(fixed),
        notes=(*result.notes, *dict.fromkeys(notes)),
        blocks_until_staged=is_in_git and plain.blocked,
    )
    return plain, result, draft


def _unchecked_work(job: Job) -> dict[str, str]:
    """The text of each file that differs on disk from what was checked."""
    on_disk = engine.change_in(job.repository, "worktree").after
    difference = Change("worktree", job.change.after, on_disk)
    texts = dict.fromkeys(sorted(difference.paths), "")
    return texts | {path: decode(data) for path, data in on_disk.stream(texts)}


def _possible(
    findings: Iterable[Finding], draft: Draft, unchecked: dict[str, str], notes: list[str]
) -> Iterator[Finding]:
    """Each is tried alone first, so that one that fails costs no other its turn."""
    for finding in findings:
        if not finding.plan:
            continue
        try:
            _require_unaffected(finding.plan, unchecked)
            draft.rewrite(finding.plan.steps)
        except UnreadableError as error:
            notes.append(f"The fix for `{finding.symbol}` was left out: {error}.")
        else:
            yield finding


def _require_unaffected(plan: Plan, unchecked: dict[str, str]) -> None:
    positions = [*(step.position for step in plan.steps), *plan.kept]
    relied_on = {path for path, _ in positions}.union(plan.loaded)
    for path, text in unchecked.items():
        if path in relied_on:
            raise UnreadableError(f"{path} is not on disk as it was checked")
        if paths.is_python(path) or paths.may_refer_to_python(path):
            for name in plan.names:
                if name in text and re.search(whole_word(name), text):
                    raise UnreadableError(f"{path}, which was not checked, names `{name}`")


def _with_fixes(draft: Draft, findings: list[Finding]) -> Draft:
    steps = [step for finding in findings if finding.plan for step in finding.plan.steps]
    # To drop an import can leave another without a use, such as `TYPE_CHECKING`.
    while steps:
        files = draft.rewrite(steps)
        before = draft.facts.codebase
        draft = draft.with_files(files)
        steps = []
        for path in filter(files.get, files):
            new = draft.facts.codebase.module(path)
            steps += tidy.needless_imports(before.module(path), new, draft.facts)
    return draft
