"""The runner, pre-commit or prek, that a repository uses, and the file that it reads."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.git.repository import Repository
from ratchet_gate.install import files, pre_commit
from ratchet_gate.install.git_hooks import GitHook, git_hooks

# prek reads the first of these that exists. pre-commit reads its own, unless it is given another.
CONFIG_PATHS = ("prek.toml", pre_commit.PATH, ".pre-commit-config.yml")


@dataclass(frozen=True)
class Runner:
    root: Path
    name: str
    config_path: str
    git_hook: GitHook | None = None  # the one that git calls at a commit

    def settings(self) -> pre_commit.Settings:
        try:
            return pre_commit.load(files.read(self.root, self.config_path), self.config_path)
        except UnreadableError as error:
            raise GateError(f"Repair {self.config_path}: {error}.") from None

    def program(self) -> str | None:
        """The copy that installed the git hook comes before the one on PATH, as in the hook."""
        folders = os.get_exec_path()
        if self.git_hook and Path(self.git_hook.program).is_absolute():
            folders.insert(0, str(Path(self.git_hook.program).parent))
        return shutil.which(self.name, path=os.pathsep.join(folders))

    def run(self, *arguments: str, env: Mapping[str, str] | None = None) -> str:
        """Run one of the runner's own commands, such as `install`, and give its output."""
        program = self.program()
        if not program:
            raise GateError(f"{self.name} is not on PATH; `pip install {self.name}` adds it.")
        done = subprocess.run(
            [program, *arguments],
            cwd=self.root,
            env=env,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            words = (done.stdout + done.stderr).split()
            raise GateError(f"`{self.name} {arguments[0]}` failed: {' '.join(words)}")
        return done.stdout

    def install(self, env: Mapping[str, str] | None = None) -> None:
        self.run("install", "--hook-type", "pre-commit", *self._config_option(), env=env)

    def install_command(self) -> str:
        """The shortest command with which a person gets the git hook."""
        words = [self.name, "install", *self._config_option()]
        hook_types = _readable_settings(self).get("default_install_hook_types")
        if isinstance(hook_types, list) and "pre-commit" not in hook_types:
            words += ["--hook-type", "pre-commit"]
        return shlex.join(words)

    def _config_option(self) -> list[str]:
        if self.config_path == default_config(self.root, self.name):
            return []
        return ["--config", self.config_path]


def find_runner(repository: Repository) -> Runner:
    """The git hook decides. Without one, it is a runner on PATH that can read the files here."""
    root = repository.root
    hook = git_hooks(repository).get("pre-commit")
    if hook:
        return Runner(root, hook.runner_name, _config_of(hook, root), hook)
    prek = Runner(root, "prek", default_config(root, "prek"))
    yaml_path = _first_present(root, CONFIG_PATHS[1:])
    if not yaml_path and (root / prek.config_path).exists():
        return prek
    original = Runner(root, "pre-commit", yaml_path or pre_commit.PATH)
    if needs_prek(_readable_settings(original)):
        return prek
    candidates = [original, prek]
    if prek.config_path != pre_commit.PATH:
        candidates.reverse()
    for runner in candidates:
        if runner.program():
            return runner
    return candidates[0]


def default_config(root: Path, runner_name: str) -> str:
    if runner_name == "prek":
        return _first_present(root, CONFIG_PATHS) or pre_commit.PATH
    return pre_commit.PATH


def needs_prek(settings: pre_commit.Settings) -> bool:
    return any(repo.get("repo") == "builtin" for repo in settings.get("repos") or [])


def _config_of(hook: GitHook, root: Path) -> str:
    folder = root.joinpath(*hook.values_of("--cd", "-C"))
    given = hook.values_of("--config", "-c")
    if given:
        file = folder / given[-1]
    else:
        file = folder / default_config(folder, hook.runner_name)
    return Path(os.path.relpath(file, root)).as_posix()


def _first_present(folder: Path, paths: tuple[str, ...]) -> str | None:
    for path in paths:
        if (folder / path).exists():
            return path
    return None


def _readable_settings(runner: Runner) -> pre_commit.Settings:
    try:
        return runner.settings()
    except GateError:  # it is reported where the file is edited or examined
        return {}
