"""`ratchet-gate uninstall`."""

import argparse
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from ratchet_gate.agents.known import AGENTS
from ratchet_gate.agents.settings import remove_hooks
from ratchet_gate.cli.flags import parser_for
from ratchet_gate.cli.storage import delete, store
from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository, find_repository
from ratchet_gate.install import files, pre_commit, prior
from ratchet_gate.install.git_hooks import GitHook, git_hooks
from ratchet_gate.install.runner import CONFIG_PATHS, Runner, find_runner
from ratchet_gate.text import decode, printable

_GATE_OUTSIDE_COMMENT = re.compile(r"^[^#\n]*ratchet-gate", re.MULTILINE)


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    repository = find_repository(Path())  # no job, so that bad settings cannot prevent this
    runner = find_runner(repository)
    users_own = prior.names(repository)
    edits = _edits_by_path(repository, runner)
    rewrites = {}
    for path, edit in edits.items():
        rewrite = files.plan(repository.root, path, edit)
        if rewrite and path not in users_own:
            rewrites[path] = rewrite
    _name_what_stays(repository.root, list(edits), rewrites)

    if not rewrites:
        print("No hook that `init` added was found. Nothing was changed.")
    elif args.dry_run:
        for rewrite in rewrites.values():
            print(rewrite.diff(), end="\n\n")
        print("Nothing was changed.")
    else:
        for rewrite in rewrites.values():
            _apply(repository, runner, rewrite)
        print("The baseline, marks and settings are kept.")
    return 0


def _edits_by_path(repository: Repository, runner: Runner) -> dict[str, files.TextEdit]:
    """A file that no runner reads any more may still have the gate."""
    edits: dict[str, files.TextEdit] = {}
    for path in (*CONFIG_PATHS, runner.config_path):
        edits[path] = partial(pre_commit.remove_hook, path=path)
    for agent in AGENTS.values():
        file = agent.hook_file
        if files.names_gate(runner.root, file.path):
            keep = prior.empty_parts(repository, file.path)
            edits[file.path] = partial(remove_hooks, file, keep=keep)
    return edits


def _name_what_stays(root: Path, paths: list[str], rewrites: dict[str, files.Rewrite]) -> None:
    for path in paths:
        if path in rewrites:
            text = decode(rewrites[path].new)
        else:
            text = files.read(root, path)
        if _GATE_OUTSIDE_COMMENT.search(text):
            print(printable(f"{path} has the gate as `init` did not write it, so that stays."))


def _apply(repository: Repository, runner: Runner, rewrite: files.Rewrite) -> None:
    content = rewrite.new
    if _loses_last_hook(runner, rewrite):
        _remove_git_hook(repository, runner)
        hooks_left = git_hooks(repository).values()
        if runner.name == "pre-commit" and any(map(_needs_config, hooks_left)):
            content = pre_commit.NEW_FILE.encode()
        elif any(content or _needs_config(hook) for hook in hooks_left):
            print("prek fails each commit if it has no hook. Add one, or run `prek uninstall`.")
    if content:
        store(repository, rewrite.path, content)
        print(printable(f"Removed the gate from {rewrite.path}."))
    else:
        delete(repository, rewrite.path)
        print(printable(f"Deleted {rewrite.path}, which held only the gate."))


def _loses_last_hook(runner: Runner, rewrite: files.Rewrite) -> bool:
    """Whether the runner will lack what it needs: a file for pre-commit, and a hook for prek."""
    if rewrite.path != runner.config_path:
        return False
    if runner.name == "pre-commit":
        return not rewrite.new
    if rewrite.new:
        return not pre_commit.load(decode(rewrite.new), rewrite.path).get("repos")
    present = [path for path in CONFIG_PATHS if (runner.root / path).exists()]
    return len(present) < 2  # or else prek goes back to a file that this one hid


def _remove_git_hook(repository: Repository, runner: Runner) -> None:
    """Remove the git hook that `init` installed, unless the user has installed others."""
    is_users_own = prior.GIT_HOOK in prior.names(repository)
    if not is_users_own and git_hooks(repository).keys() == {"pre-commit"}:
        with suppress(GateError):
            runner.run("uninstall", "--hook-type", "pre-commit")


def _needs_config(hook: GitHook) -> bool:
    """Whether it would fail every commit without one."""
    return "--skip-on-missing-config" not in hook.arguments


def _parser() -> argparse.ArgumentParser:
    parser = parser_for(
        "uninstall", "Remove the hooks that `init` added. Everything in .ratchet/ is kept."
    )
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")
    return parser
