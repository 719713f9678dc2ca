"""Prove `--fix` on other people's code: python benchmarks/fixes.py [PACKAGE==VERSION ...]

For each package, it installs the source distribution in a scratch environment, runs the package's
own tests, runs `ratchet-gate --all --fix`, and runs the tests again. It then does the same with the
whole package staged as a first commit, which lets the gate remove public names too. It exits with 1
unless each test ends as it did before. Unlike the gate, this runs the code that it downloads.
"""

import argparse
import json
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path
from xml.etree import ElementTree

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
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


def unpacked(package, scratch):
    name = package.partition("==")[0]
    download = ["download", "--no-deps", "--no-binary", name, "--dest", scratch, package]
    subprocess.run([*PIP, *download], check=True)
    [archive] = scratch.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(scratch / "source", filter="data")
    [tree] = (scratch / "source").iterdir()
    return trees.commit_all(tree)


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


def fix(tree, scope):
    """Gives the tag of each fix, and the number of lines that they take away in all."""
    command = ["ratchet-gate", scope, "--fix", "--mode", "advise", "--format", "json"]
    report = json.loads(subprocess.check_output(command, cwd=tree))
    changes = subprocess.check_output(["git", "diff", "--numstat"], cwd=tree, text=True)
    rows = [row.split("\t") for row in changes.splitlines()]
    lines = sum(int(removed) - int(added) for added, removed, _ in rows)
    return [finding["tag"] for finding in report["fixed"]], lines


def prove(package, scratch):
    """Prints a row for each scope, and gives whether all is well."""
    tree = unpacked(package, scratch)
    python = installed(tree, scratch)
    before = outcomes(python, tree, PACKAGES[package], scratch / "before.xml")
    passed = list(before.values()).count("passed")
    is_well = passed > 0
    for scope in ("--all", "--staged"):
        tags, lines = fix(tree, scope)
        after = outcomes(python, tree, PACKAGES[package], scratch / f"after{scope}.xml")
        changed = sorted({test for test, _ in before.items() ^ after.items()})
        fixes = ", ".join(f"{tags.count(tag)} {tag}" for tag in sorted(set(tags)))
        print(
            package, scope, fixes, lines, len(before), passed, len(changed), sep=" | ", flush=True
        )
        for test in changed:
            print(f"{test}: {before.get(test)}, then {after.get(test)}", file=sys.stderr)
        is_well = is_well and bool(tags) and not changed
        trees.git(tree, "checkout", "--", ".")
        trees.git(tree, "update-ref", "-d", "HEAD")  # now all that is staged is new
    return is_well


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE", help=", ".join(PACKAGES))
    packages = parser.parse_args().packages or PACKAGES
    print("package | scope | fixes | lines removed | tests | passed | changed")
    results = []
    for package in packages:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(prove(package, Path(scratch)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
