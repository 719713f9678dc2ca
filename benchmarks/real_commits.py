"""Time the check of past commits of real repositories. Their code is only read."""

import shutil
import statistics
import subprocess
from pathlib import Path

import trees
from timing import IMPORT, PEERS, report, seconds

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


def add_arguments(parser):
    parser.add_argument("repositories", nargs="*", type=Path, help="whose commits are timed")
    parser.add_argument("--commits", type=Path, help="a file with a commit's id at each line's end")
    parser.add_argument("--django", type=Path, help="an unpacked source release; default: from pip")


def chosen_by(args, scratch):
    """Each commit with a clone that holds it."""
    listed = None
    if args.commits:
        rows = args.commits.read_text(encoding="utf-8").splitlines()
        listed = [row.split()[-1] for row in rows if row.strip()]
    commits = []
    for number, repository in enumerate(args.repositories):
        clone = scratch / f"real{number}"
        trees.git(scratch, "clone", "-q", "--shared", "--no-checkout", repository.resolve(), clone)
        commits += [(clone, commit) for commit in commits_in(clone, listed)]
    if listed and len(commits) != len(listed):
        raise SystemExit(f"The repositories hold {len(commits)} of the {len(listed)} commits.")

    return commits


def measure(commits):
    ratios = [ratio_to(IMPORT, clone, commit) for clone, commit in commits]
    median = statistics.median(ratios)
    report(f"{len(ratios)} real commits: median / import", median, 3, f"least {min(ratios):.1f}")
    percentile = statistics.quantiles(ratios, n=20)[-1]
    report("  their 95th percentile", percentile, 6, f"most {max(ratios):.1f}")
    against_other_tools(commits)


def against_other_tools(commits):
    """Each commit is compared, since the time of those tools depends much on the repository."""
    label = "  median / jscpd and vulture"
    if not shutil.which("jscpd"):
        print(f"{label:58} not measured: jscpd is not on PATH")
        return
    ratios = []
    for clone, commit in commits:
        check_out(clone, commit)
        ratios.append(ratio_to(PEERS, clone, commit))
    report(label, statistics.median(ratios), 0.25, f"from {min(ratios):.2f} to {max(ratios):.2f}")


def check_out(clone, commit):
    """A repository may lack its largest files. Git names each, and writes the others."""
    trees.git(clone, "read-tree", commit)
    trees.git(clone, "clean", "-qfdx")
    subprocess.run(["git", "checkout-index", "--all", "--force"], cwd=clone, check=False)


def ratio_to(other_command, clone, commit):
    return seconds((clone, check_of(commit))) / seconds((clone, other_command))
