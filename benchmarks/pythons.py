"""Check that the gate says the same on every Python that it supports. It needs micromamba.

Each Python audits a part of the newest one's library, and any repositories that are given. Each
also runs the tests of newer syntax and of stored digests, and tests the model on its own library.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import trees

VERSIONS = ("3.14", "3.13", "3.12", "3.11", "3.10")
ROOT = Path(__file__).parent.parent
PACKAGES = ("asyncio", "concurrent", "importlib", "logging", "pathlib", "string", "_pyrepl")
TESTS = ("model", "meaning", "unreadable", "stored_formats", "stored_tags")


def installed(version):
    """The folder of that Python's commands, with the gate and pytest among them."""
    prefix = ROOT / ".venv" / "pythons" / version
    if not prefix.exists():
        create = ["micromamba", "create", "-qy", "-c", "conda-forge", "-p", prefix]
        subprocess.run([*create, f"python={version}", "pip"], check=True)
    pip = [prefix / "bin" / "python", "-m", "pip", "install", "-q"]
    subprocess.run([*pip, "-e", ROOT, "pytest", "hypothesis"], check=True)
    return prefix / "bin"


def sample_of(library, tree):
    for name in PACKAGES:
        shutil.copytree(library / name, tree / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(library / "typing.py", tree)
    trees.commit_all(tree)
    return tree


def main():
    folders = {version: installed(version) for version in VERSIONS}
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        library = folders[VERSIONS[0]].parent / "lib" / f"python{VERSIONS[0]}"
        targets = [sample_of(library, Path(scratch, "sample")), *sys.argv[1:]]
        compare = [ROOT / "benchmarks" / "compare.py", Path(scratch, "reports"), *targets]
        tests = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]
        tests += [ROOT / "tests" / f"test_{name}.py" for name in TESTS]
        for version, folder in folders.items():
            print(f"Python {version}", flush=True)
            path = f"{folder}{os.pathsep}{os.environ['PATH']}"
            environment = os.environ | {"PATH": path, "WHOLE_LIBRARY": "1", "RATCHET_DEBUG": "1"}
            for arguments in (compare, tests):
                if subprocess.run([folder / "python", *arguments], env=environment).returncode:
                    failed.append(version)
    if failed:
        sys.exit(f"Failed on Python {', '.join(dict.fromkeys(failed))}.")


if __name__ == "__main__":
    main()
