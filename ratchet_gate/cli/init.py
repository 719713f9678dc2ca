"""`ratchet-gate init`."""

import argparse
import shlex
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from ratchet_gate import engine
from ratchet_gate.agents.known import AGENTS
from ratchet_gate.agents.model import Agent
from ratchet_gate.agents.settings import add_hooks, empty_parts, remove_hooks
from ratchet_gate.cli import init_settings
from ratchet_gate.cli.flags import parser_for
from ratchet_gate.cli.storage import require_trackable, store, store_baseline, warn_of_uncommitted
from ratchet_gate.detectors import rule
from ratchet_gate.detectors.rule import code as rule_code
from ratchet_gate.errors import INTERRUPTED, GateError
from ratchet_gate.formats.verdict import on_disabled
from ratchet_gate.git.repository import Repository
from ratchet_gate.history.modes import MODES
from ratchet_gate.install import files, obstacles, own_settings, pre_commit, prior
from ratchet_gate.install.origin import installed_from
from ratchet_gate.install.pre_commit import Origin
from ratchet_gate.install.runner import Runner, default_config, find_runner
from ratchet_gate.pipeline.job import Job
from ratchet_gate.policy import baseline, baseline_tags, tags
from ratchet_gate.policy.config import Config
from ratchet_gate.result import GRADES
from ratchet_gate.text import count, printable

_Rewrites = dict[str, files.Rewrite | None]  # by path; None for a file that has the gate already


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    if args.n < 0:
        raise GateError(f"-n is {args.n}, but must be 0 or more.")
    origin = _origin(args.repo, args.rev)
    chosen = _chosen_settings(args)
    agents = [AGENTS[name] for name in dict.fromkeys(args.agent)]
    with engine.open_job(scope="all") as job:
        repository = job.repository.real
        needs_extra = bool(job.config.code_rules)
        lacks_extra = needs_extra and not rule_code.is_installed()
        if lacks_extra:
            job = engine.job_for(job.change, disable=[rule.TAG])
        if job.config.disabled_for_run:
            print(on_disabled(job.config.disabled_for_run))
        # All that can fail comes before the first write.
        runner = find_runner(repository)
        settings = runner.settings()
        entries = _entries_to_run(runner, settings, origin)
        rewrites = _plan_rewrites(runner, entries[0], agents, needs_extra)
        first_baseline = _first_baseline(job)
        proposal = init_settings.propose(job, chosen)

        if not args.dry_run:
            _record_prior(repository, runner, rewrites, had_baseline=first_baseline is None)
            _record_empty_parts(repository, agents)
        _write_hooks(repository, runner, rewrites, args)
        if proposal.rewrite and not args.dry_run:  # which shows them later, with their limits
            store(repository, proposal.rewrite.path, proposal.rewrite.new)
            print(f"Wrote the settings to {proposal.rewrite.path}.")
        _write_baseline(job, first_baseline, args.dry_run)
        steps = _install_git_hook(runner, args.dry_run)
        exit_code = _look_at_history(job, proposal, args)
    if args.dry_run:
        print("\nNothing was changed.")
        return exit_code

    path = runner.config_path
    steps += _steps_to_reach_gate(runner, settings, entries)
    if rewrites[path] and origin and _is_on_this_computer(origin):
        steps.append(f"For a team, put a git URL in place of {origin.repo} in {path}.")
    if needs_extra and any(each.lacks_extra for each in pre_commit.entries(runner.settings())):
        steps.append(f"Add `.[rules]` to the gate's `additional_dependencies` in {path}.")
    if lacks_extra:
        steps.append(
            "Your `code` rules cannot run here. Run `pip install ast-grep-py`, "
            "and then `ratchet-gate baseline --add rule`."
        )
    is_called_by_name = agents or not origin
    if is_called_by_name and not shutil.which("ratchet-gate"):
        steps.append("Put `ratchet-gate` on PATH: the hooks call it by name.")
    steps += [f"In {each.title}, {each.approval}." for each in agents if each.approval]
    written = [*rewrites, own_settings.path_in(repository.root)] if chosen else [*rewrites]
    steps += _last_steps(repository, written, proposal.config)
    print("\nNext:")
    for number, step in enumerate(steps, 1):
        print(f"  {number}. {printable(step)}")
    return exit_code


