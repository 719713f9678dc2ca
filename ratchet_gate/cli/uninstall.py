"""`ratchet-gate uninstall`."""

import argparse
from contextlib import suppress
from pathlib import Path

from ratchet_gate.agents import claude
from ratchet_gate.cli.storage import store
from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository, find_repository
from ratchet_gate.install import files, pre_commit

_EDITS = {pre_commit.PATH: pre_commit.remove_hook, claude.PATH: claude.remove_hooks}


def run(arguments: list[str]) -> int:
    args, repository = _parser().parse_args(arguments), find_repository(Path())
    rewrites = [
        rewrite
        for path, edit in _EDITS.items()
        if (rewrite := files.plan(repository.root, path, edit))
    ]
    for rewrite in rewrites:
        if args.dry_run:
            print(rewrite.diff(), end="\n\n")
        elif new := rewrite.new or (
            rewrite.path == pre_commit.PATH and _what_git_hooks_need(repository)
        ):
            store(repository, rewrite.path, new)
            print(f"Removed the gate from {rewrite.path}.")
        else:
            (file := repository.root / rewrite.path).unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()
            print(f"Deleted {rewrite.path}, which held only the gate.")
    if not rewrites:
        print(f"No hook of the gate is in {' or '.join(_EDITS)}.")
    print(
        "Nothing was changed."
        if args.dry_run or not rewrites
        else "The baseline, marks and settings are kept."
    )
    return 0


def _what_git_hooks_need(repository: Repository) -> bytes:
    """Remove the git hook that `init` installed. Any that is left would fail every commit without a configuration."""
    if pre_commit.git_hooks(repository) == {"pre-commit"}:
        with suppress(GateError):
            pre_commit.manage(repository.root, "uninstall", "--hook-type", "pre-commit")
    return pre_commit.NEW_FILE.encode() if pre_commit.git_hooks(repository) else b""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate uninstall",
        description="Remove the gate's hooks from other tools' files. Everything in .ratchet/ is kept.",
        allow_abbrev=False,
    )
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")
    return parser
