"""Measure how a check grows with the number of files: python benchmarks/growth_files.py"""

import hashlib
import tempfile
from pathlib import Path

import trees
from timing import SLOW_RUNS, compare

FEW = 500
MANY = 5000
TARGET = 12  # for ten times the files
LINES_PER_FILE = 50
CHECK = ["ratchet-gate", "--mode", "advise"]


def write_files(folder, suffix, number, edition):
    files = []
    for index in range(number):
        name = f"{edition}{index}"
        rows = [
            hashlib.sha256(f"{name} {row}".encode()).hexdigest() for row in range(LINES_PER_FILE)
        ]
        files.append(folder / f"{name}{suffix}")
        files[-1].write_text("\n".join(rows), encoding="utf-8")
    return files


def with_replaced_files(folder, suffix, number):
    folder.mkdir()
    old_files = write_files(folder, suffix, number, "old")
    trees.commit_all(folder)
    for file in old_files:
        file.unlink()
    write_files(folder, suffix, number, "new")
    return folder


def measure(suffix, scratch):
    few = with_replaced_files(scratch / "few", suffix, FEW)
    many = with_replaced_files(scratch / "many", suffix, MANY)
    label = f"{MANY} replaced {suffix} files / {FEW}"
    compare(f"{label}, on disk", TARGET, SLOW_RUNS, (many, CHECK), (few, CHECK))
    for tree in (few, many):
        trees.git(tree, "add", "-A")
    compare(f"{label}, staged", TARGET, SLOW_RUNS, (many, CHECK), (few, CHECK))


if __name__ == "__main__":
    for suffix in (".json", ".js"):
        with tempfile.TemporaryDirectory() as scratch:
            measure(suffix, Path(scratch))
