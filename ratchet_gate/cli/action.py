"""What action.yml runs: fetch the history that the event needs, check, and write each report."""

import importlib
import os
import re
import secrets
import shlex
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from ratchet_gate.cli.main import COULD_NOT_CHECK, guarded
from ratchet_gate.engine import check
from ratchet_gate.errors import GateError, MissingExtraError
from ratchet_gate.formats import github, json, markdown, sarif, text
from ratchet_gate.git import ci
from ratchet_gate.git.command import Git
from ratchet_gate.git.repository import Repository, find_repository
from ratchet_gate.result import Result
from ratchet_gate.text import printable

_FULL_REF_OR_COMMIT = re.compile(r"refs/.+|[0-9a-f]{40,64}")
_TOKEN_BYTES = 16


def run() -> int:
    try:
        _trust_workspace()
        result = _check()
        _write_sarif(result)
    except (GateError, OSError) as error:
        print(github.error(printable(str(error))))
        _append("GITHUB_STEP_SUMMARY", markdown.error(str(error)))
        _append("GITHUB_OUTPUT", "blocked=true")  # so that no later step takes this for a pass
        return COULD_NOT_CHECK
    _print_log(result)
    _append("GITHUB_STEP_SUMMARY", markdown.render(result))
    _write_outputs(result)
    return int(result.blocked)


def _trust_workspace() -> None:
    """In a `container:` job another user owns the checkout, and git would refuse to read it.

    Before 2.38, git takes `safe.directory` only from a file. The user's own files stay unchanged.
    """
    settings = str(_new_folder() / "gitconfig")
    git = Git(Path(), os.environ)
    for file in _global_git_settings():
        git.run("config", "--file", settings, "--add", "include.path", file)
    git.run("config", "--file", settings, "safe.directory", Path.cwd().as_posix())
    os.environ["GIT_CONFIG_GLOBAL"] = settings


def _global_git_settings() -> list[str]:
    if "GIT_CONFIG_GLOBAL" in os.environ:
        return [os.environ["GIT_CONFIG_GLOBAL"] or os.devnull]
    folder = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    return [f"{folder}/git/config", "~/.gitconfig"]


def _new_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="ratchet-gate-", dir=os.environ.get("RUNNER_TEMP")))


def _write_sarif(result: Result) -> None:
    path = _input("SARIF_FILE")
    if path:
        file = Path(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(sarif.render(result), encoding="utf-8")


def _print_log(result: Result) -> None:
    # The text quotes code, which the runner must not read as commands.
    token = secrets.token_hex(_TOKEN_BYTES)
    print(f"::stop-commands::{token}")
    print(text.render(result))
    print(f"::{token}::")
    print(github.render(result))


def _write_outputs(result: Result) -> None:
    report = _new_folder() / "report.json"
    report.write_text(json.render(result), encoding="utf-8")
    outputs = [
        f"blocked={str(result.blocked).lower()}",
        f"findings={len(result.findings)}",
        f"report={report}",
    ]
    _append("GITHUB_OUTPUT", "\n".join(outputs))


def _check() -> Result:
    repository = find_repository(Path())  # the job can be opened only once its commits are here
    base = _base_of_range(repository)
    if not base:
        _fetch_for_event(repository)
    try:
        paths = shlex.split(_input("PATHS") or "")
    except ValueError as error:
        raise GateError(f"The input `paths` cannot be read: {error}.") from None
    run_check = partial(
        check,
        scope=None if base else "ci",
        base=base,
        mode=_input("MODE"),
        fail_on=_input("FAIL_ON"),
        paths=paths,
    )
    try:
        return run_check()
    except MissingExtraError:  # it is large, so only those who need it get it
        _install_extra()
        return run_check()


def _install_extra() -> None:
    pip = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.run([*pip, os.environ["GITHUB_ACTION_PATH"] + "[rules]"]).returncode:
        raise GateError("The extra `rules` could not be installed, so `code` rules cannot run.")
    importlib.invalidate_caches()


def _base_of_range(repository: Repository) -> str | None:
    """Fetch the `base` input. Without one that HEAD is ahead of, the event chooses the change."""
    wanted = _input("BASE")
    if not wanted:
        return None
    base = _fetch_base(repository, wanted)
    if repository.merge_base(base, "HEAD") == repository.commit("HEAD"):
        return None  # as on a push to that very branch
    return base


def _fetch_for_event(repository: Repository) -> None:
    span = ci.span_of_event(repository)
    if span.base in (None, "HEAD"):
        return
    # For a pull request, GitHub checks out a merge of it into its base.
    is_test_merge = span.head == "HEAD" and span.base in repository.parents("HEAD")
    if not is_test_merge:
        refs = [ref for ref in (span.base, span.head, span.main) if ref]
        _fetch_history(repository, refs)
    elif not repository.commit("HEAD^1"):
        repository.fetch([repository.commit("HEAD")], "--depth=2")


def _fetch_base(repository: Repository, base: str) -> str:
    """Give the name by which `base` can be found. A checkout knows no other branch's name."""
    _fetch_history(repository, [])
    if repository.commit(base):
        return base
    if not _FULL_REF_OR_COMMIT.fullmatch(base):
        base = ci.REMOTE + base.removeprefix("origin/")
    _fetch_history(repository, [base])
    return base


def _fetch_history(repository: Repository, refs: list[str]) -> None:
    """Fetch all of it: in a partial history, git may take the wrong commit for the merge base."""
    missing = [ref for ref in refs if not repository.commit(ref)]
    refspecs = [_refspec(ref) for ref in missing]
    if repository.is_shallow():
        present = [ref for ref in ["HEAD", *refs] if ref not in missing]
        commits = [repository.commit(ref) for ref in present]
        repository.fetch(commits + refspecs, "--unshallow")
    elif refspecs:
        repository.fetch(refspecs)


def _refspec(ref: str) -> str:
    if "/" not in ref:  # a commit's id
        return ref
    name_on_remote = ref.replace(ci.REMOTE, "refs/heads/")
    return f"+{name_on_remote}:{ref}"


def _input(name: str) -> str | None:
    return os.environ.get(f"INPUT_{name}", "").strip() or None


def _append(variable: str, content: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(content + "\n")


if __name__ == "__main__":
    sys.exit(guarded(run))