def _look_at_history(job: Job, proposal: init_settings.Proposal, args: argparse.Namespace) -> int:
    """The set-up works without it, so it comes last."""
    try:
        init_settings.look_at_history(job, proposal, args.n, args.dry_run)
    except GateError as error:
        print(printable(f"The history was not judged: {error}"))
    except KeyboardInterrupt:
        print("\nStopped. To finish this step, run the same command again.")
        return INTERRUPTED
    return 0


def _chosen_settings(args: argparse.Namespace) -> dict[str, object]:
    flags = {
        "mode": args.mode,
        "fail-on": args.fail_on,
        "warn": [*tags.named_by("--warn", args.warn)],
    }
    chosen = {key: value for key, value in flags.items() if value}
    if chosen and not args.mode:
        raise GateError("--fail-on and --warn go with --mode, which writes the settings.")
    return chosen


def _origin(repo: str | None, rev: str | None) -> Origin | None:
    """Say where pre-commit is to get the gate, if that is known."""
    own = installed_from()
    repo = repo or own.repo
    rev = rev or own.rev
    if repo and rev:
        return Origin(repo, rev)
    if repo or rev:
        raise GateError("This copy was not installed from git, so give both --repo and --rev.")
    return None


def _is_on_this_computer(origin: Origin) -> bool:
    return origin.repo.startswith(("file:", Path.cwd().anchor))


def _entries_to_run(
    runner: Runner, settings: pre_commit.Settings, origin: Origin | None
) -> list[pre_commit.Entry]:
    """Give the gate's entries, or a new one. Refuse if every commit would then fail."""
    entries = pre_commit.entries(settings)
    try:
        obstacles.require_readable_config(runner, settings)
        if not entries:
            python = obstacles.language_version_needed(runner, settings) if origin else None
            entries = [pre_commit.new_entry(origin, python)]
        for entry in entries:
            obstacles.require_no_failure(runner, settings, entry)
    except GateError as error:
        raise GateError(f"Nothing was changed. {error}") from None
    return entries


def _plan_rewrites(
    runner: Runner, entry: pre_commit.Entry, agents: list[Agent], needs_extra: bool
) -> _Rewrites:
    root = runner.root
    add = pre_commit.add_hook_with_extra if needs_extra else pre_commit.add_hook
    add_hook = partial(add, entry=entry, path=runner.config_path)
    rewrites = {runner.config_path: files.plan(root, runner.config_path, add_hook)}
    for agent in agents:
        file = agent.hook_file
        rewrites[file.path] = files.plan(root, file.path, partial(add_hooks, file))
    return rewrites


def _first_baseline(job: Job) -> list[baseline.Entry] | None:
    """Audit the repository, unless it has a baseline already."""
    repository = job.repository.real
    if (repository.root / baseline.PATH).exists():
        return None
    require_trackable(repository, baseline.PATH)
    require_trackable(repository, baseline_tags.PATH)
    print("Checking every file, for a first baseline.", flush=True)
    advising = replace(job.config, mode="advise")  # the configured mode may be "off"
    audit = engine.judge(replace(job, config=advising, shows_hidden=True))
    for skipped in audit.skipped:
        print(printable(f"skipped: {skipped.path}: {skipped.reason}"))
    return [baseline.entry_for(finding) for finding in audit.findings]


def _record_prior(
    repository: Repository, runner: Runner, rewrites: _Rewrites, had_baseline: bool
) -> None:
    """Every `init` leaves a baseline, so what is here before the first one is the user's own."""
    config = files.read(repository.root, runner.config_path)
    is_first = not had_baseline and not pre_commit.shows_earlier_init(config)
    for path, rewrite in rewrites.items():
        if rewrite or is_first:
            prior.record(repository, path, is_prior=not rewrite)
    if rewrites[runner.config_path]:
        prior.record(repository, prior.GIT_HOOK, is_prior=bool(runner.git_hook))


def _record_empty_parts(repository: Repository, agents: list[Agent]) -> None:
    for agent in agents:
        file = agent.hook_file
        text = files.read(repository.root, file.path)
        if remove_hooks(file, text) == text:  # or else an earlier `init` has filled them
            prior.record_empty_parts(repository, file.path, empty_parts(file, text))


