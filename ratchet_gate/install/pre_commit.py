"""The gate's entry in pre-commit's configuration, and the git hook that runs it."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.git.repository import Repository
from ratchet_gate.install import yaml_lists

PATH = ".pre-commit-config.yaml"
_CALL = re.compile(rb"hook-impl|(pre-commit|prek) run")
_ID = "ratchet-gate"
NEW_FILE = "# Started by `ratchet-gate init`. See https://pre-commit.com\nrepos: []\n"
_LOCAL_HOOK = {
    "id": _ID,
    "name": _ID,
    "entry": "ratchet-gate",
    "language": "system",
    "pass_filenames": False,
    "always_run": True,
    "verbose": True,
    "stages": ["pre-commit"],
}


def add_hook(text: str, source: tuple[str, str] | None) -> str:
    """From a repository and revision, or else as the command on PATH."""
    if any(entries(text)):
        return text
    if yaml_lists.load(text) is None:
        text = text + "repos: []\n" if text else NEW_FILE
    if not source:
        return yaml_lists.append(text, "repos", {"repo": "local", "hooks": [_LOCAL_HOOK]})
    return yaml_lists.append(
        text, "repos", {"repo": source[0], "rev": source[1], "hooks": [{"id": _ID}]}
    )


def remove_hook(text: str) -> str:
    while entry := next(entries(text), None):
        repo, hook = entry
        position = _repos(text).index(repo)
        if len(repo["hooks"]) > 1:
            text = yaml_lists.remove(text, ["repos", position, "hooks"], repo["hooks"].index(hook))
        else:
            text = yaml_lists.remove(text, ["repos"], position)
        if text == NEW_FILE:
            return ""
    return text


def entries(text: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each hook of the gate, with the repository that it stands under."""
    return (
        (repo, hook) for repo in _repos(text) for hook in repo["hooks"] if hook.get("id") == _ID
    )


def git_hooks(repository: Repository) -> set[str]:
    """The names of those that run pre-commit."""
    scripts = (
        file
        for file in repository.hooks_folder().glob("*")
        if file.is_file() and os.access(file, os.X_OK)
    )
    return {script.name for script in scripts if _CALL.search(script.read_bytes())}


def manage(root: Path, *arguments: str, env: Mapping[str, str] | None = None) -> None:
    if not (runner := shutil.which("pre-commit") or shutil.which("prek")):
        raise GateError("pre-commit is not on PATH; `pip install pre-commit` adds it.")
    done = subprocess.run(
        [runner, *arguments], cwd=root, env=env, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise GateError(
            f"`pre-commit {arguments[0]}` failed: {' '.join((done.stdout + done.stderr).split())}"
        )


def _repos(text: str) -> list[dict[str, Any]]:
    config = yaml_lists.load(text)
    if config is not None and not (
        isinstance(config, dict) and isinstance(config.get("repos", ""), list | None)
    ):
        raise UnreadableError("it has no list named `repos`")
    repos = (config and config["repos"]) or []
    for number, repo in enumerate(repos, 1):
        hooks = repo.get("hooks") if isinstance(repo, dict) else None
        if not (isinstance(hooks, list) and all(isinstance(hook, dict) for hook in hooks)):
            raise UnreadableError(f"entry {number} of `repos` has no list of hooks")
    return repos
