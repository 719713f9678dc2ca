"""`check`: the one entry for the command, the hook and the Python API."""

import os
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ratchet_gate.change import Change, select_change
from ratchet_gate.errors import GateError
from ratchet_gate.git import open_repository
from ratchet_gate.manifests import script_block
from ratchet_gate.paths import is_python, is_test, is_within, may_declare_dependencies
from ratchet_gate.policy import baseline, budget, notes
from ratchet_gate.policy.config import MODES, config_for, require_choice
from ratchet_gate.result import GRADES, Finding, Place, Result, Waived
from ratchet_gate.scans.model import Job, Scan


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

    `scope` is "staged", "worktree", "all", or None to choose as the command does; `base` selects a range.
    `paths`, relative to `directory`, limit what is reported and counted.
    """
    if mode:
        require_choice("mode", mode, MODES)
    elif mode := os.environ.get("RATCHET_MODE", "").lower():
        require_choice("RATCHET_MODE", mode, MODES)
    if fail_on:
        require_choice("fail_on", fail_on, GRADES)
    with open_repository(Path(directory)) as repository:
        change = select_change(repository, scope, base, head)
        if mode != "off":
            config, config_notes = config_for(change)
            mode = mode or config.mode
        if mode == "off":
            return Result(mode=mode, scope=change.scope)
        only = [_relative_to_root(Path(directory, path), change) for path in paths]
        result = judge(Job(change, replace(config, mode=mode, fail_on=fail_on or config.fail_on), only))
    return replace(result, notes=(*config_notes, *result.notes))


def judge(job: Job) -> Result:
    config = job.config
    entries = baseline.parse(job.change.after.read(baseline.PATH))
    scan, remarks = _scan(job, entries)
    for change in job.change.from_other_parents:  # in a merge, what either parent had is not new
        other, other_remarks = _scan(replace(job, change=change), entries)
        also_new = {(finding.tag, finding.path, finding.symbol) for finding in other.findings}
        scan.findings = [f for f in scan.findings if (f.tag, f.path, f.symbol) in also_new]
        scan.has_malformed_manifest &= other.has_malformed_manifest
        remarks = [remark for remark in remarks if remark in other_remarks]
    findings, waived = _waive(scan, entries, by_comment=config.ignore_comments)
    totals = None
    if not job.is_audit:
        new_deps = [finding for finding in findings if finding.tag == "dep"]
        shares = budget.shares_of(job.change, job.before, job.after, job.is_wanted, new_deps)
        totals = budget.totals(shares, config.mode, config.budget)
        if config.mode != "advise":
            findings += budget.overruns(shares, totals)
    result = Result(
        mode=config.mode,
        scope=job.change.scope,
        fail_on=config.fail_on,
        findings=tuple(sorted((f for f in findings if f.tag not in config.disable), key=_order)),
        waived=tuple(waived),
        budget=totals,
        skipped=tuple(sorted(scan.skipped)),
        notes=tuple(remarks),
    )
    is_unverifiable = config.mode == "strict" and scan.has_malformed_manifest
    return replace(result, blocked=is_unverifiable or any(map(result.blocks, result.findings)))


def _scan(job: Job, entries: Sequence[baseline.Entry]) -> tuple[Scan, list[str]]:
    """The scans are imported only when needed: loading LibCST takes longer than most checks."""
    scan, changed = Scan(), job.change.old_paths
    if any(map(is_python, changed)):
        reader = threading.Thread(target=_read_ahead, args=[job.change], daemon=True)
        reader.start()
        from ratchet_gate.scans.code import add_code

        reader.join()
        add_code(job, scan, entries)
    python = job.change.after.load(filter(is_python, changed))
    if any(map(may_declare_dependencies, changed)) or any(map(script_block.may_have_one, python.values())):
        from ratchet_gate.scans.dependencies import add_dependencies

        add_dependencies(job, scan)
    allowed = job.config.ignore_comments
    remarks = list(notes.on_ignores(scan.ignores, scan.old_ignores, is_audit=job.is_audit, are_allowed=allowed))
    if not job.is_audit:
        remarks += [*notes.on_baseline(job.change, entries), *notes.on_generated(job.change, job.before, job.after)]
    return scan, remarks


def _read_ahead(change: Change) -> None:
    """Let git fetch the evidence while LibCST loads."""
    with suppress(GateError, OSError):  # the scan meets the same error if it needs the file
        change.after.load(path for path in change.after.files if is_python(path) and not is_test(path))
        change.before.load(edit.old for edit in change.edits if edit.old and is_python(edit.old))


def _waive(scan: Scan, entries: Sequence[baseline.Entry], *, by_comment: bool) -> tuple[list[Finding], list[Waived]]:
    def written_reason(finding: Finding) -> str | None:
        # A dependency may be declared in several places, and one reason is enough.
        places = [Place(finding.path, finding.line), *(finding.related if finding.grade == "certain" else ())]
        ignores = ((ignore, place) for place in places for ignore in scan.ignores.get(place.path, ()))
        return next((i.reason for i, place in ignores if by_comment and i.waives(finding.tag, place.line)), None)

    found = sorted(scan.findings, key=_order)
    accepted = baseline.match(entries, [f for f in (*scan.standing, *found) if not written_reason(f)])
    remaining, waived = [], []
    for finding in found:
        if reason := written_reason(finding):
            waived.append(Waived(finding, "comment", reason))
        elif finding in accepted:
            waived.append(Waived(finding, "baseline", f"accepted in {baseline.PATH}"))
        else:
            remaining.append(finding)
    return remaining, waived


def _order(finding: Finding) -> tuple[str, int, str, str]:
    return finding.path, finding.line, finding.tag, finding.symbol


def _relative_to_root(path: Path, change: Change) -> str:
    root = change.after.repository.root.resolve()
    if not path.resolve().is_relative_to(root):
        raise GateError(f"{path} is outside the repository {root}.")
    relative = "/".join(path.resolve().relative_to(root).parts)
    if not any(is_within(file, relative) for file in (*change.after.files, *change.before.files)):
        raise GateError(f"{path} matches no file in the {change.scope} scope. Check the spelling, or `git add` it.")
    return relative
