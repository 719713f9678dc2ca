"""The one way in, for every command, the hooks, the Action and the Python API."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ratchet_gate import paths
from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.git.repository import Repository, open_repository
from ratchet_gate.git.scopes import from_base, select_change
from ratchet_gate.git.worktree import NeedOf
from ratchet_gate.pipeline.detect import detect
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.pipeline.needs import need_of
from ratchet_gate.plan import with_needs_met
from ratchet_gate.policy import budget, tags
from ratchet_gate.policy.config import MODES, Config, config_for, require_choice
from ratchet_gate.policy.notes import on_uncovered, on_waived
from ratchet_gate.policy.waivers import WaiverFiles, read_waiver_files, uncovered_tags, waive
from ratchet_gate.result import GRADES, MOST_RELATED, Finding, Result, Waived


def check(
    directory: str | os.PathLike[str] = ".",
    *,
    scope: str | None = None,
    base: str | None = None,
    head: str | None = None,
    mode: str | None = None,
    fail_on: str | None = None,
    paths: Iterable[str | os.PathLike[str]] = (),
    disable: Iterable[str] = (),
) -> Result:
    """Judge a change in the repository that holds `directory`.

    `scope` is "staged", "worktree", "ci", "all", or None to choose as the command does. `base`
    selects a range. `paths`, relative to `directory`, limit what is reported and counted.
    `disable` adds tags to the setting of that name. Raises GateError if nothing can be checked.
    """
    with job_to_check(directory, scope, base, head, mode, fail_on, paths, disable) as job:
        return judge(job)


@contextmanager
def job_to_check(
    directory: str | os.PathLike[str],
    scope: str | None,
    base: str | None,
    head: str | None,
    mode: str | None,
    fail_on: str | None,
    paths: Iterable[str | os.PathLike[str]],
    disable: Iterable[str],
) -> Iterator[Job]:
    """Takes the arguments of `check`."""
    mode = requested_mode(mode)
    if fail_on:
        require_choice("fail-on", fail_on, GRADES)
    disable = tags.named_by("--disable", disable)
    with open_job(
        directory, scope=scope, base=base, head=head, mode=mode, fail_on=fail_on, disable=disable
    ) as job:
        if job.config.mode != "off":
            only = [_relative_to_root(Path(directory, path), job.change) for path in paths]
            job = replace(job, only=only, gives_credit=True)
        yield job


def requested_mode(flag: str | None) -> str | None:
    """The mode that overrides the configuration, if any."""
    if flag:
        require_choice("mode", flag, MODES)
        return flag
    variable = os.environ.get("RATCHET_MODE", "").lower()
    if variable:
        require_choice("RATCHET_MODE", variable, MODES)
        return variable
    return None


@contextmanager
def open_job(
    directory: str | os.PathLike[str] = ".",
    *,
    scope: str | None = None,
    base: str | None = None,
    head: str | None = None,
    mode: str | None = None,
    fail_on: str | None = None,
    disable: Sequence[str] = (),
    need_of: NeedOf = need_of,
) -> Iterator[Job]:
    """A command's repository, change and configuration. They can be read until the block ends."""
    with open_repository(Path(directory)) as repository:
        change = select_change(repository, scope, base, head, need_of=need_of)
        yield job_for(change, mode, fail_on, disable)


def change_in(
    repository: Repository, scope: str | None, base: str | None = None, head: str | None = None
) -> Change:
    return select_change(repository, scope, base, head, need_of=need_of)


def job_for(
    change: Change, mode: str | None = None, fail_on: str | None = None, disable: Sequence[str] = ()
) -> Job:
    """The change, with the configuration that judges it."""
    if mode == "off":  # the way to commit past a broken configuration
        return Job(change, Config(mode="off"))
    config, notes = config_for(change)
    if config.base and change.tips:
        change = from_base(change, config.base)
        config, notes = config_for(change)  # as its pull request will be judged
    disabled_for_run = tags.disabled_for_run(disable)
    config = replace(
        config,
        mode=mode or config.mode,
        fail_on=fail_on or config.fail_on,
        disable=(*config.disable, *disabled_for_run),
        disabled_for_run=disabled_for_run,
    )
    return Job(change, config, notes=(*change.notes, *notes))