def _write_hooks(
    repository: Repository, runner: Runner, rewrites: _Rewrites, args: argparse.Namespace
) -> None:
    for path, rewrite in rewrites.items():
        if not rewrite:
            message = f"{path} has the gate already, and is left as it is."
            if path == runner.config_path and (args.repo or args.rev):
                message += " For another --repo or --rev, edit it."
            print(message)
        elif args.dry_run:
            print(rewrite.diff(), end="\n\n")
        else:
            store(repository, rewrite.path, rewrite.new)
            print(f"Added the gate to {rewrite.path}.")


def _write_baseline(job: Job, entries: list[baseline.Entry] | None, is_dry_run: bool) -> None:
    if entries is None:
        print(f"{baseline.PATH} exists, and is left as it is.")
        return
    found = f"today's {count(len(entries), 'finding')} into {baseline.PATH}"
    if is_dry_run:
        print(f"Would accept {found}.")
        return
    store_baseline(job.repository.real, entries, job.config.enabled_tags)
    print(f"Accepted {found}.")
    warn_of_uncommitted(job.repository, entries)


def _install_git_hook(runner: Runner, is_dry_run: bool) -> list[str]:
    """Give the step that is left to the user, if any."""
    command = runner.install_command()
    if runner.git_hook:
        if runner.git_hook.program and not runner.program():
            return [f"Install {runner.name} and run `{command}`: the git hook cannot find it."]
        return []
    if is_dry_run:
        print(printable(f"Would run `{command}`."))
        return []
    try:
        runner.install()
    except GateError as error:
        return [f"Run `{command}`; until then no commit is checked. {error}"]
    print(printable(f"Ran `{command}`, so that git calls the hook. Each teammate runs that once."))
    return []


def _steps_to_reach_gate(
    runner: Runner, settings: pre_commit.Settings, entries: list[pre_commit.Entry]
) -> list[str]:
    steps = []
    try:
        obstacles.entry_at_commit(runner, settings, entries)
    except GateError as error:
        steps.append(f"{error} Until then no commit is checked.")
    other_runner = "pre-commit" if runner.name == "prek" else "prek"
    other_path = default_config(runner.root, other_runner)
    if other_path != runner.config_path and (runner.root / other_path).exists():
        steps.append(f"If a teammate uses {other_runner}, {other_path} needs the gate too.")
    return steps


def _last_steps(repository: Repository, written: list[str], config: Config) -> list[str]:
    outside_own_folder = [path for path in written if not path.startswith(".ratchet/")]
    to_add = [path for path in outside_own_folder if not repository.ignores(path)]
    steps = [
        f"Commit the set-up: `git add {shlex.join([*to_add, '.ratchet'])}`, then `git commit`.",
        "Run `ratchet-gate doctor` to see the hooks work.",
    ]
    ignored = shlex.join(path for path in outside_own_folder if path not in to_add)
    if ignored:
        steps.insert(0, f"Git ignores {ignored}. For your team to get it: `git add -f {ignored}`.")
    if config.base:
        steps.append(f"Get that commit into {config.base}, whose settings judge each change.")
    if config.mode != "strict":
        command = "ratchet-gate init --mode strict --fail-on likely --warn budget"
        steps.append(f"The gate only warns. To have it block, start with `{command}`.")
    return steps


def _parser() -> argparse.ArgumentParser:
    parser = parser_for(
        "init",
        "Add the commit hook and a first baseline, and show what each mode would have blocked.",
    )
    parser.add_argument(
        "--agent",
        choices=sorted(AGENTS),
        action="append",
        default=[],
        help="also check each edit of this coding agent; it can be repeated",
    )
    parser.add_argument(
        "--mode",
        choices=MODES,
        help="write this mode, limits drawn from the history, and the default branch as `base`",
    )
    parser.add_argument("--fail-on", choices=GRADES, help="with --mode: write that setting too")
    parser.add_argument(
        "--warn",
        metavar="TAG,...",
        action="append",
        default=[],
        help="with --mode: write these as the tags that never block",
    )
    parser.add_argument(
        "-n",
        type=int,
        default=init_settings.COMMITS_TO_CHECK,
        help="how many past commits to try the settings on (default: %(default)s)",
    )
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")
    parser.add_argument(
        "--repo",
        metavar="URL",
        help="where pre-commit gets the gate (default: where this copy is from)",
    )
    parser.add_argument("--rev", help="the commit or tag there (default: this copy's)")
    return parser
