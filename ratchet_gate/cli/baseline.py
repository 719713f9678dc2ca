"""`ratchet-gate baseline [--prune | --check | --add TAG...]`."""

import argparse
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ratchet_gate import engine, paths
from ratchet_gate.cli.flags import parser_for
from ratchet_gate.cli.storage import require_trackable, store, store_baseline, warn_of_uncommitted
from ratchet_gate.detectors import COMPARING_TAGS, TAGS
from ratchet_gate.errors import GateError
from ratchet_gate.formats.verdict import on_disabled
from ratchet_gate.git.repository import Repository
from ratchet_gate.pipeline.job import Job
from ratchet_gate.policy import baseline, baseline_tags
from ratchet_gate.policy.baseline import Entry
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.tags import chosen_by
from ratchet_gate.policy.waivers import WaiverFiles, read_waiver_files
from ratchet_gate.result import Finding, Result
from ratchet_gate.text import count, printable

_COMMIT = f"Commit it, with {baseline_tags.PATH}."


@dataclass(frozen=True)
class _Comparison:
    """The baseline beside today's audit."""

    entries: Sequence[Entry]  # all that the baseline has
    new: Sequence[Finding]  # findings that nothing waives
    accepted: Sequence[Finding]  # findings that have an entry
    stale: Sequence[Entry]  # entries whose finding is gone
    unchecked: Sequence[Entry]  # entries whose finding this audit could not have seen
    covered_tags: frozenset[str] | None  # None if there is no baseline yet


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    # A mode is given because the configured one may be "off".
    with engine.open_job(scope="all", mode="advise") as job:
        repository = job.repository.real
        require_trackable(repository, baseline.PATH)
        if not (args.check or args.prune):
            require_trackable(repository, baseline_tags.PATH)
        added_tags = _tags_to_add(args.add, job.config)
        waiver_files = read_waiver_files(job.change)
        audit = engine.judge(replace(job, shows_hidden=True), waiver_files)
        comparison = _compare(job, audit, waiver_files)
        if not (args.check or args.prune):
            new = [each for each in comparison.new if not added_tags or each.tag in added_tags]
            warn_of_uncommitted(job.repository, map(baseline.entry_for, new))
    if audit.disabled:
        print(on_disabled(audit.disabled))
    for skipped in audit.skipped:
        print(printable(f"skipped: {skipped.path}: {skipped.reason}"))
    if args.check or args.prune:
        return _prune(repository, comparison, only_checks=args.check)
    if added_tags:
        _accept_tags(repository, comparison, added_tags)
    else:
        _accept_all(repository, comparison, job.config.enabled_tags)
    return 0


def _tags_to_add(words: Sequence[str], config: Config) -> list[str]:
    tags = sorted(set(chosen_by("--add", words)))
    for tag in tags:
        if tag in config.disable:
            raise GateError(
                f"{tag} is disabled, so its findings cannot be accepted. "
                "Take it out of the `disable` setting and of RATCHET_DISABLE."
            )
    return tags


def _accept_all(repository: Repository, comparison: _Comparison, tags: Sequence[str]) -> None:
    findings = [*comparison.new, *comparison.accepted]
    entries = [baseline.entry_for(finding) for finding in findings]
    entries += comparison.unchecked
    # A covered tag that is off in this run keeps its entries, so it stays covered.
    covered = comparison.covered_tags or frozenset()
    store_baseline(repository, entries, covered.union(tags))
    print(f"Wrote {_counted(entries)} to {baseline.PATH} ({len(comparison.new)} new). {_COMMIT}")


def _accept_tags(repository: Repository, comparison: _Comparison, tags: Sequence[str]) -> None:
    covered = comparison.covered_tags
    if covered is None:  # every tag has blocked so far, and that must not end here
        covered = frozenset(TAGS)
    added = [baseline.entry_for(finding) for finding in comparison.new if finding.tag in tags]
    store_baseline(repository, [*comparison.entries, *added], covered.union(tags))
    print(f"Added {_counted(added)} to {baseline.PATH}, which covers {', '.join(tags)}. {_COMMIT}")


def _prune(repository: Repository, comparison: _Comparison, *, only_checks: bool) -> int:
    stale = comparison.stale
    if not stale:
        print(f"No stale entry among the {len(comparison.entries)} of the baseline.")
        return 0
    for entry in stale:
        print(printable(f"stale: {entry.path}  {entry.tag}  {entry.symbol}"))
    if only_checks:
        cure = "Run `ratchet-gate baseline --prune`."
        print(f"The baseline has {_counted(stale)} that no finding matches. {cure}")
        return 1
    store(repository, baseline.PATH, baseline.dump(_without(comparison.entries, stale)))
    print(f"Removed {_counted(stale)} from {baseline.PATH}. Commit it.")
    return 0


def _compare(job: Job, audit: Result, waiver_files: WaiverFiles) -> _Comparison:
    entries = waiver_files.entries
    accepted = [waived.finding for waived in audit.waived if waived.by == "baseline"]
    matched = list(baseline.match(entries, accepted, is_audit=True).values())
    unmatched = _without(entries, matched)
    skipped_files = job.change.after.load(skipped.path for skipped in audit.skipped)
    entry_files = job.change.after.load(entry.path for entry in unmatched)
    enabled_tags = job.config.enabled_tags  # an entry may also have a tag of a later release
    stale = []
    unchecked = []
    for entry in unmatched:
        own_file = entry_files.get(entry.path, b"")
        if entry.tag not in enabled_tags or _may_be_hidden(entry, own_file, skipped_files):
            unchecked.append(entry)
        else:
            stale.append(entry)
    return _Comparison(
        entries, audit.findings, accepted, stale, unchecked, waiver_files.covered_tags
    )


def _may_be_hidden(entry: Entry, own_file: bytes, skipped_files: Mapping[str, bytes]) -> bool:
    """Say whether a file that was skipped may hold the entry's code, or the evidence against it."""
    name = entry.symbol.rpartition(".")[2].encode()
    for path, content in skipped_files.items():
        if path == entry.path or name in content:
            return True
        if name in own_file and _may_be_evidence(path, entry, own_file):
            return True
    return False


def _may_be_evidence(path: str, entry: Entry, own_file: bytes) -> bool:
    """For a tag that compares files, any module may be. For others, the code must name it."""
    if not paths.is_python(path):
        return False
    return entry.tag in COMPARING_TAGS or Path(path).stem.encode() in own_file


def _without(entries: Sequence[Entry], removed: Sequence[Entry]) -> list[Entry]:
    """Equal entries stand for a finding each, so they are removed one for one."""
    left = Counter(entries) - Counter(removed)
    return list(left.elements())


def _counted(entries: Sequence[Entry]) -> str:
    return count(len(entries), "entry", "entries")


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("baseline", f"Accept every finding of `--all` into {baseline.PATH}.")
    one_of = parser.add_mutually_exclusive_group()
    one_of.add_argument(
        "--prune", action="store_true", help="only remove entries that no finding matches"
    )
    one_of.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if there are such entries"
    )
    one_of.add_argument(
        "--add",
        nargs="+",
        action="extend",
        default=[],
        metavar="TAG",
        help="accept today's findings of these tags alone, and let audits block on them",
    )
    return parser
