"""The gate's entry in pre-commit's configuration, and the git hook that runs it."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git import Repository
from ratchet_gate.wiring import round_trip

PATH = ".pre-commit-config.yaml"
RUNNERS = ("pre-commit", "prek")
_ID = "ratchet-gate"
_NEW_FILE = "# Started by `ratchet-gate init`. See https://pre-commit.com\nrepos: []\n"
_REMOTE_ENTRY = "repo:\nrev:\nhooks:\n- id: ratchet-gate\n"
_LOCAL_ENTRY = """\
repo: local
hooks:
- id: ratchet-gate
  name: ratchet-gate
  entry: ratchet-gate
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
"""


def add_hook(text: str, source: tuple[str, str] | None) -> str:
    """From a repository and revision, or else as the command on PATH."""
    if any(entries(text)):
        return text
    text = text if text.strip() else _NEW_FILE
    config, entry = _load(text), round_trip.load(_REMOTE_ENTRY if source else _LOCAL_ENTRY)
    if source:
        entry["repo"], entry["rev"] = source
    round_trip.append(config["repos"], entry)
    return round_trip.dump(config, text)


def remove_hook(text: str) -> str:
    if not any(entries(text)):
        return text
    config = _load(text)
    for repo, hook in list(_entries_of(config)):
        if len(repo["hooks"]) > 1:
            round_trip.remove(repo["hooks"], hook)
        else:
            round_trip.remove(config["repos"], repo)
    edited = round_trip.dump(config, text)
    return "" if edited == _NEW_FILE else edited


def entries(text: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each hook of the gate, with the repository that it stands under."""
    return _entries_of(_load(text if text.strip() else _NEW_FILE))


def is_installed(repository: Repository) -> bool:
    script = repository.hooks_folder() / "pre-commit"
    is_run = script.is_file() and os.access(script, os.X_OK)
    return is_run and any(sign in script.read_bytes() for sign in (b"hook-impl", b"pre-commit run", b"prek run"))


def manage(verb: str, root: Path, env: dict[str, str] | None = None) -> str:
    """Have the runner `install` or `uninstall` its git hook. Gives what went wrong, if anything."""
    if not (runner := next(filter(None, map(shutil.which, RUNNERS)), None)):
        return "pre-commit is not on PATH; `pip install pre-commit` adds it."
    command = [runner, verb, "--hook-type", "pre-commit"]
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, errors="replace")
    return " ".join((done.stdout + done.stderr).split()) if done.returncode else ""


def _entries_of(config: Any) -> Iterator[tuple[Any, Any]]:
    return ((repo, hook) for repo in config["repos"] for hook in repo["hooks"] if hook.get("id") == _ID)


def _load(text: str) -> Any:
    config = round_trip.load(text)
    repos = config.get("repos") if isinstance(config, dict) else None
    if not isinstance(repos, list):
        raise UnreadableError("it has no list named `repos`")
    for number, repo in enumerate(repos, 1):
        hooks = repo.get("hooks") if isinstance(repo, dict) else None
        if not (hooks and isinstance(hooks, list) and all(isinstance(hook, dict) for hook in hooks)):
            raise UnreadableError(f"entry {number} of `repos` has no list of hooks")
    return config
