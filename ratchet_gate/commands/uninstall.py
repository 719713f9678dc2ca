"""`ratchet-gate uninstall`."""

import argparse
from pathlib import Path

from ratchet_gate.commands.storage import store
from ratchet_gate.formats.plain import printable
from ratchet_gate.git import find_repository
from ratchet_gate.wiring import claude, files, pre_commit

_EDITS = {pre_commit.PATH: pre_commit.remove_hook, claude.PATH: claude.remove_hooks}


def run(arguments: list[str]) -> int:
    args, repository = _parser().parse_args(arguments), find_repository(Path())
    rewrites = [rewrite for path, edit in _EDITS.items() if (rewrite := files.plan(repository.root, path, edit))]
    for rewrite in rewrites:
        file = repository.root / rewrite.path
        if args.dry_run:
            print(rewrite.diff(), end="\n\n")
        elif rewrite.new:
            store(repository, rewrite.path, rewrite.new)
            print(f"Removed the gate from {rewrite.path}.")
        else:
            # Without its configuration, pre-commit's git hook would fail every commit.
            if rewrite.path == pre_commit.PATH and pre_commit.is_installed(repository):
                problem = pre_commit.manage("uninstall", repository.root)
                print(printable(f"Run `pre-commit uninstall`: {problem}") if problem else "Ran `pre-commit uninstall`.")
            file.unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()
            print(f"Deleted {rewrite.path}, which held only the gate.")
    if not rewrites:
        print("No hook of the gate was found.")
    print("Nothing was changed." if args.dry_run or not rewrites else "The baseline, marks and settings are kept.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate uninstall",
        description="Remove the gate's hooks from other tools' files. Everything in .ratchet/ is kept.",
        allow_abbrev=False,
    )
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")
    return parser
