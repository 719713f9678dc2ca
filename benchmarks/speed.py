"""Measure the ratios of docs/speed.md: python benchmarks/speed.py [UNPACKED_DJANGO]

All work is done in scratch copies. The comparisons with jscpd need it on PATH.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import trees

COMMIT, AUDIT = ["ratchet-gate", "--staged"], ["ratchet-gate", "--all"]
IMPORT = [sys.executable, "-c", "import libcst"]
PARSE_ALL = (
    "import libcst, pathlib\n"
    "for f in pathlib.Path('django').rglob('*.py'): libcst.parse_module(f.read_bytes())"
)
QUICK_RUNS, SLOW_RUNS = 15, 3


def seconds(tree, command, stdin=b""):
    start = time.perf_counter()
    subprocess.run(command, cwd=tree, input=stdin, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def compare(label, target, runs, ours, theirs):
    if not shutil.which(theirs[1][0]):
        print(f"{label:58} not measured: {theirs[1][0]} is not on PATH")
        return
    # The two alternate, so that a busy moment slows both.
    times = [(seconds(*ours), seconds(*theirs)) for _ in range(runs)]
    own, other = map(statistics.median, zip(*times, strict=True))
    report(label, own / other, target, f"{own:.2f} s against {other:.2f} s")


def report(label, figure, target, detail):
    outcome = "met" if figure <= target else "MISSED"
    print(f"{label:58} {figure:6.2f}  at most {target:<5.3g} {outcome:6}  {detail}", flush=True)


def peak_gibibytes(tree, command):
    """Of all its processes together, sampled."""
    process, peak = psutil.Popen(command, cwd=tree, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(
                peak,
                sum(
                    each.memory_info().rss for each in [process, *process.children(recursive=True)]
                ),
            )
        time.sleep(0.05)
    return peak / 2**30


def commits(once, tenfold):
    for label, function in trees.FUNCTIONS.items():
        for tree in (once, tenfold):
            trees.stage(tree, {trees.TARGET: function})
        compare(f"{label} / import", 2, QUICK_RUNS, (once, COMMIT), (once, IMPORT))
        compare(f"{label}, tenfold / once", 3, QUICK_RUNS, (tenfold, COMMIT), (once, COMMIT))
    peer = ["jscpd", "--silent", "--baseline-from-ref", "HEAD"]
    compare(
        "the wrapper / jscpd --baseline-from-ref", 1 / 3, SLOW_RUNS, (once, COMMIT), (once, peer)
    )
    edit = {
        "hook_event_name": "PostToolUse",
        "cwd": str(once),
        "tool_input": {"file_path": str(once / trees.TARGET)},
    }
    hook = (once, ["ratchet-gate", "hook"], json.dumps(edit).encode())
    compare("the wrapper, as an agent's edit / as a commit", 1, QUICK_RUNS, hook, (once, COMMIT))
    trees.stage(once, {"Gruntfile.js": "grunt.log.ok();\n", "README.rst": "More.\n"})
    compare("no Python / import", 0.7, QUICK_RUNS, (once, COMMIT), (once, IMPORT))
    trees.stage(once, trees.large_change(once))
    compare("50 files and 3,000 lines / import", 8, QUICK_RUNS, (once, COMMIT), (once, IMPORT))


def audits(once, tenfold):
    for tree in (once, tenfold):
        trees.git(tree, "reset", "-q", "--hard")
    compare(
        "audit / libcst.parse_module",
        0.35,
        SLOW_RUNS,
        (once, AUDIT),
        (once, [sys.executable, "-c", PARSE_ALL]),
    )
    compare(
        "audit / jscpd --similarity (a goal)",
        1,
        SLOW_RUNS,
        (once, AUDIT),
        (once, ["jscpd", "-s", "--similarity"]),
    )
    compare("audit, tenfold / once", 12, SLOW_RUNS, (tenfold, AUDIT), (once, AUDIT))
    report("audit, tenfold: memory", peak_gibibytes(tenfold, AUDIT), 1, "GiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        once = trees.django(Path(scratch), sys.argv[1] if sys.argv[1:] else None)
        tenfold = trees.tenfold(once)
        commits(once, tenfold)
        audits(once, tenfold)
