"""Show that running a formatter on whole packages changes nothing that the gate says.

It needs `ratchet-gate`, `black` and `ruff` on PATH, works on scratch copies, prints each
difference, and exits with 1 if there is one.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import tokenize
from collections import Counter, defaultdict
from pathlib import Path

import trees

# Without its magic trailing comma, a formatter also joins what fits on a line.
BLACK = "black --quiet --fast --config /dev/null --line-length"
RUFF = "ruff format --quiet --isolated --no-cache --line-length"
FORMATTERS = {
    "black-60": f"{BLACK} 60",
    "black-140": f"{BLACK} 140 --skip-magic-trailing-comma",
    "ruff-60": f"{RUFF} 60",
    "ruff-140": f"{RUFF} 140 --config format.skip-magic-trailing-comma=true",
}
BASELINE = ".ratchet/baseline.jsonl"
REASON = "kept on purpose"
LINE_ENDS = (tokenize.NL, tokenize.NEWLINE)


def check(tree, scope):
    command = ["ratchet-gate", scope, "--mode", "advise", "--format", "json"]
    return json.loads(subprocess.run(command, cwd=tree, stdout=subprocess.PIPE, check=True).stdout)


def described(findings):
    """Without their lines, which a formatter does change."""
    keys = ("path", "tag", "symbol", "grade", "fingerprint")
    return Counter(" ".join(finding[key] for key in keys) for finding in findings)


def everything(report):
    return described(report["findings"] + report["waived"])


def reformat(tree, command):
    """Stages the result, and gives the number of files that changed."""
    trees.git(tree, "reset", "-q", "--hard")
    files = [file for file in tree.rglob("*.py") if file.is_file()]
    # It fails if a package holds a broken file for its own tests, and formats the others.
    subprocess.run([*command.split(), *files], cwd=tree, stderr=subprocess.DEVNULL, check=False)
    trees.git(tree, "add", "-u")
    names = subprocess.check_output(["git", "diff", "--cached", "--name-only"], cwd=tree)
    if not names:
        sys.exit(f"`{command}` changed no file.")
    return len(names.splitlines())


def add_ignore_comments(tree, findings):
    """After the line of each finding, or the next one that can take a comment."""
    by_path = defaultdict(list)
    for finding in findings:
        if finding["path"].endswith(".py"):
            by_path[finding["path"]].append(finding)
    for path, own_findings in by_path.items():
        file = tree / path
        lines = file.read_text(encoding="utf-8").split("\n")
        with tokenize.open(file) as source:
            tokens = tokenize.generate_tokens(source.readline)
            ends = [token.start[0] for token in tokens if token.type in LINE_ENDS]
        for finding in own_findings:
            number = next(end for end in ends if end >= finding["line"])
            lines[number - 1] += f"  # ratchet-ignore[{finding['tag']}]: {REASON}"
        file.write_text("\n".join(lines), encoding="utf-8")


def with_baseline(tree):
    subprocess.run(["ratchet-gate", "baseline"], cwd=tree, check=True, stdout=subprocess.DEVNULL)
    return trees.commit_all(tree)


def stale_entries(tree):
    command = ["ratchet-gate", "baseline", "--check"]
    output = subprocess.run(command, cwd=tree, stdout=subprocess.PIPE, text=True, check=False)
    return Counter(line for line in output.stdout.splitlines() if line.startswith("stale:"))


def measure(package, formatters, scratch):
    """Gives the number of differences."""
    plain = shutil.copytree(package, scratch / "plain", ignore=shutil.ignore_patterns(".git"))
    commented = shutil.copytree(plain, scratch / "commented")
    before = check(with_baseline(trees.commit_all(plain)), "--all")
    add_ignore_comments(commented, before["waived"])
    commented_before = check(trees.commit_all(commented), "--all")
    ignored = sum(each["reason"] == REASON for each in commented_before["waived"])
    print(f"{package.name}: {len(before['waived'])} findings, {ignored} ignored", flush=True)

    total = 0
    for name in formatters:
        files = reformat(plain, FORMATTERS[name])
        reformat(commented, FORMATTERS[name])
        after = check(plain, "--all")
        entries = (plain / BASELINE).read_bytes().count(b"\n")
        matched = sum(waived["by"] == "baseline" for waived in after["waived"])
        still_reported = described(check(commented, "--all")["findings"])
        differences = {
            "added": everything(after) - everything(before),
            "removed": everything(before) - everything(after),
            "stale": stale_entries(plain) if matched < entries else Counter(),
            "in the commit": everything(check(plain, "--staged")),
            "no longer ignored": still_reported - described(commented_before["findings"]),
        }
        counts = ", ".join(f"{found.total()} {kind}" for kind, found in differences.items())
        print(f"  {name}, {files} files: {counts}", flush=True)
        for kind, found in differences.items():
            total += found.total()
            for row in found.elements():
                print(f"    {kind}: {row}")
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--only", action="append", choices=FORMATTERS, help="just this formatter")
    args = parser.parse_args()
    differences = 0
    for package in args.packages:
        with tempfile.TemporaryDirectory() as scratch:
            differences += measure(package.resolve(), args.only or FORMATTERS, Path(scratch))
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
