"""Time `--fix`: python benchmarks/fix_speed.py

It measures how a chain of dead functions grows, and what the search of unread files adds in a
tree with `node_modules`, a virtual environment and other ignored files.
"""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import trees
from growth import TARGET, write
from growth_cases import CASES
from timing import report

FIX = ["ratchet-gate", "--all", "--fix", "--mode", "advise", "--format", "json"]
ENDING = "print('ready')\n"  # without it, the whole file would be one finding
FILLER = "module.exports = function (rows) { return rows.slice(0, 3); };\n" * 50
# Only the last is searched.
IGNORED = {"node_modules": 50_000, ".venv/lib/site-packages": 20_000, "build": 2_000}
RUNS = 5


def seconds_to_fix(tree):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(FIX, cwd=tree, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
        assert (tree / "shop/all.py").read_text() == ENDING
        trees.git(tree, "checkout", "--", ".")
    return statistics.median(times)


def with_chain(tree, length):
    files = {path: text + ENDING for path, text in CASES["call-chain"](length).items()}
    write(tree, files | {".gitignore": "node_modules\n.venv\nbuild\n"})
    return trees.commit_all(tree)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        chains = {count: with_chain(Path(scratch, str(count)), count) for count in (1, 200, 2000)}
        idle, few, many = map(seconds_to_fix, chains.values())
        detail = f"{many:.2f} s against {few:.2f} s"
        report("ten times the chain", many / few, TARGET, detail)
        report("the same, less the start", (many - idle) / (few - idle), TARGET, f"{idle:.2f} s")

        write(chains[1], {".venv/pyvenv.cfg": ""})
        for folder, count in IGNORED.items():
            write(chains[1], {f"{folder}/{n // 20}/{n}.js": FILLER for n in range(count)})
        added = seconds_to_fix(chains[1]) - idle
        report("seconds for the unread files", added, 1, f"{sum(IGNORED.values()):,} files")


if __name__ == "__main__":
    main()
