"""`ratchet-gate accept REASON`."""

import argparse
import re
import secrets
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from ratchet_gate.cli.scope_flags import add_scope_flags
from ratchet_gate.cli.storage import require_trackable, store
from ratchet_gate.engine import change_in, job_for, judge
from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import find_repository, open_repository
from ratchet_gate.policy import budget, marks, notes
from ratchet_gate.policy.waivers import read_waiver_files


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    if not args.reason.strip():
        raise GateError("A mark needs a reason. Say why the change is as large as it is.")
    mark = _mark_for(args)
    slug = "-".join(re.findall("[a-z0-9]+", mark.reason.lower()))[:40].strip("-") or "mark"
    path = f"{marks.FOLDER}{mark.date[:10]}-{slug}-{secrets.token_hex(3)}.json"  # so that two branches never conflict
    repository = find_repository(Path())
    require_trackable(repository, path)
    store(repository, path, marks.dump(mark))
    repository.stage(path)
    print(f"Staged {path}, which {notes.allowance(mark)}.")
    if mark.lines or mark.files or mark.deps:
        print("Commit it together with the change.")
    else:
        print(
            "It found nothing to cover. Stage the work first; for committed work, add `--base BRANCH`."
        )
    return 0


def _mark_for(args: argparse.Namespace) -> marks.Mark:
    with open_repository(Path()) as repository:
        # Marks that are staged but not yet committed belong to a range too. Read before a scope edits the index.
        uncommitted = marks.added_by(change_in(repository, "staged"))
        change = change_in(repository, args.scope, args.base, args.head)
        if change.scope == "all":  # a clean tree: only --lines and --files are left to record
            change = change_in(repository, "worktree")
        job = job_for(change)
        others = list((marks.added_by(job.change) | uncommitted).values())
        job = replace(job, config=replace(job.config, mode="advise", disable=()))
        result = judge(job, replace(read_waiver_files(job.change), added_marks=others))
        repo_lines, repo_files = budget.size_of(job.after)
    used = {key: total.used for key, total in (result.budget or {}).items()}
    return marks.Mark(
        reason=args.reason.strip(),
        date=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        lines=max(max(used["net_lines"], args.lines) - sum(mark.lines for mark in others), 0),
        files=max(max(used["new_files"], args.files) - sum(mark.files for mark in others), 0),
        deps=sorted({finding.symbol for finding in result.findings if finding.about == "package"}),
        repo_lines=repo_lines,
        repo_files=repo_files,
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate accept",
        description="Write and stage a mark: a reason that lets this one change exceed its budget.",
        allow_abbrev=False,
    )
    parser.add_argument("reason", help="why the change needs its lines, files and dependencies")
    for flag in ("lines", "files"):
        parser.add_argument(
            f"--{flag}", type=int, default=0, metavar="N", help=f"reserve room for N {flag} in all"
        )
    add_scope_flags(parser, "staged", "worktree")
    return parser
