"""Measure the ratios of docs/speed.md. All work is done in scratch copies.

The comparisons with other tools need jscpd and vulture on PATH.
"""

import argparse
import tempfile
from pathlib import Path

import real_commits
import trees
from timing import (
    AUDIT,
    COMMIT,
    IMPORT,
    PEERS,
    QUICK_RUNS,
    SLOW_RUNS,
    compare,
    report,
    seconds,
    seconds_and_gibibytes,
)


def against_import(label, target, tree):
    compare(f"{label} / import", target, QUICK_RUNS, (tree, COMMIT), (tree, IMPORT))


def small_commits(once, tenfold):
    for label, function in trees.FUNCTIONS.items():
        for tree in (once, tenfold):
            trees.stage(tree, {trees.TARGET: function})
        against_import(label, 2.5, once)
        compare("  tenfold / once", 3, QUICK_RUNS, (tenfold, COMMIT), (once, COMMIT))


def tenfold_audit(once, tenfold):
    """It takes minutes, so it runs once."""
    for tree in (once, tenfold):
        trees.git(tree, "reset", "-q", "--hard")
    small = seconds((once, AUDIT))
    large, memory = seconds_and_gibibytes(tenfold, AUDIT)
    report("audit, tenfold / once", large / small, 12, f"{large:.1f} s against {small:.1f} s")
    report("  its memory", memory, 1, "GiB")


def in_django(once, tenfold):
    small_commits(once, tenfold)
    peer = (once, ["jscpd", "--silent", "--baseline-from-ref", "HEAD"])
    compare("the wrapper / jscpd --baseline-from-ref", 1 / 3, SLOW_RUNS, (once, COMMIT), peer)
    trees.stage(once, {"Gruntfile.js": "grunt.log.ok();\n", "README.rst": "More.\n"})
    against_import("no Python", 0.7, once)
    trees.stage(once, trees.large_change(once))
    against_import("50 files and 3,000 lines", 8, once)
    trees.stage_edit_in_huge_function(once)
    against_import("ten lines in a function of 9,000", 3, once)
    trees.git(once, "reset", "-q", "--hard", "HEAD~")
    compare("audit / jscpd and vulture", 0.7, SLOW_RUNS, (once, AUDIT), (once, PEERS))
    tenfold_audit(once, tenfold)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    real_commits.add_arguments(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.repositories:
            real_commits.measure(real_commits.chosen_by(args, Path(scratch)))
        once = trees.django(Path(scratch), args.django)
        tenfold = trees.tenfold(once)
        in_django(once, tenfold)


if __name__ == "__main__":
    main()
