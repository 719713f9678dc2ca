"""`ratchet-gate baseline [--prune | --check]`."""

import argparse
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from ratchet_gate import paths
from ratchet_gate.cli.storage import require_trackable, store
from ratchet_gate.detectors import compares_across_files
from ratchet_gate.engine import change_in, job_for, judge
from ratchet_gate.git.repository import open_repository
from ratchet_gate.policy import baseline
from ratchet_gate.policy.waivers import read_waiver_files
from ratchet_gate.text import count, printable


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    with open_repository(Path()) as repository:
        require_trackable(repository, baseline.PATH)
        audit = change_in(repository, "all")
        job = job_for(audit)
        waivers = read_waiver_files(audit)
        result, stored, config = judge(job, waivers), waivers.entries, job.config
        unread = audit.after.load(skipped.path for skipped in result.skipped)
        files = audit.after.load(entry.path for entry in stored)
    accepted = [waived.finding for waived in result.waived if waived.by == "baseline"]
    unmatched = list(
        (Counter(stored) - Counter(baseline.match(stored, accepted).values())).elements()
    )
    unknown = [
        entry
        for entry in unmatched
        if entry.tag in config.disable or _may_be_hidden(entry, unread, files)
    ]
    stale = [entry for entry in unmatched if entry not in unknown]
    for skipped in result.skipped:
        print(printable(f"skipped: {skipped.path}: {skipped.reason}"))
    if not (args.prune or args.check):
        entries = [*map(baseline.entry_for, (*result.findings, *accepted)), *unknown]
        store(repository, baseline.PATH, baseline.dump(entries))
        print(
            f"Wrote {_entries(len(entries))} to {baseline.PATH} ({len(result.findings)} new). Commit it."
        )
        return 0
    for entry in stale:
        print(printable(f"stale: {entry.path}  {entry.tag}  {entry.symbol}"))
    if not stale:
        print(f"No stale entry among the {len(stored)} of the baseline.")
    elif args.check:
        print(
            f"The baseline has {_entries(len(stale))} that no finding matches. Run `ratchet-gate baseline --prune`."
        )
    else:
        store(
            repository, baseline.PATH, baseline.dump((Counter(stored) - Counter(stale)).elements())
        )
        print(f"Removed {_entries(len(stale))} from {baseline.PATH}. Commit it.")
    return int(args.check and bool(stale))


def _may_be_hidden(
    entry: baseline.Entry, unread: Mapping[str, bytes], files: Mapping[str, bytes]
) -> bool:
    """Whether a file that could not be read may hold the entry's code, or the evidence against it."""
    name, own = entry.symbol.rpartition(".")[2].encode(), files.get(entry.path, b"")
    for path, data in unread.items():
        may_be_evidence = paths.is_python(path) and (
            compares_across_files(entry.tag) or Path(path).stem.encode() in own
        )
        if path == entry.path or name in data or (may_be_evidence and name in own):
            return True
    return False


def _entries(number: int) -> str:
    return count(number, "entry", "entries")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate baseline",
        description=f"Accept every finding of `--all` into {baseline.PATH}.",
        allow_abbrev=False,
    )
    one_of = parser.add_mutually_exclusive_group()
    one_of.add_argument(
        "--prune", action="store_true", help="only remove entries that no finding matches"
    )
    one_of.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if there are such entries"
    )
    return parser
