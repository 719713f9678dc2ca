"""Show what a change to the gate does to its reports on real code.

Run it twice with the same arguments, before the change and after it. The first run keeps the JSON
reports of the `ratchet-gate` on PATH in FOLDER. Every later run prints how they differ, and exits
with 1 if they do.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path


def report_on(target):
    repository, _, commit = target.partition("@")
    scope = ["--all"]
    if commit:
        scope = ["--base", f"{commit}^", "--head", commit]
    command = ["ratchet-gate", *scope, "--mode", "advise", "--format", "json"]
    return subprocess.run(command, cwd=repository, stdout=subprocess.PIPE, check=True).stdout


def rows_of(report, keys):
    """One line of text for each thing that a report says."""
    rows = {f"budget {report['budget']}"}
    for finding in report["findings"] + report["waived"]:
        place = f"{finding['path']}:{finding['line']}"
        details = [str(finding[key]) for key in keys if key in finding]
        rows.add(" | ".join([place, *details]))
    for skipped in report["skipped"]:
        rows.add(f"{skipped['path']} skipped: {skipped['reason']}")
    return rows.union(report["notes"])


def differences(old, new):
    # A key that only the new findings have would make all of them differ.
    keys = {}
    for finding in old["findings"] + old["waived"] or new["findings"]:
        keys.update(dict.fromkeys(finding))
    keys = [key for key in keys if key not in ("path", "line")]
    old_rows = rows_of(old, keys)
    new_rows = rows_of(new, keys)
    for row in sorted(old_rows ^ new_rows):
        sign = "-" if row in old_rows else "+"
        yield f"{sign} {row}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="outside this repository")
    parser.add_argument(
        "targets", nargs="+", metavar="REPOSITORY[@COMMIT]", help="to audit or check"
    )
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    changed = 0
    for target in args.targets:
        kept = args.folder / (re.sub(r"\W+", "-", target).strip("-") + ".json")
        report = report_on(target)
        if not kept.exists():
            kept.write_bytes(report)
            print(f"{target}: kept")
        elif rows := list(differences(json.loads(kept.read_bytes()), json.loads(report))):
            print(f"{target}:", *rows, sep="\n  ")
            changed += 1
    print(f"{changed} of {len(args.targets)} reports differ.")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
