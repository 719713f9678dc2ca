"""Time two commands side by side, and print their ratio beside its target."""

import compileall
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import ratchet_gate

COMMIT = ["ratchet-gate", "--staged"]
AUDIT = ["ratchet-gate", "--all"]
IMPORT = [sys.executable, "-c", "import libcst"]
# vulture exits with 3 if it finds anything, and with 1 if some file does not parse.
PEERS = ["sh", "-c", "jscpd --silent --similarity && { vulture . 2>&1; true; }"]
QUICK_RUNS = 11
SLOW_RUNS = 3

# An install in editable mode has no bytecode, and Python may have been told not to write any.
compileall.compile_dir(Path(ratchet_gate.__file__).parent, quiet=1)


def seconds(work):
    tree, command = work
    start = time.perf_counter()
    subprocess.run(command, cwd=tree, input=b"", check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def medians(runs, ours, theirs):
    """The two alternate, so that a busy moment slows both."""
    times = [(seconds(ours), seconds(theirs)) for _ in range(runs)]
    return map(statistics.median, zip(*times, strict=True))


def compare(label, target, runs, ours, theirs):
    if "jscpd" in " ".join(theirs[1]) and not shutil.which("jscpd"):
        print(f"{label:58} not measured: jscpd is not on PATH")
        return
    own, other = medians(runs, ours, theirs)
    report(label, own / other, target, f"{own:.2f} s against {other:.2f} s")


def report(label, figure, target, detail):
    outcome = "met" if figure <= target else "MISSED"
    print(f"{label:58} {figure:6.2f}  at most {target:<5.3g} {outcome:6}  {detail}", flush=True)


def seconds_and_gibibytes(tree, command):
    """The memory is that of all its processes together, sampled."""
    start = time.perf_counter()
    process = psutil.Popen(command, cwd=tree, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 2**30
