"""Time the check of past commits of real repositories. Their code is only read."""

import statistics
import subprocess

import trees
from timing import IMPORT, PEERS, SLOW_RUNS, compare, medians, report

LAST_COMMITS = 20  # of each repository, if no list is given


def lines_from_git(clone, *args, stdin=""):
    done = subprocess.run(
        ["git", *args], cwd=clone, input=stdin, text=True, check=True, capture_output=True
    )
    return done.stdout.splitlines()


def commits_in(clone, listed):
    if listed is None:
        selection = ["--no-merges", "--min-parents=1", f"-{LAST_COMMITS}", "HEAD", "--", "*.py"]
        return lines_from_git(clone, "rev-list", *selection)
    rows = lines_from_git(clone, "cat-file", "--batch-check", stdin="\n".join(listed))
    return [row.split()[0] for row in rows if row.split()[1] == "commit"]


def check_of(commit):
    return ["ratchet-gate", "--base", f"{commit}^", "--head", commit, "--mode", "advise"]


def measure(repositories, listed, scratch):
    timed = []
    for number, repository in enumerate(repositories):
        clone = scratch / f"real{number}"
        trees.git(scratch, "clone", "-q", "--shared", "--no-checkout", repository.resolve(), clone)
        for commit in commits_in(clone, listed):
            own, importing = medians(1, (clone, check_of(commit)), (clone, IMPORT))
            timed.append((own / importing, own, commit, clone))
    if listed and len(timed) != len(listed):
        raise SystemExit(f"The repositories hold {len(timed)} of the {len(listed)} commits.")

    timed.sort()
    ratios = [ratio for ratio, *_ in timed]
    _, own, commit, clone = timed[len(timed) // 2]
    median = statistics.median(ratios)
    report(f"{len(timed)} real commits: median / import", median, 3, f"{own:.2f} s")
    percentile = statistics.quantiles(ratios, n=20)[-1]
    report("  their 95th percentile", percentile, 6, f"the slowest takes {ratios[-1]:.1f}")
    trees.git(clone, "checkout", "-q", commit)
    label = "  the median commit / jscpd and vulture"
    compare(label, 0.25, SLOW_RUNS, (clone, check_of(commit)), (clone, PEERS))