def judge(job: Job, waiver_files: WaiverFiles | None = None) -> Result:
    """`waiver_files` stand in for the baseline and the marks of the change."""
    config = job.config
    if config.mode == "off":
        return Result(mode="off", scope=job.change.scope)
    waiver_files = waiver_files or read_waiver_files(job.change, job.has_baseline)
    detected = detect(job, waiver_files)
    unwaived, waived = _apply_waivers(job, detected, waiver_files)
    shown = _as_reported(unwaived if job.shows_hidden else _without_hidden(unwaived), config)
    findings = _with_possible_fixes(shown)

    totals = None
    uncovered: tuple[str, ...] = ()
    if job.is_audit:
        uncovered = uncovered_tags(findings, waiver_files)
    else:
        # A new dependency counts even if its tag is disabled.
        shares = budget.shares_of(job.change, job.before, job.after, job.is_wanted, unwaived)
        limits = budget.limits_for(config.mode, config.budget, waiver_files.added_marks)
        totals = budget.totals(shares, limits)
        if config.mode != "advise":
            overruns = budget.overruns(shares, totals, findings)
            findings = _as_reported([*findings, *overruns], config)

    waived = [each for each in waived if each.finding.tag not in config.disable]
    notes = on_uncovered(uncovered) if job.is_audit else on_waived(waived)
    unread = [each for each in job.change.after.unread if job.is_wanted(each.path)]
    return Result(
        mode=config.mode,
        scope=job.change.scope,
        fail_on=config.fail_on,
        allows_comments=config.ignore_comments,
        findings=findings,
        waived=tuple(replace(each, finding=_shortened(unfixable(each.finding))) for each in waived),
        budget=totals,
        skipped=tuple(sorted({*detected.skipped, *unread})),
        notes=(*job.notes, *detected.notes, *notes),
        resolved=_as_reported(map(unfixable, _without_hidden(detected.resolved)), config),
        disabled=config.disabled_for_run,
        warn=tuple(config.warn),
        has_baseline=job.has_baseline,
        has_paths=bool(job.only),
        has_earlier_commits=job.change.has_earlier_commits,
        uncovered=uncovered,
        github_commit=_github_commit(job.change.after, findings),
    )


def _apply_waivers(
    job: Job, detected: Detected, waiver_files: WaiverFiles
) -> tuple[list[Finding], list[Waived]]:
    found = sorted(detected.findings, key=_order)
    in_baseline_order = detected.unreported + found
    if job.is_audit:
        in_baseline_order.sort(key=_order)  # as without paths, so that shards add up to the whole
    ignores = detected.ignores if job.config.ignore_comments else {}
    return waive(found, in_baseline_order, ignores, waiver_files, is_audit=job.is_audit)


def _without_hidden(findings: Sequence[Finding]) -> list[Finding]:
    """This must come after the waivers, since a finding that is not shown hides nothing."""
    hidden: set[tuple[str, str, int]] = set()
    for finding in findings:
        for tag in finding.hides:
            hidden.update((tag, finding.path, line) for line in finding.span)
    return [each for each in findings if (each.tag, each.path, each.line) not in hidden]


def _with_possible_fixes(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Code can go only with its users, so its fix is no safer than theirs."""
    possible = with_needs_met({each: each.plan for each in findings if each.plan})
    safe = with_needs_met({each: plan for each, plan in possible.items() if each.fixable})
    settled = []
    for finding in findings:
        if not finding.plan or finding in safe:
            settled.append(finding)
        elif finding in possible:
            settled.append(replace(finding, fix="unsafe"))
        else:
            settled.append(unfixable(finding))
    return tuple(settled)


def unfixable(finding: Finding) -> Finding:
    return replace(finding, fix=None, plan=None)


def _as_reported(findings: Iterable[Finding], config: Config) -> tuple[Finding, ...]:
    enabled = [_shortened(finding) for finding in findings if finding.tag not in config.disable]
    return tuple(sorted(enabled, key=_order))


def _shortened(finding: Finding) -> Finding:
    """This must come after the waivers, since a comment may stand at any of the places."""
    if len(finding.related) <= MOST_RELATED:
        return finding
    return replace(finding, related=finding.related[:MOST_RELATED])


def _github_commit(checked: Snapshot, findings: Sequence[Finding]) -> str:
    """A workflow may check out or edit anything, so its commit is compared with what was read."""
    workflow_commit = os.environ.get("GITHUB_SHA")
    linked_paths = {finding.original.path for finding in findings if finding.original}
    if not workflow_commit or not linked_paths:
        return ""
    commit = checked.repository.commit(workflow_commit)
    if not commit:
        return ""
    on_github = Snapshot(checked.repository, commit).files
    if all(on_github.get(path) == checked.files.get(path) for path in linked_paths):
        return commit
    return ""


def _order(finding: Finding) -> tuple[str, int, str, str]:
    return finding.path, finding.line, finding.tag, finding.symbol


def _relative_to_root(path: Path, change: Change) -> str:
    root = change.after.repository.root.resolve()
    if not path.resolve().is_relative_to(root):
        raise GateError(f"{path} is outside the repository {root}.")
    relative = "/".join(path.resolve().relative_to(root).parts)
    for file in (*change.after.files, *change.before.files):
        if paths.is_within(file, relative):
            return relative
    raise GateError(
        f"{path} matches no file in the {change.scope} scope. Check the spelling, or `git add` it. "
        "A command comes first; `ratchet-gate --help` lists them."
    )
