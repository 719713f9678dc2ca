"""Prove `--fix` on other people's code: python benchmarks/fixes.py [PACKAGE==VERSION ...]

For each package, it installs the source distribution in a scratch environment, plants wrappers,
copies and guards in it, and runs the package's own tests. It runs them again after `--all --fix`,
and after `--all --fix --unsafe-fixes`. It then does the same with the whole package staged as a
first commit, in which unsafe fixes can remove public names too. It exits with 1 unless each test
ends as it did before, and each printed undo gives back the tree. Unlike the gate, this runs the
code that it downloads.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tarfile
import tempfile
import venv
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import planting
import trees

# Each with the folder of its tests.
PACKAGES = {
    "boltons==26.2.0": "tests",
    "mistune==3.4.0": "tests",
    "parso==0.8.8": "test",
    "pyasn1==0.6.5": "tests",
    "pyflakes==4.1.0": "pyflakes/test",
    "sqlparse==0.6.1": "tests",
}
RUNS = ("--all", "--all --unsafe-fixes", "--staged", "--staged --unsafe-fixes")
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


def unpacked(package, scratch):
    name = package.partition("==")[0]
    download = ["download", "--no-deps", "--no-binary", name, "--dest", scratch, package]
    subprocess.run([*PIP, *download], check=True)
    [archive] = scratch.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(scratch / "source", filter="data")
    [tree] = (scratch / "source").iterdir()
    [package_file] = [*tree.glob(f"{name}/__init__.py"), *tree.glob(f"src/{name}/__init__.py")]
    for file in package_file.parent.rglob("*.py"):
        if "test" not in file.relative_to(tree).parts:
            planting.plant(file)
    return tree


def installed(tree, scratch):
    """Gives a Python that imports the package from the tree, so that it sees the fixes."""
    venv.create(scratch / "venv")
    python = scratch / "venv/bin/python"
    subprocess.run([*PIP, "--python", python, "install", "pytest", "-e", tree], check=True)
    return python


def outcomes(python, tree, folder, report):
    """How each test ends."""
    command = [python, "-B", "-m", "pytest", folder, f"--junitxml={report}"]
    subprocess.run(command, cwd=tree, stdout=subprocess.DEVNULL)
    found = {}
    for case in ElementTree.parse(report).iter("testcase"):
        troubles = [each.tag for each in case if each.tag in ("failure", "error", "skipped")]
        found[case.get("classname"), case.get("name")] = troubles[0] if troubles else "passed"
    return found


def fix(tree, flags):
    """Gives the report, and the number of lines that the fixes take away in all."""
    command = ["ratchet-gate", *flags, "--fix", "--mode", "advise", "--format", "json"]
    report = json.loads(subprocess.check_output(command, cwd=tree))
    changes = subprocess.check_output(["git", "diff", "--numstat"], cwd=tree, text=True)
    rows = [row.split("\t") for row in changes.splitlines()]
    return report, sum(int(removed) - int(added) for added, removed, _ in rows)


def undo(tree, report):
    if report["undo"]:
        subprocess.run(shlex.split(report["undo_command"]), cwd=tree, check=True)
    trees.git(tree, "diff", "--exit-code", "--stat")


def prove(package, scratch, totals):
    """Prints a row for each run, and gives whether all is well."""
    tree = unpacked(package, scratch)
    python = installed(tree, scratch)
    trees.commit_all(tree)
    before = outcomes(python, tree, PACKAGES[package], scratch / "before.xml")
    passed = list(before.values()).count("passed")
    is_well = passed > 0
    for number, run in enumerate(RUNS):
        if "--staged" in run:
            trees.git(tree, "update-ref", "-d", "HEAD")  # now all that is staged is new
        report, lines = fix(tree, run.split())
        after = outcomes(python, tree, PACKAGES[package], scratch / f"after{number}.xml")
        undo(tree, report)
        changed = sorted({test for test, _ in before.items() ^ after.items()})
        tags = Counter(finding["tag"] for finding in report["fixed"])
        totals[run] += tags
        row = (package, run, counted(tags), lines, len(before), passed, len(changed))
        print(*row, sep=" | ", flush=True)
        for test in changed:
            print(f"{test}: {before.get(test)}, then {after.get(test)}", file=sys.stderr)
        is_well = is_well and not changed
    return is_well


def counted(tags):
    return ", ".join(f"{count} {tag}" for tag, count in sorted(tags.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE", help=", ".join(PACKAGES))
    packages = parser.parse_args().packages or PACKAGES
    print("package | run | fixes | lines removed | tests | passed | changed")
    results = []
    totals = {run: Counter() for run in RUNS}
    for package in packages:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(prove(package, Path(scratch), totals))
    for run, tags in totals.items():
        print("all", run, counted(tags), sep=" | ")
        results.append(bool(tags))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
