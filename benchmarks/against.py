"""Time the `ratchet-gate` on PATH against another install of it, turn about, on the same work."""

import argparse
import statistics
import tempfile
from pathlib import Path

import real_commits
import trees
from timing import AUDIT, SLOW_RUNS, compare, report, seconds


def by_other(command, other):
    return [other, *command[1:]]


def time_commits(commits, other):
    times = []
    for clone, commit in commits:
        command = real_commits.check_of(commit)
        times.append((seconds((clone, command)), seconds((clone, by_other(command, other)))))
    own, theirs = (statistics.quantiles(column, n=20) for column in zip(*times, strict=True))
    for label, cut, target in (("median", 9, 1.0), ("95th percentile", 18, 1.1)):
        detail = f"{own[cut]:.2f} s against {theirs[cut]:.2f} s"
        report(f"{len(times)} real commits: {label}", own[cut] / theirs[cut], target, detail)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other install's command")
    real_commits.add_arguments(parser)
    args = parser.parse_intermixed_args()
    other = str(args.other.absolute())
    with tempfile.TemporaryDirectory() as scratch:
        if args.repositories:
            time_commits(real_commits.chosen_by(args, Path(scratch)), other)
        django = trees.django(Path(scratch), args.django)
        audit = [*AUDIT, "django"]
        compare(
            "audit of Django", 0.65, SLOW_RUNS, (django, audit), (django, by_other(audit, other))
        )


if __name__ == "__main__":
    main()
