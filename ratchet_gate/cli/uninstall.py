"""`ratchet-gate uninstall`."""

import argparse
from contextlib import suppress
from pathlib import Path

from ratchet_gate.agents.known import AGENTS
from ratchet_gate.cli.storage import delete, store
from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository, find_repository
from ratchet_gate.install import files, pre_commit


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    repository = find_repository(Path())  # no job, so that bad settings cannot prevent this
    edits = _edits_by_path()
    rewrites = []
    for path, edit in edits.items():
        rewrite = files.plan(repository.root, path, edit)
        if rewrite:
            rewrites.append(rewrite)

    if not rewrites:
        print(f"No hook of the gate is in {' or '.join(edits)}.")
        print("Nothing was changed.")
    elif args.dry_run:
        for rewrite in rewrites:
            print(rewrite.diff(), end="\n\n")
        print("Nothing was changed.")
    else:
        for rewrite in rewrites:
            _apply(repository, rewrite)
        print("The baseline, marks and settings are kept.")
    return 0


def _edits_by_path() -> dict[str, files.TextEdit]:
    edits: dict[str, files.TextEdit] = {pre_commit.PATH: pre_commit.remove_hook}
    for agent in AGENTS:
        edits[agent.settings_path] = agent.remove_hooks
    return edits


def _apply(repository: Repository, rewrite: files.Rewrite) -> None:
    content = rewrite.new
    if not content and rewrite.path == pre_commit.PATH:
        _remove_git_hook(repository)
        if pre_commit.git_hooks(repository):
            # A git hook that is left would fail every commit if there were no configuration.
            content = pre_commit.NEW_FILE.encode()
    if content:
        store(repository, rewrite.path, content)
        print(f"Removed the gate from {rewrite.path}.")
    else:
        delete(repository, rewrite.path)
        print(f"Deleted {rewrite.path}, which held only the gate.")


def _remove_git_hook(repository: Repository) -> None:
    """Remove the git hook that `init` installed, unless the user has installed others."""
    if pre_commit.git_hooks(repository) == {"pre-commit"}:
        with suppress(GateError):
            pre_commit.run(repository.root, "uninstall", "--hook-type", "pre-commit")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate uninstall",
        description=(
            "Remove the gate's hooks from other tools' files. Everything in .ratchet/ is kept."
        ),
        allow_abbrev=False,
    )
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")
    return parser
