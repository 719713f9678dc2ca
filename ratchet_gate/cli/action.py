"""What action.yml runs: fetch the history that the event needs, check once, and write every report."""

import os
import re
import secrets
import shlex
import sys
import tempfile
from pathlib import Path

from ratchet_gate.cli.main import guarded
from ratchet_gate.engine import check
from ratchet_gate.errors import GateError
from ratchet_gate.formats import github, json, markdown, sarif, text
from ratchet_gate.git import ci
from ratchet_gate.git.repository import Repository, find_repository
from ratchet_gate.result import Result
from ratchet_gate.text import printable


def run() -> int:
    try:
        result = _check()
        if sarif_file := _input("SARIF_FILE"):
            Path(sarif_file).parent.mkdir(parents=True, exist_ok=True)
            Path(sarif_file).write_text(sarif.render(result), encoding="utf-8")
    except (GateError, OSError) as error:
        print(github.error(printable(str(error))))
        _append("GITHUB_STEP_SUMMARY", markdown.error(str(error)))
        _append("GITHUB_OUTPUT", "blocked=true")  # so that no later step takes this for a pass
        return 2
    token = secrets.token_hex(16)  # the log quotes code, which must not be read as commands
    print(f"::stop-commands::{token}")
    print(text.render(result))
    print(f"::{token}::")
    print(github.render(result))
    _append("GITHUB_STEP_SUMMARY", markdown.render(result))
    report = Path(
        tempfile.mkdtemp(prefix="ratchet-gate-", dir=os.environ.get("RUNNER_TEMP")), "report.json"
    )
    report.write_text(json.render(result), encoding="utf-8")
    _append(
        "GITHUB_OUTPUT",
        f"blocked={str(result.blocked).lower()}\nfindings={len(result.findings)}\nreport={report}",
    )
    return int(result.blocked)


def _check() -> Result:
    repository, base = find_repository(Path()), _input("BASE")
    if base:
        base = _fetch_base(repository, base)
        if repository.merge_base(base, "HEAD") == repository.commit(
            "HEAD"
        ):  # as on a push to that very branch
            base = None
    if not base:
        _fetch_for_event(repository)
    try:
        paths = shlex.split(_input("PATHS") or "")
    except ValueError as error:
        raise GateError(f"The input `paths` cannot be read: {error}.") from None
    return check(
        scope=None if base else "ci",
        base=base,
        mode=_input("MODE"),
        fail_on=_input("FAIL_ON"),
        paths=paths,
    )


def _fetch_for_event(repository: Repository) -> None:
    span = ci.span_of_event(repository)
    if span.base in (None, "HEAD"):
        return
    if span.head == "HEAD" and span.base in repository.parents(
        "HEAD"
    ):  # a pull request's test merge
        if not repository.commit("HEAD^1"):
            repository.fetch([repository.commit("HEAD")], "--depth=2")
    else:
        _fetch_history(repository, [ref for ref in (span.base, span.head, span.main) if ref])


def _fetch_base(repository: Repository, base: str) -> str:
    """The name under which the `base` input can be found: a checkout has no other branch, not even by name."""
    _fetch_history(repository, [])
    if repository.commit(base):
        return base
    if not re.fullmatch(r"refs/.+|[0-9a-f]{40,64}", base):
        base = ci.REMOTE + base.removeprefix("origin/")
    _fetch_history(repository, [base])
    return base


def _fetch_history(repository: Repository, refs: list[str]) -> None:
    """All of it: in a partial history, git may take the wrong commit for the merge base."""
    missing = [ref for ref in refs if not repository.commit(ref)]
    wanted = [
        f"+{ref.replace(ci.REMOTE, 'refs/heads/')}:{ref}" if "/" in ref else ref for ref in missing
    ]
    if repository.is_shallow():
        known = (repository.commit(ref) for ref in ["HEAD", *refs] if ref not in missing)
        repository.fetch([*known, *wanted], "--unshallow")
    elif wanted:
        repository.fetch(wanted)


def _input(name: str) -> str | None:
    return os.environ.get(f"INPUT_{name}", "").strip() or None


def _append(variable: str, content: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(content + "\n")


if __name__ == "__main__":
    sys.exit(guarded(run))
