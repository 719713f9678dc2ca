"""Plant faults in real repositories, each as a commit in a scratch clone. No code is run."""

import argparse
import gc
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import ratchet_gate
from ratchet_gate.detectors import TAGS


def git(clone, *args, stdin=None):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *args]
    done = subprocess.run(command, cwd=clone, input=stdin, capture_output=True, encoding="utf-8")
    return done.stdout


def is_reported(clone, files, tag):
    git(clone, "read-tree", "HEAD")
    for path, text in files.items():
        blob = git(clone, "hash-object", "-w", "--stdin", stdin=text or "").strip()
        mode = "0" if text is None else "100644"
        git(clone, "update-index", "--index-info", stdin=f"{mode} {blob}\t{path}\n")
    tree = git(clone, "write-tree", "--missing-ok").strip()
    commit = git(clone, "commit-tree", tree, "-p", "HEAD", "-m", "planted").strip()
    others = [each for each in TAGS if each != tag]
    return bool(ratchet_gate.check(clone, base="HEAD", head=commit, disable=others).findings)


def main(description, tag, planted):
    """`planted` gives each fault of a clone: its kind, and the files as it leaves them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("-n", type=int, default=3, help="places in each, which get every fault")
    args = parser.parse_args()
    gc.set_threshold(500_000)  # as the command runs without the collector
    tried = Counter()
    reported = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for source in args.clones:
            git(scratch, "clone", "-q", "--shared", "--no-checkout", source.resolve())
            clone = Path(scratch, source.name)
            for kind, files in planted(clone, args.n):
                tried[kind] += 1
                if is_reported(clone, files, tag):
                    reported[kind] += 1
                else:
                    print(f"missed in {clone.name}: {kind}, in {next(iter(files))}", flush=True)
    for kind, number in tried.items():
        print(f"{reported[kind]:4} of {number:4}  {kind}")
    print(f"{reported.total():4} of {tried.total():4}  in all")
