"""Measure how a check grows with ten times the input: python benchmarks/growth.py [CASE ...]

Each case repeats one piece of code, so that any pair of loops over the pieces shows. The times are
CPU seconds in one process, less those of a check that has next to nothing to do.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import trees
from growth_cases import CASES
from timing import AUDIT, COMMIT, report

TARGET = 12  # for ten times the input; a pair of loops would give up to 100


def cpu_seconds(tree, command):
    before = os.times()
    environment = os.environ | {"RATCHET_JOBS": "1", "RATCHET_DEBUG": "1"}
    command = [*command, "--mode", "advise", "--format", "json"]
    subprocess.run(command, cwd=tree, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def write(tree, files):
    for path, text in files.items():
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        (tree / path).write_text(text, encoding="utf-8")


def seconds_for(files):
    """Of an audit, and of a commit that renames a word throughout, which touches every piece."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        write(tree, files)
        audit = cpu_seconds(trees.commit_all(tree), AUDIT)
        write(tree, {path: text.replace("order", "basket") for path, text in files.items()})
        trees.git(tree, "add", "-u")
        return {"audit": audit, "commit": cpu_seconds(tree, COMMIT)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--few", type=int, default=200, help="the smaller number of pieces")
    args = parser.parse_args()
    idle = seconds_for({"a.py": "def f(order):\n    return order\n"})
    for name in args.cases or CASES:
        few = seconds_for(CASES[name](args.few))
        many = seconds_for(CASES[name](10 * args.few))
        for scope, start_up in idle.items():
            small = max(few[scope] - start_up, start_up / 2)  # anything less is noise
            large = many[scope] - start_up
            report(
                f"{name}, {scope}", large / small, TARGET, f"{large:.2f} s against {small:.2f} s"
            )


if __name__ == "__main__":
    main()
