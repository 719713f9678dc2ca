"""Time the check of one function staged in Django, against importing LibCST.

python benchmarks/commit_time.py [DJANGO_CHECKOUT]

Without a checkout, pip downloads the source release. Either way the work is done in a scratch copy.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RELEASE = "django==6.1.3"
TARGET = "django/db/models/query.py"
RUNS = 15
FUNCTIONS = {
    "a new function": """
def describe_fields(queryset, limit):
    names = [field.name for field in queryset.model._meta.concrete_fields]
    if len(names) > limit:
        return ", ".join(names[:limit]) + " and more"
    return ", ".join(names)
""",
    "a function of common words": """
def first_value(mapping, keys):
    for key in keys:
        if mapping.get(key):
            return mapping.get(key)
    return None
""",
    "a wrapper, which is reported": """
def _prefetch(instances, *lookups):
    return prefetch_related_objects(instances, *lookups)
""",
}


def run(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def seconds(*command, cwd):
    start = time.perf_counter()
    run(*command, cwd=cwd)
    return time.perf_counter() - start


def make_repository(scratch, checkout):
    tree = scratch / "django"
    if checkout:
        run("git", "clone", "-q", checkout, tree)
        return tree
    run(sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", "django",
        "--ignore-requires-python", "-d", scratch, RELEASE)  # fmt: skip
    [archive] = scratch.iterdir()
    tree.mkdir()
    run("tar", "xf", archive, "--strip-components=1", "--no-same-owner", cwd=tree)
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for step in (["init", "-q"], ["add", "-Af"], ["commit", "-qm", RELEASE], ["gc", "-q"]):
        run(*git, *step, cwd=tree)
    return tree


def main():
    with tempfile.TemporaryDirectory() as scratch:
        tree = make_repository(Path(scratch), sys.argv[1] if sys.argv[1:] else None)
        original = (tree / TARGET).read_bytes()
        for label, function in FUNCTIONS.items():
            (tree / TARGET).write_bytes(original + b"\n" + function.encode())
            run("git", "add", TARGET, cwd=tree)
            # The two alternate, so that a busy moment slows both.
            commands = [("ratchet-gate", "--staged"), (sys.executable, "-c", "import libcst")]
            times = [[seconds(*command, cwd=tree) for command in commands] for _ in range(RUNS)]
            gate, floor = map(statistics.median, zip(*times, strict=True))
            print(f"{label:30} {gate:.2f} s, import {floor:.2f} s, ratio {gate / floor:.2f}")


if __name__ == "__main__":
    main()
