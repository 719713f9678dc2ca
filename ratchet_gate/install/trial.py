"""Run the real hooks, as a repository has set them up, on planted findings in a scratch one."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ratchet_gate.agents.known import AGENTS
from ratchet_gate.agents.model import Agent, EventKind
from ratchet_gate.errors import GateError
from ratchet_gate.formats.verdict import DISABLED
from ratchet_gate.git.repository import Repository, scratch_folder
from ratchet_gate.install import pre_commit, toml_text
from ratchet_gate.install.git_hooks import GitHook
from ratchet_gate.install.runner import Runner
from ratchet_gate.policy.tags import DISABLE_VARIABLE

_PACKAGE = "planted-package"
_WRAPPER = "_planted_wrapper"
_WRAPPER_FILE = "views.py"
_COMMITTED_FILES = {
    ".ratchet/config.toml": 'mode = "strict"\n',
    "store.py": "def load(path):\n    return path.read_text()\n",
}
_CODE_RULE = {
    ".ratchet/config.toml": 'mode = "strict"\nrules = [{id = "a-trial", why = ".", code = "f()"}]\n'
}
_PLANTED_PACKAGE = {"requirements.txt": f"{_PACKAGE}\n"}
_PLANTED_FILES = {
    **_PLANTED_PACKAGE,
    _WRAPPER_FILE: f"from store import load\n\n\ndef {_WRAPPER}(path):\n    return load(path)\n",
}
_ANSWER_MUST_MENTION = {
    "start": "limits",
    "edit": _WRAPPER,
    "stop": _PACKAGE,
    "subagent stop": _PACKAGE,
}
_COMMIT = shlex.split(
    "git -c user.name=doctor -c user.email=doctor@example.com -c core.hooksPath=.git/hooks "
    "commit --no-gpg-sign --message trial"
)
# These would point git at the user's repository.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
)
_TIME_LIMIT_SECONDS = 600  # pre-commit may first have to install the gate
_MAX_QUOTED_CHARACTERS = 400


def try_commit(
    runner: Runner, settings: pre_commit.Settings, entry: pre_commit.Entry, needs_extra: bool
) -> None:
    """All settings are taken over, but of the hooks only the gate's, so that no other runs."""
    settings = {**settings, "repos": [_usable_elsewhere(entry, runner.root)]}
    settings.pop("fail_fast", None)  # idle with one hook, and its `yes` would become a string
    if pre_commit.is_toml(runner.config_path):
        config = toml_text.dump(settings)
    else:
        config = json.dumps(settings, default=str)  # JSON is YAML
    rules = _CODE_RULE if needs_extra else {}
    with _planted_repository({runner.config_path: config, **rules}) as scratch:
        _give_git_hook(scratch, runner)
        done = _run(_COMMIT, scratch)
    if DISABLED in done.stdout:  # by the entry's own flag, which may hide what is planted
        should_block = "Blocked by" in done.stdout
    elif _PACKAGE in done.stdout and _WRAPPER in done.stdout:
        should_block = ", strict mode" in done.stdout
    else:
        raise GateError(f"The hook did not report what was planted. {_quote(done.stdout)}")
    if should_block and done.returncode == 0:
        raise GateError("The hook let a blocked commit through.")


def try_code_rule(root: Path) -> None:
    """With the command on PATH, which agents and people call."""
    with _planted_repository(_CODE_RULE) as scratch:
        done = _run(_command_words("ratchet-gate --staged", root), scratch)
    if _PACKAGE not in done.stdout:
        raise GateError(f"The command on PATH cannot run `code` rules. {_quote(done.stdout)}")


def _give_git_hook(scratch: Repository, runner: Runner) -> None:
    """Copy a hook that the runner wrote. One written by hand may do more, so it is not run."""
    hook = runner.git_hook
    if hook and hook.program and not _leads_to_real_files(hook):
        file = scratch.root / ".git/hooks/pre-commit"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(os.fsencode(hook.script))
        file.chmod(0o755)
        return
    # pre-commit refuses to install if the user has set core.hooksPath for all repositories.
    env = {**scratch.env, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    replace(runner, root=scratch.root).install(env)


def _leads_to_real_files(hook: GitHook) -> bool:
    paths = hook.values_of("--config", "--cd")
    return any(Path(path).is_absolute() for path in paths)


def _usable_elsewhere(entry: pre_commit.Entry, root: Path) -> dict[str, Any]:
    """Make an item of `repos` with this hook alone, and with no path that is relative to `root`."""
    hook = dict(entry.hook)
    if "entry" in hook:
        hook["entry"] = shlex.join(_command_words(hook["entry"], root))
    source = str(entry.repo.get("repo"))
    if source.startswith("."):
        source = str(root / source)
    return {**entry.repo, "repo": source, "hooks": [hook]}


def try_agent(root: Path, agent: Agent, commands: Mapping[EventKind, str]) -> None:
    def try_event(kind: EventKind, command: str) -> None:
        planted = _PLANTED_FILES if kind == "edit" else _PLANTED_PACKAGE  # Python takes longer
        with _planted_repository({}, planted) as scratch:
            payload = json.dumps(agent.write_event(kind, scratch.root / _WRAPPER_FILE))
            done = _run(_command_words(command, root), scratch, payload)
        if done.returncode or _ANSWER_MUST_MENTION[kind] not in done.stdout:
            name = agent.hook_file.event_names[kind]
            raise GateError(
                f"`{command}` did not answer {name} as it should. {_quote(done.stdout)}"
            )

    with ThreadPoolExecutor() as pool:
        list(pool.map(try_event, commands, commands.values()))


@contextmanager
def _planted_repository(
    more_files: Mapping[str, str], planted: Mapping[str, str] = _PLANTED_FILES
) -> Iterator[Repository]:
    """It has one commit, which includes `more_files`, and the planted findings are staged."""
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    env.pop(DISABLE_VARIABLE, None)  # it could hide what is planted
    with scratch_folder() as folder:
        scratch = Repository(folder, env)
        scratch.run("init", "--quiet", "--template=")
        _stage(scratch, {**_COMMITTED_FILES, **more_files})
        _run([*_COMMIT, "--no-verify"], scratch)
        _stage(scratch, planted)
        yield scratch


def _stage(scratch: Repository, files: Mapping[str, str]) -> None:
    for path, text in files.items():
        file = scratch.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        scratch.stage(path)


def _command_words(command: str, root: Path) -> list[str]:
    """Split a command, and find its program as it would be found from the repository's root."""
    for agent in AGENTS.values():
        if agent.project_variable:
            command = command.replace("${" + agent.project_variable + "}", root.as_posix())
            command = command.replace("$" + agent.project_variable, root.as_posix())
    program, *arguments = shlex.split(command)
    wanted = program
    if "/" in program:
        wanted = str(root / Path(program).expanduser())
    found = shutil.which(wanted)
    if not found:
        raise GateError(f"`{program}` is not on PATH, or cannot be run.")
    return [found, *arguments]


def _run(
    command: list[str], scratch: Repository, stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=scratch.root,
            env=scratch.env,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=_TIME_LIMIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GateError(f"The hook did not end within {_TIME_LIMIT_SECONDS} seconds.") from None


def _quote(output: str) -> str:
    one_line = " ".join(output.split())
    if not one_line:
        return "It said nothing."
    return f"It said: {one_line[-_MAX_QUOTED_CHARACTERS:]}"
