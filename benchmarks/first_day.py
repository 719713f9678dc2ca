"""Time `init` and `doctor` against another install of the gate, in fresh clones.

pre-commit must be on PATH. None of a repository's code or other hooks is run.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import trees
from timing import report, seconds

INIT = ["init", "--mode", "strict", "--fail-on", "likely", "--warn", "budget", "--agent", "claude"]
TARGETS = {"init": 1 / 3, "doctor, while pre-commit installs the gate": 0.5, "doctor again": 0.5}


def first_day(command, repository):
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        trees.git(scratch, "clone", "-q", "--shared", repository.resolve(), clone)
        path = os.pathsep.join([str(command.parent), os.environ["PATH"]])
        with mock.patch.dict(os.environ, PATH=path, PRE_COMMIT_HOME=f"{scratch}/cache"):
            return [seconds((clone, [command, *each])) for each in (INIT, ["doctor"], ["doctor"])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other install's command")
    parser.add_argument("repositories", nargs="+", type=Path)
    args = parser.parse_args()
    for repository in args.repositories:
        print(repository.name)
        own = first_day(Path(shutil.which("ratchet-gate")), repository)
        theirs = first_day(args.other.absolute(), repository)
        for (label, target), ours, other in zip(TARGETS.items(), own, theirs, strict=True):
            report(f"  {label}", ours / other, target, f"{ours:.1f} s against {other:.1f} s")


if __name__ == "__main__":
    main()
