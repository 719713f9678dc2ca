"""`ratchet-gate accept REASON`."""

import argparse
import re
import secrets
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from ratchet_gate import engine
from ratchet_gate.cli.flags import add_scope_flags, parser_for
from ratchet_gate.cli.storage import delete, require_trackable, store
from ratchet_gate.detectors import BUDGET
from ratchet_gate.errors import GateError
from ratchet_gate.formats.findings import blocking
from ratchet_gate.formats.verdict import ways_to_keep
from ratchet_gate.git.repository import Repository, open_repository
from ratchet_gate.pipeline.job import Job
from ratchet_gate.policy import budget, marks, notes, tags
from ratchet_gate.policy.baseline import entry_for
from ratchet_gate.policy.waivers import read_waiver_files
from ratchet_gate.result import Result
from ratchet_gate.text import listed, printable

_MAX_SLUG_CHARACTERS = 40
_RANDOM_BYTES = 3
_MOST_NAMED = 5


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    if not args.reason.strip():
        raise GateError("A mark needs a reason. Say why the change needs what it adds.")
    wanted = tags.chosen_by("--tag", args.tag)
    # Not `open_job`, since this takes a second change: marks that are staged but not yet committed
    # belong to a range too. They are read first, before another scope edits the scratch index.
    with open_repository(Path()) as repository:
        staged_marks = marks.added_by(engine.change_in(repository, "staged"))
        job = _job_to_cover(repository, args)
        others = list((marks.added_by(job.change) | staged_marks).values())
        mark = _mark_for(job, others, wanted, args)
        afterwards = _judged(job, [*others, mark])

    path = _path_for(mark)
    require_trackable(repository.real, path)
    _store_and_stage(repository.real, path, mark)
    print(printable(f"Staged {path}, which {notes.allowance(mark)}."))
    if mark.lines or mark.files or mark.deps or mark.findings:
        print("Commit it together with the change.")
    else:
        cure = "Stage the work first; for committed work, add `--base BRANCH`."
        print(f"It found nothing to cover. {cure}")
    _print_what_is_left(afterwards)
    return 0


def _print_what_is_left(result: Result) -> None:
    """The hook or the CI job may be stricter than the settings, so warnings are named too."""
    blockers = blocking(result)
    left = blockers or result.findings
    if left:
        names = listed([f"{each.tag} `{each.symbol}`" for each in left], _MOST_NAMED)
        state = "This still blocks" if blockers else "This is still reported"
        print(printable(f"{state}: {names}. Fix it, or keep it with {ways_to_keep(left, result)}."))


def _store_and_stage(repository: Repository, path: str, mark: marks.Mark) -> None:
    """A mark that was left behind would raise the limits of some later change."""
    try:
        store(repository, path, marks.dump(mark))
        repository.stage(path)
    except BaseException:
        delete(repository, path)
        raise


def _job_to_cover(repository: Repository, args: argparse.Namespace) -> Job:
    change = engine.change_in(repository, args.scope, args.base, args.head)
    if change.scope == "all":  # a clean tree: only --lines and --files are left to record
        change = engine.change_in(repository, "worktree")
    return engine.job_for(change)


def _judged(job: Job, added_marks: list[marks.Mark]) -> Result:
    return engine.judge(job, read_waiver_files(job.change)._replace(added_marks=added_marks))


def _mark_for(
    job: Job, others: list[marks.Mark], wanted: list[str], args: argparse.Namespace
) -> marks.Mark:
    """The mark covers what the change needs beyond its other marks."""
    with_every_tag = replace(job.config, mode="advise", disable=())
    result = _judged(replace(job, config=with_every_tag, shows_hidden=True), others)
    lines_needed = args.lines
    files_needed = args.files
    if result.budget and (not wanted or BUDGET in wanted):
        lines_needed = max(lines_needed, result.budget["net_lines"].used)
        files_needed = max(files_needed, result.budget["new_files"].used)
    lines_covered = sum(mark.lines for mark in others)
    files_covered = sum(mark.files for mark in others)
    packages = {finding.symbol for finding in result.findings if finding.about == "package"}
    repo_lines, repo_files = budget.size_of(job.after)
    return marks.Mark(
        reason=args.reason.strip(),
        date=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        lines=max(lines_needed - lines_covered, 0),
        files=max(files_needed - files_covered, 0),
        deps=[] if wanted else sorted(packages),
        repo_lines=repo_lines,
        repo_files=repo_files,
        findings=sorted(entry_for(each) for each in result.findings if each.tag in wanted),
    )


def _path_for(mark: marks.Mark) -> str:
    day = datetime.fromisoformat(mark.date).date()
    words = re.findall("[a-z0-9]+", mark.reason.lower())
    slug = "-".join(words)[:_MAX_SLUG_CHARACTERS].strip("-") or "mark"
    suffix = secrets.token_hex(_RANDOM_BYTES)  # so that two branches never conflict
    return f"{marks.FOLDER}{day}-{slug}-{suffix}.json"


def _parser() -> argparse.ArgumentParser:
    parser = parser_for(
        "accept", "Write and stage a mark: a reason that lets this one change keep what it adds."
    )
    parser.add_argument("reason", help="why the change needs it")
    parser.add_argument(
        "--tag",
        action="append",
        default=[],
        metavar="TAG,...",
        help="waive today's findings of these tags (default: cover size and dependencies)",
    )
    for flag in ("lines", "files"):
        parser.add_argument(
            f"--{flag}", type=int, default=0, metavar="N", help=f"reserve room for N {flag} in all"
        )
    add_scope_flags(parser, "staged", "worktree")
    return parser
