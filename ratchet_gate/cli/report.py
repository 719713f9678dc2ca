"""`ratchet-gate report`."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from ratchet_gate.cli.flags import parser_for
from ratchet_gate.engine import open_job
from ratchet_gate.errors import GateError
from ratchet_gate.formats.verdict import on_disabled
from ratchet_gate.git.repository import Commit, find_repository
from ratchet_gate.history import ledger
from ratchet_gate.history import text as ledger_text
from ratchet_gate.history.reminders import reminders_in
from ratchet_gate.history.replay import last_commits
from ratchet_gate.pipeline.job import Job
from ratchet_gate.policy import marks


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    if args.n < 1:
        raise GateError(f"-n is {args.n}, but must be 1 or more.")
    commits = _commits_to_report(args.n)  # first, since the job below needs a commit
    with open_job(base="HEAD") as job:  # an empty range, which gives HEAD's files and settings
        rows = ledger.rows(job.repository, commits, job.config)
        if args.format == "jsonl":
            report = "\n".join(json.dumps(asdict(row)) for row in rows)
        else:
            report = _text(rows, job)
    print(report)
    return 0


def _commits_to_report(number: int) -> list[Commit]:
    repository = find_repository(Path())
    commits = last_commits(repository, number)
    if len(commits) < number and repository.is_shallow():
        print(
            "ratchet-gate: this clone is shallow; `git fetch --unshallow` brings the rest.",
            file=sys.stderr,
        )
    if not commits:
        raise GateError("There is no commit to report on.")
    return commits


def _text(rows: list[ledger.Row], job: Job) -> str:
    head = job.change.after
    every_mark = marks.read(head, head.files).values()
    newest_mark = max(every_mark, key=lambda mark: mark.date, default=None)
    reminders = reminders_in(job.after)
    is_unicode = sys.stdout.encoding.lower().startswith("utf")
    text = ledger_text.render(rows, newest_mark, reminders, ascii_only=not is_unicode)
    if job.config.disabled_for_run:
        return f"{on_disabled(job.config.disabled_for_run)}\n{text}"
    return text


def _parser() -> argparse.ArgumentParser:
    parser = parser_for(
        "report",
        "Show what each commit added, the trend, and the comments that are still outstanding.",
    )
    parser.add_argument(
        "-n", type=int, default=20, help="how many first-parent commits (default: 20)"
    )
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")
    return parser
