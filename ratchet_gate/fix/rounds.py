"""Apply the fixes that fit together, check the result, and go on until none is left."""

from collections.abc import Sequence
from dataclasses import replace

from ratchet_gate import engine
from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import selection, tidy
from ratchet_gate.fix.draft import Draft
from ratchet_gate.fix.unchecked import conflict, unchecked_work
from ratchet_gate.pipeline.job import Job
from ratchet_gate.result import Finding, Result

_Reasons = dict[Finding, str]  # why each was left out


def fix_all(job: Job) -> tuple[Result, Result, Draft]:
    """Gives the plain check, the report on what remains, and the files to write."""
    plain = result = engine.judge(job)
    draft = Draft(job, {}, {})
    fixed: list[Finding] = []
    unchecked = unchecked_work(job) if any(each.plan for each in plain.findings) else {}
    while True:
        plans = {each: each.plan for each in result.findings if each.plan}
        reasons = {finding: conflict(plan, unchecked) for finding, plan in plans.items()}
        draft, chosen = _one_round(draft, reasons)
        if not chosen:
            break
        fixed += chosen
        result = engine.judge(draft.job)
    notes = [f"The fix for `{each.symbol}` was left out: {why}." for each, why in reasons.items()]
    result = replace(
        result,
        fixed=tuple(fixed),
        notes=(*result.notes, *dict.fromkeys(notes)),
        blocks_until_staged=is_in_git(job) and plain.blocked,
    )
    return plain, result, draft


def is_in_git(job: Job) -> bool:
    """Whether it checks the index or a commit, which no fix changes."""
    return job.change.scope in ("staged", "range")


def _one_round(draft: Draft, reasons: _Reasons) -> tuple[Draft, list[Finding]]:
    """Applies findings that have no reason against them. One that fails is given its reason."""
    possible = [finding for finding, reason in reasons.items() if not reason]
    chosen = list(selection.compatible(possible, draft.facts.codebase))
    while chosen:
        try:
            return _with_fixes(draft, chosen), chosen
        except UnreadableError:
            failures = {each: _failure(draft, each) for each in chosen}
        if any(failures.values()):
            reasons.update(failures)
            possible = [finding for finding in possible if not reasons[finding]]
            chosen = list(selection.compatible(possible, draft.facts.codebase))
        else:  # they fail only together
            chosen = chosen[:1]
    return draft, []


def _failure(draft: Draft, finding: Finding) -> str:
    try:
        _with_fixes(draft, [finding])
    except UnreadableError as error:
        return str(error)
    return ""


def _with_fixes(draft: Draft, findings: Sequence[Finding]) -> Draft:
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
