"""The gate's entry in pre-commit's configuration, and the git hook that runs it."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.git.repository import Repository
from ratchet_gate.install import yaml_lists

PATH = ".pre-commit-config.yaml"
NEW_FILE = "# Started by `ratchet-gate init`. See https://pre-commit.com\nrepos: []\n"
# The script that `pre-commit install` writes calls `hook-impl`; one written by hand calls `run`.
_CALL_OF_PRE_COMMIT = re.compile(rb"hook-impl|(pre-commit|prek) run")
_ID = "ratchet-gate"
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


@dataclass(frozen=True)
class Origin:
    """A git repository that holds the gate, and a commit or tag there."""

    repo: str
    rev: str


@dataclass(frozen=True)
class Entry:
    """A hook of the gate, with the item of `repos` that lists it."""

    repo: dict[str, Any]
    hook: dict[str, Any]


def add_hook(text: str, origin: Origin | None) -> str:
    """Without an origin to install the gate from, the hook runs the command on PATH."""
    if entries(text):
        return text
    if not text:
        text = NEW_FILE
    elif yaml_lists.load(text) is None:  # such as a file of comments
        text += "repos: []\n"
    if origin:
        repo = {"repo": origin.repo, "rev": origin.rev, "hooks": [{"id": _ID}]}
        return yaml_lists.append(text, "repos", repo)
    return yaml_lists.append(text, "repos", {"repo": "local", "hooks": [_LOCAL_HOOK]})


def remove_hook(text: str) -> str:
    """The text is empty if `init` started the file, and nothing else was added."""
    while entries(text):
        text = _remove_first_entry(text)
        if text == NEW_FILE:
            return ""
    return text


def _remove_first_entry(text: str) -> str:
    entry = entries(text)[0]
    position = _repos(text).index(entry.repo)
    hooks = entry.repo["hooks"]
    if len(hooks) == 1:
        return yaml_lists.remove(text, ["repos"], position)
    return yaml_lists.remove(text, ["repos", position, "hooks"], hooks.index(entry.hook))


def entries(text: str) -> list[Entry]:
    found = []
    for repo in _repos(text):
        for hook in repo["hooks"]:
            if hook.get("id") == _ID:
                found.append(Entry(repo, hook))
    return found


def git_hooks(repository: Repository) -> set[str]:
    """Name the git hooks that run pre-commit."""
    names = set()
    for script in repository.hooks_folder().glob("*"):
        can_run = script.is_file() and os.access(script, os.X_OK)
        if can_run and _CALL_OF_PRE_COMMIT.search(script.read_bytes()):
            names.add(script.name)
    return names


def run(root: Path, *arguments: str, env: Mapping[str, str] | None = None) -> None:
    """Run one of pre-commit's own commands, such as `install`."""
    program = shutil.which("pre-commit") or shutil.which("prek")
    if not program:
        raise GateError("pre-commit is not on PATH; `pip install pre-commit` adds it.")
    done = subprocess.run(
        [program, *arguments], cwd=root, env=env, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        words = (done.stdout + done.stderr).split()
        raise GateError(f"`pre-commit {arguments[0]}` failed: {' '.join(words)}")


def _repos(text: str) -> list[dict[str, Any]]:
    match yaml_lists.load(text):
        case None | {"repos": None}:
            return []
        case {"repos": list(repos)}:
            for number, repo in enumerate(repos, 1):
                if not _has_list_of_hooks(repo):
                    raise UnreadableError(f"entry {number} of `repos` has no list of hooks")
            return repos
    raise UnreadableError("it has no list named `repos`")


def _has_list_of_hooks(repo: object) -> bool:
    match repo:
        case {"hooks": list(hooks)}:
            return all(isinstance(hook, dict) for hook in hooks)
    return False
