"""`ratchet-gate report`."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from ratchet_gate.engine import change_in, job_for
from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import open_repository
from ratchet_gate.history import ledger
from ratchet_gate.history import text as ledger_text
from ratchet_gate.history.reminders import promises_in
from ratchet_gate.history.replay import last_commits
from ratchet_gate.policy import marks


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    if args.n < 1:
        raise GateError(f"-n is {args.n}, but must be 1 or more.")
    with open_repository(Path()) as repository:
        commits = last_commits(repository, args.n)
        if len(commits) < args.n and repository.is_shallow():
            print(
                "ratchet-gate: this clone is shallow; `git fetch --unshallow` brings the rest.",
                file=sys.stderr,
            )
        if not commits:
            raise GateError("There is no commit to report on.")
        at_head = change_in(repository, "range", "HEAD")
        job = job_for(at_head)
        config = job.config
        rows = list(ledger.rows(repository, commits, config))
        if args.format == "jsonl":
            print(*(json.dumps(asdict(row)) for row in rows), sep="\n")
            return 0
        every_mark = marks.read(at_head.after, at_head.after.files).values()
        newest = max(every_mark, key=lambda mark: mark.date, default=None)
        promises = list(promises_in(job.after))
    print(
        ledger_text.render(
            rows, newest, promises, ascii_only=not sys.stdout.encoding.lower().startswith("utf")
        )
    )
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate report",
        description="Show what each commit added, the trend, and the comments that are still outstanding.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "-n", type=int, default=20, help="how many first-parent commits (default: 20)"
    )
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")
    return parser
