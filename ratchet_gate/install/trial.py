"""Drive the real hooks, as a repository has set them up, on a scratch repository with planted findings."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository
from ratchet_gate.install import pre_commit

_BEFORE = {
    ".ratchet/config.toml": 'mode = "strict"\n',
    "store.py": "def load(path):\n    return path.read_text()\n",
}
_PLANTED = {
    "requirements.txt": "planted-package\n",
    "views.py": "from store import load\n\n\ndef _planted_wrapper(path):\n    return load(path)\n",
}
# For each event, what its answer must mention.
_EXPECTED = {"SessionStart": "limits", "PostToolUse": "_planted_wrapper", "Stop": "planted-package"}
_COMMIT = [
    *(
        "git",
        "-c",
        "user.name=doctor",
        "-c",
        "user.email=doctor@example.com",
        "-c",
        "core.hooksPath=.git/hooks",
    ),
    *("commit", "--no-gpg-sign", "--message", "trial"),
]
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
)
_TIME_LIMIT_SECONDS = 600  # pre-commit may first have to install the gate


def try_commit(root: Path, repo: Mapping[str, Any], hook: Mapping[str, Any]) -> None:
    """Only the gate's entry is taken over, so that no other hook runs."""
    hook = {
        **hook,
        **({"entry": shlex.join(_command(hook["entry"], root))} if "entry" in hook else {}),
    }
    source = str(repo.get("repo"))
    entry = {
        **repo,
        "repo": str(root / source) if source.startswith(".") else source,
        "hooks": [hook],
    }
    with _planted({pre_commit.PATH: json.dumps({"repos": [entry]}, default=str)}) as scratch:
        # It refuses to install if the user has set core.hooksPath for all repositories.
        plain = {**scratch.env, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        pre_commit.manage(scratch.root, "install", env=plain)
        code, output = _run(_COMMIT, scratch)
    if "planted-package" not in output or "_planted_wrapper" not in output:
        raise GateError(f"The hook did not report what was planted. {_last_words(output)}")
    if code == 0 and ", strict mode" in output:
        raise GateError("The hook let a blocked commit through.")


def try_agent(root: Path, commands: Mapping[str, str]) -> None:
    with _planted({}) as scratch:
        for event, command in commands.items():
            edit = {
                "tool_name": "Write",
                "tool_input": {"file_path": str(scratch.root / "views.py")},
            }
            payload = json.dumps({"hook_event_name": event, "cwd": str(scratch.root), **edit})
            code, output = _run(_command(command, root), scratch, payload)
            if code or _EXPECTED[event] not in output:
                raise GateError(
                    f"`{command}` did not answer {event} as it should. {_last_words(output)}"
                )


@contextmanager
def _planted(own_files: Mapping[str, str]) -> Iterator[Repository]:
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    with tempfile.TemporaryDirectory(prefix="ratchet-gate-", ignore_cleanup_errors=True) as folder:
        scratch = Repository(Path(folder), env)
        scratch.run("init", "--quiet", "--template=")
        _stage(scratch, {**_BEFORE, **own_files})
        _run([*_COMMIT, "--no-verify"], scratch)
        _stage(scratch, _PLANTED)
        yield scratch


def _stage(scratch: Repository, files: Mapping[str, str]) -> None:
    for path, text in files.items():
        (scratch.root / path).parent.mkdir(exist_ok=True)
        (scratch.root / path).write_text(text, encoding="utf-8")
        scratch.stage(path)


def _command(text: str, root: Path) -> list[str]:
    """Its words, with the program found as it would be from the repository's root."""
    for spelling in ("${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR"):
        text = text.replace(spelling, root.as_posix())
    program, *arguments = shlex.split(text)
    if not (
        found := shutil.which(root / Path(program).expanduser() if "/" in program else program)
    ):
        raise GateError(f"`{program}` is not on PATH, or cannot be run.")
    return [str(found), *arguments]


def _run(command: list[str], scratch: Repository, stdin: str = "") -> tuple[int, str]:
    try:
        done = subprocess.run(
            command,
            cwd=scratch.root,
            env=scratch.env,
            input=stdin.encode(),
            capture_output=True,
            timeout=_TIME_LIMIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GateError(f"The hook did not end within {_TIME_LIMIT_SECONDS} seconds.") from None
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


def _last_words(output: str) -> str:
    return f"It said: {' '.join(output.split())[-400:]}" if output.strip() else "It said nothing."
