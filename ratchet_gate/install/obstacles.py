"""What keeps a runner from running the gate, as far as that shows without building the hook."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path, PurePath

from ratchet_gate.errors import GateError
from ratchet_gate.install import pre_commit
from ratchet_gate.install.pre_commit import Entry, Settings
from ratchet_gate.install.runner import Runner, default_config, needs_prek

_LOWEST_PYTHON = (3, 10)  # as in pyproject.toml
_LOWEST_PRE_COMMIT = (3, 2)  # as in .pre-commit-hooks.yaml
_VERSION = re.compile(r"(\d+)\.(\d+)")
_COMMIT_STAGES = ("pre-commit", "commit")  # the second is the stage's older name


def require_readable_config(runner: Runner, settings: Settings) -> None:
    """A project that has moved to prek may still have the git hook of pre-commit."""
    if runner.name == "prek":
        return
    cure = "Run `prek install`, which replaces that hook."
    if needs_prek(settings):
        problem = f"git calls pre-commit, which rejects `repo: builtin` in {runner.config_path}."
        raise GateError(f"{problem} {cure}")
    read_by_prek = default_config(runner.root, "prek")
    if not (runner.root / runner.config_path).exists() and (runner.root / read_by_prek).exists():
        raise GateError(f"git calls pre-commit, which does not read {read_by_prek}. {cure}")


def require_no_failure(runner: Runner, settings: Settings, entry: Entry) -> None:
    """Raise what would make every commit fail."""
    names_new_stage = not entry.is_local or "pre-commit" in entry.hook.get("stages", [])
    if runner.name == "pre-commit" and names_new_stage:
        _require_recent_pre_commit(runner)
    if entry.is_local:
        return
    wanted = language_version_needed(runner, settings, entry.hook.get("language_version"))
    if wanted:
        raise GateError(
            f"{runner.name} would build the gate with a Python older than "
            f"{_dotted(_LOWEST_PYTHON)}, and every commit would fail. "
            f"Set `language_version` to {wanted} in the gate's hook in {runner.config_path}."
        )


def _require_recent_pre_commit(runner: Runner) -> None:
    if not runner.program():
        return
    name_and_version = runner.run("--version").strip()
    version = _version_in(name_and_version)
    if version and version < _LOWEST_PRE_COMMIT:
        raise GateError(
            f"{runner.program()} is {name_and_version}, and would fail every commit: the "
            f"gate needs pre-commit {_dotted(_LOWEST_PRE_COMMIT)} or newer. "
            "Upgrade it, and run `pre-commit install`."
        )


def language_version_needed(runner: Runner, settings: Settings, own: object = None) -> str | None:
    """Give a `language_version` for the gate's hook, if it would get too old a Python without."""
    asked = PurePath(str(own or _default_python(settings))).name
    version = (2, 7) if asked == "python2" else _version_in(asked)
    if version and version >= _LOWEST_PYTHON:
        return None
    # Asked for no particular version, pre-commit takes the Python that it runs on.
    runner_python = _python_of(runner)
    if runner_python and runner_python < _LOWEST_PYTHON:
        return _recent_python_on_path(runner_python)
    if version:
        return pre_commit.ANY_PYTHON_3
    return None


def _default_python(settings: Settings) -> object:
    match settings:
        case {"default_language_version": {"python": version}}:
            return version
    return ""


def _python_of(runner: Runner) -> tuple[int, int] | None:
    program = runner.program()
    if runner.name == "prek" or not program:
        return None
    if runner.git_hook and shutil.which(runner.git_hook.program):
        python = runner.git_hook.program
    else:
        first_line = Path(program).read_bytes().partition(b"\n")[0]
        python = os.fsdecode(first_line).removeprefix("#!").strip()
    if not Path(python).name.startswith("python") or not shutil.which(python):
        return None
    done = subprocess.run([python, "--version"], capture_output=True, text=True)
    return _version_in(done.stdout)


def _recent_python_on_path(runner_python: tuple[int, int]) -> str:
    name = f"python{_dotted(sys.version_info[:2])}"
    if shutil.which(name):
        return name
    raise GateError(
        f"pre-commit runs on Python {_dotted(runner_python)}, which is too old to build the gate. "
        f"Put {name} on PATH, or install pre-commit with it and run `pre-commit install`."
    )


def entry_at_commit(runner: Runner, settings: Settings, entries: list[Entry]) -> Entry:
    """Give the entry that runs at a commit, or raise why the runner leaves the gate out."""
    for entry in entries:
        if any(stage in _COMMIT_STAGES for stage in _stages(entry, settings)):
            _require_selected(runner, entry)
            return entry
    raise GateError(f"Add pre-commit to the `stages` of the gate in {runner.config_path}.")


def _stages(entry: Entry, settings: Settings) -> list[str]:
    if "stages" not in entry.hook and not entry.is_local:
        return ["pre-commit"]  # from the manifest
    return entry.hook.get("stages") or settings.get("default_stages") or ["pre-commit"]


def _require_selected(runner: Runner, entry: Entry) -> None:
    hook_id = entry.hook["id"]
    names = {hook_id, str(entry.hook.get("alias", hook_id))}
    variable = "SKIP"
    if runner.name == "prek":
        names |= {f"{project}:{name}" for project in ("", ".") for name in names}
        names |= {".", "./"}
        if "PREK_SKIP" in os.environ:  # even an empty one hides the other
            variable = "PREK_SKIP"
    skipped = [name.strip() for name in os.environ.get(variable, "").split(",")]
    if names.intersection(skipped):
        raise GateError(
            f"The variable {variable} names {hook_id}, so {runner.name} leaves it out. Unset it."
        )
    hook = runner.git_hook
    if not hook:
        return
    selectors = hook.selectors()
    is_unselected = selectors and names.isdisjoint(selectors)
    if is_unselected or names.intersection(hook.values_of("--skip")):
        raise GateError(
            f"The git hook tells {runner.name} which hooks to run, and leaves the gate out. "
            f"Edit it, or run `{runner.install_command()}`."
        )


def _version_in(text: str) -> tuple[int, int] | None:
    found = _VERSION.search(text)
    if not found:
        return None
    return int(found[1]), int(found[2])


def _dotted(version: tuple[int, int]) -> str:
    return f"{version[0]}.{version[1]}"
