"""`check`: the one entry for the command, the hook, the Action and the Python API."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ratchet_gate.change import Change
from ratchet_gate.errors import GateError
from ratchet_gate.git import open_repository
from ratchet_gate.paths import is_within
from ratchet_gate.policy import budget
from ratchet_gate.policy.config import MODES, config_for, require_choice
from ratchet_gate.policy.waivers import Stored, stored_for, waive
from ratchet_gate.result import GRADES, Finding, Result
from ratchet_gate.scans.model import Job
from ratchet_gate.scans.run import scan_change
from ratchet_gate.scopes import from_base, select_change


def check(
    directory: str | os.PathLike[str] = ".",
    *,
    scope: str | None = None,
    base: str | None = None,
    head: str | None = None,
    mode: str | None = None,
    fail_on: str | None = None,
    paths: Iterable[str | os.PathLike[str]] = (),
) -> Result:
    """Judge a change in the repository that holds `directory`. Raises GateError if nothing can be checked.

    `scope` is "staged", "worktree", "ci", "all", or None to choose as the command does; `base` selects a range.
    `paths`, relative to `directory`, limit what is reported and counted.
    """
    mode = requested_mode(mode)
    if fail_on:
        require_choice("fail-on", fail_on, GRADES)
    with open_repository(Path(directory)) as repository:
        change = select_change(repository, scope, base, head)
        if mode == "off":
            return Result(mode=mode, scope=change.scope)
        job, notes = job_for(change, mode, fail_on)
        if job.config.mode == "off":
            return Result(mode="off", scope=change.scope)
        only = [_relative_to_root(Path(directory, path), job.change) for path in paths]
        result = judge(replace(job, only=only), stored_for(job.change))
    return replace(result, notes=(*notes, *result.notes))


def requested_mode(flag: str | None) -> str | None:
    """The mode that overrides the configuration, if any."""
    if mode := flag or os.environ.get("RATCHET_MODE", "").lower():
        require_choice("mode" if flag else "RATCHET_MODE", mode, MODES)
    return mode or None


def job_for(change: Change, mode: str | None = None, fail_on: str | None = None) -> tuple[Job, list[str]]:
    """The change with the configuration that judges it, and notes on both."""
    config, notes = config_for(change)
    if config.base and change.tips:
        change = from_base(change, config.base)
        config, notes = config_for(change)  # as its pull request will be judged
    config = replace(config, mode=mode or config.mode, fail_on=fail_on or config.fail_on)
    return Job(change, config), [*change.notes, *notes]


def judge(job: Job, stored: Stored) -> Result:
    config = job.config
    scan = scan_change(job, stored)
    found = sorted(scan.findings, key=_order)
    claimants = [*scan.standing, *found]
    if job.is_audit:
        claimants.sort(key=_order)  # as without paths, so that shards add up to the whole
    findings, waived = waive(found, claimants, scan.ignores if config.ignore_comments else {}, stored)
    totals = None
    if not job.is_audit:
        new_deps = [finding for finding in findings if finding.tag == "dep"]
        shares = budget.shares_of(job.change, job.before, job.after, job.is_wanted, new_deps)
        totals = budget.totals(shares, budget.limits_for(config.mode, config.budget, stored.added_marks))
        if config.mode != "advise":
            findings += budget.overruns(shares, totals)
    return Result(
        mode=config.mode,
        scope=job.change.scope,
        fail_on=config.fail_on,
        allows_comments=config.ignore_comments,
        findings=tuple(sorted((f for f in findings if f.tag not in config.disable), key=_order)),
        waived=tuple(each for each in waived if each.finding.tag not in config.disable),
        budget=totals,
        skipped=tuple(sorted(set(scan.skipped))),
        notes=tuple(scan.notes),
    )


def _order(finding: Finding) -> tuple[str, int, str, str]:
    return finding.path, finding.line, finding.tag, finding.symbol


def _relative_to_root(path: Path, change: Change) -> str:
    root = change.after.repository.root.resolve()
    if not path.resolve().is_relative_to(root):
        raise GateError(f"{path} is outside the repository {root}.")
    relative = "/".join(path.resolve().relative_to(root).parts)
    if not any(is_within(file, relative) for file in (*change.after.files, *change.before.files)):
        cure = "Check the spelling, or `git add` it. A command comes first; `ratchet-gate --help` lists them."
        raise GateError(f"{path} matches no file in the {change.scope} scope. {cure}")
    return relative
