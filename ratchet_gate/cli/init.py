"""`ratchet-gate init`."""

import argparse
import shutil
from collections.abc import Callable
from functools import partial
from itertools import filterfalse
from pathlib import Path

from ratchet_gate.agents import claude
from ratchet_gate.cli.storage import require_trackable, store
from ratchet_gate.engine import change_in, check
from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository, find_repository, open_repository
from ratchet_gate.history.modes import compare_modes
from ratchet_gate.history.replay import last_commits
from ratchet_gate.install import files, pre_commit
from ratchet_gate.install.origin import installed_from
from ratchet_gate.policy import baseline
from ratchet_gate.policy.config import Config, config_for
from ratchet_gate.text import count, printable

_COMMITS = 100


def run(arguments: list[str]) -> int:
    args, repository = _parser().parse_args(arguments), find_repository(Path())
    source = _source(args.repo, args.rev)
    edits: dict[str, Callable[[str], str]] = {
        pre_commit.PATH: partial(pre_commit.add_hook, source=source)
    }
    if args.agent:
        edits[claude.PATH] = claude.add_hooks
    # All that can fail comes before the first write.
    config = _config(repository)
    rewrites = {path: files.plan(repository.root, path, edit) for path, edit in edits.items()}
    first_baseline = (
        None if (repository.root / baseline.PATH).exists() else _first_baseline(repository)
    )

    for path, rewrite in rewrites.items():
        if not rewrite:
            is_unused = path == pre_commit.PATH and (args.repo or args.rev)
            hint = (
                " For another --repo or --rev, edit it or run `ratchet-gate uninstall` first."
                if is_unused
                else ""
            )
            print(f"{path} has the gate already, and is left as it is.{hint}")
        elif args.dry_run:
            print(rewrite.diff(), end="\n\n")
        else:
            store(repository, path, rewrite.new)
            print(f"Added the gate to {path}.")
    if first_baseline is None:
        print(f"{baseline.PATH} exists, and is left as it is.")
    else:
        if not args.dry_run:
            store(repository, baseline.PATH, baseline.dump(first_baseline))
        verb = "Would accept" if args.dry_run else "Accepted"
        print(
            f"{verb} today's {count(len(first_baseline), 'finding')} as old debt, in {baseline.PATH}."
        )
    steps = _install_git_hook(repository, args.dry_run)

    try:
        _print_history(repository, config)
    except GateError as error:  # the set-up stands without it
        print(printable(f"The history was not judged: {error}"))
    if args.dry_run:
        print("\nNothing was changed.")
        return 0
    if rewrites[pre_commit.PATH] and source and source[0].startswith(("file:", Path.cwd().anchor)):
        steps.append(f"For a team, put a git URL in place of {source[0]} in {pre_commit.PATH}.")
    if (args.agent or not source) and not shutil.which("ratchet-gate"):
        steps.append("Put `ratchet-gate` on PATH: the hooks call it by name.")
    steps += [
        f"Commit the set-up: `git add {' '.join(filterfalse(repository.ignores, edits))} .ratchet`, then `git commit`.",
        "Run `ratchet-gate doctor` to see the hooks work.",
    ]
    if config.mode != "strict":
        where = ".ratchet/config.toml, or under [tool.ratchet-gate] if pyproject.toml has that"
        steps.append(f'The gate only warns until you commit mode = "strict" in {where}.')
    print(
        "\nNext:",
        *(f"  {number}. {printable(step)}" for number, step in enumerate(steps, 1)),
        sep="\n",
    )
    return 0


def _source(repo: str | None, rev: str | None) -> tuple[str, str] | None:
    own_repo, own_rev = installed_from()
    repo, rev = repo or own_repo, rev or own_rev
    if bool(repo) != bool(rev):
        raise GateError("This copy was not installed from git, so give both --repo and --rev.")
    return (repo, rev) if repo else None


def _first_baseline(repository: Repository) -> list[baseline.Entry]:
    require_trackable(repository, baseline.PATH)
    audit = check(repository.root, scope="all", mode="advise")
    for skipped in audit.skipped:
        print(printable(f"skipped: {skipped.path}: {skipped.reason}"))
    return [baseline.entry_for(finding) for finding in audit.findings]


def _install_git_hook(repository: Repository, is_dry_run: bool) -> list[str]:
    """Gives the step that is left to the user, if any."""
    if "pre-commit" in pre_commit.git_hooks(repository):
        return []
    if is_dry_run:
        print("Would run `pre-commit install`.")
        return []
    try:
        pre_commit.manage(repository.root, "install", "--hook-type", "pre-commit")
    except GateError as error:
        return [f"Run `pre-commit install`; until then no commit is checked. {error}"]
    print("Ran `pre-commit install`, so that git calls the hook. Each teammate runs that once.")
    return []


def _config(real: Repository) -> Config:
    with open_repository(real.root) as repository:
        return config_for(change_in(repository, "all"))[0]


def _print_history(real: Repository, config: Config) -> None:
    with open_repository(real.root) as repository:
        if commits := last_commits(repository, _COMMITS):
            print("", *compare_modes(repository, commits, config), sep="\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate init",
        description="Add the commit hook and a first baseline, and show what each mode would have blocked.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--agent", choices=["claude"], help="also check each edit of this coding agent"
    )
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")
    parser.add_argument(
        "--repo",
        metavar="URL",
        help="where pre-commit gets the gate (default: where this copy is from)",
    )
    parser.add_argument("--rev", help="the commit or tag there (default: this copy's)")
    return parser
