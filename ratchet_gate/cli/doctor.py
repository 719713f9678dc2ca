"""`ratchet-gate doctor`. Each examination gives what it saw, or raises the fault with its cure."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path, PurePosixPath

from ratchet_gate import engine
from ratchet_gate.agents.known import AGENTS
from ratchet_gate.agents.model import Agent
from ratchet_gate.agents.settings import working_calls
from ratchet_gate.cli.flags import parser_for
from ratchet_gate.detectors import TAGS, TAGS_OF_CHANGES
from ratchet_gate.detectors.rule import TAG as RULE
from ratchet_gate.detectors.rule import Rule, code
from ratchet_gate.errors import GateError
from ratchet_gate.git.change import Change
from ratchet_gate.git.repository import Repository, find_repository, open_repository
from ratchet_gate.install import files, obstacles, pre_commit, trial
from ratchet_gate.install.runner import find_runner
from ratchet_gate.policy import baseline, baseline_tags
from ratchet_gate.policy.tags import DISABLE_VARIABLE
from ratchet_gate.policy.waivers import read_waiver_files
from ratchet_gate.text import count, listed, printable

_Examination = tuple[str, Callable[[], str]]  # with the words that start its line


def run(arguments: list[str]) -> int:
    description = (
        "Check this repository's set-up, then try its hooks on a scratch repository. "
        "Exit 1 on a fault."
    )
    parser_for("doctor", description).parse_args(arguments)
    try:
        repository = find_repository(Path())
    except GateError as error:
        _show("FAIL", f"git: {error}")
        return 1

    faults = 0
    for heading, examination in _examinations(repository):
        try:
            _show("ok", f"{heading} {examination()}")
        except (GateError, OSError) as error:
            _show("FAIL", f"{heading} {error}")
            faults += 1
    if faults:
        print(f"\n{count(faults, 'fault')} to cure.")
        return 1
    print("\nThe gate works here.")
    return 0


def _show(label: str, text: str) -> None:
    print(printable(f"{label:6}{text}"), flush=True)  # the next trial can take minutes


def _examinations(repository: Repository) -> Iterator[_Examination]:
    root = repository.root
    yield "git:", partial(repository.line, "version")
    rules: list[Rule] = []
    yield from _examinations_of_working_tree(root, rules)
    needs_extra = any(rule.kind == "code" for rule in rules)
    if needs_extra and shutil.which("ratchet-gate"):
        yield "code rules:", partial(_code_rules, root)
    yield "git hook:", partial(_git_hook, repository)
    agents = [agent for agent in AGENTS.values() if _names_gate(root, agent)]
    with ThreadPoolExecutor() as meanwhile:  # the commit hook may first have to be installed
        trials = [meanwhile.submit(_agent_hooks, repository, agent) for agent in agents]
        yield "commit hook:", partial(_commit_hook, repository, needs_extra)
    for agent, tried in zip(agents, trials, strict=True):
        yield f"agent hooks: for {agent.title}.", tried.result
    if not agents:
        yield "agent hooks:", lambda: "none; `ratchet-gate init --agent NAME` adds them"


def _examinations_of_working_tree(root: Path, rules: list[Rule]) -> Iterator[_Examination]:
    """These share one snapshot, and fill `rules`. With `open_job`, one fault would hide another."""
    with ExitStack() as stack:

        @cache
        def audit() -> Change:
            return engine.change_in(stack.enter_context(open_repository(root)), "all")

        yield "configuration:", lambda: _configuration(audit(), rules)
        if rules:
            yield "rules:", lambda: _rules(audit(), rules)
        yield "baseline:", lambda: _baseline(audit())


def _configuration(audit: Change, rules: list[Rule]) -> str:
    job = engine.job_for(audit, engine.requested_mode(None))
    if RULE in job.config.enabled_tags:
        rules += job.config.rules
    if job.config.mode == "off":
        cure = "Choose another, in RATCHET_MODE or the settings."
        raise GateError(f"The mode is off, so nothing is checked. {cure}")
    faults = list(job.notes)
    base = job.config.base
    if base and not job.repository.real.commit(base):
        faults.append(f"The base {base} is missing. Correct the setting, or run `git fetch`.")
    if not job.config.enabled_tags:
        faults.append(f"Every tag is disabled. Enable some, in {DISABLE_VARIABLE} or the settings.")
    if faults:
        raise GateError(" ".join(faults))
    disabled = ", ".join(job.config.disabled_for_run)
    if disabled:
        return f"{job.config.mode} mode, but {DISABLE_VARIABLE} turns off {disabled}"
    return f"{job.config.mode} mode"


def _rules(audit: Change, rules: list[Rule]) -> str:
    """One that forbids new files may well match none."""
    idle = []
    for rule in rules:
        covered = filter(rule.covers, audit.after.files)
        if rule.kind == "code":
            covered = filter(partial(code.grammar_for, language=rule.language), covered)
        if rule.kind != "no-new-files" and not any(covered):
            idle.append(rule.id)
    if idle:
        raise GateError(f"No file is covered by {listed(idle)}. Correct `paths` or `language`.")
    return f"{count(len(rules), 'rule')}, and each covers some file"


def _code_rules(root: Path) -> str:
    trial.try_code_rule(root)
    return "the command on PATH can run them"


def _baseline(audit: Change) -> str:
    waiver_files = read_waiver_files(audit)
    for path in (baseline.PATH, baseline_tags.PATH):
        if path not in audit.after.files and (audit.after.repository.root / path).exists():
            cure = "Make it a plain file that git does not ignore."
            raise GateError(f"No check sees {path}. {cure}")
    if waiver_files.covered_tags is None:
        return "none; only audits need one"
    seen = count(len(waiver_files.entries), "entry", "entries")
    uncovered = [tag for tag in TAGS if tag not in {*waiver_files.covered_tags, *TAGS_OF_CHANGES}]
    if uncovered:
        return f"{seen}; some tags block no audit until {baseline_tags.command_to_add(uncovered)}"
    return seen


def _git_hook(repository: Repository) -> str:
    runner = find_runner(repository)
    if runner.git_hook:
        return f"git calls {runner.name}, which reads {runner.config_path}"
    script = repository.hooks_folder() / "pre-commit"
    raise GateError(
        f"{script} does not run {runner.name}, so no commit is checked. "
        f"Run `{runner.install_command()}`. "
        f"If core.hooksPath is set, call `{runner.name} run` from the hook there."
    )


def _commit_hook(repository: Repository, needs_extra: bool) -> str:
    runner = find_runner(repository)
    path = runner.config_path
    settings = runner.settings()
    obstacles.require_readable_config(runner, settings)
    entries = pre_commit.entries(settings)
    if not entries:
        raise GateError(
            f"{path}, which {runner.name} reads, does not have the gate. Run `ratchet-gate init`."
        )
    entry = obstacles.entry_at_commit(runner, settings, entries)
    obstacles.require_no_failure(runner, settings, entry)
    runner.run("validate-config", path)
    try:
        trial.try_commit(runner, settings, entry, needs_extra)
    except GateError as error:
        raise GateError(
            f"{error} Correct {path}, or remove the gate's entry and run `ratchet-gate init`. "
            f"If {runner.name} itself did not start, run `{runner.install_command()}`."
        ) from None
    seen = "it reported a planted dependency and wrapper, in a real commit"
    is_unstaged = repository.run("ls-files", "--modified", "--", path)
    if is_unstaged:
        return f"{seen}. Now `git add {path}`, or {runner.name} refuses to run"
    return seen


def _names_gate(root: Path, agent: Agent) -> bool:
    paths = (agent.hook_file.path, agent.hook_file.personal_path)
    return any(files.names_gate(root, path) for path in paths)


def _agent_hooks(repository: Repository, agent: Agent) -> str:
    root = repository.root
    file = agent.hook_file
    init = f"`ratchet-gate init --agent {agent.name}`"
    calls = working_calls(file, partial(files.read, root))
    if not calls:
        return f"No hook calls the gate alone, so none was tried; {init} adds them."
    missing = [name for kind, name in file.event_names.items() if kind not in calls]
    if missing:
        raise GateError(f"There is none for {' or '.join(missing)}. Run {init}.")
    try:
        trial.try_agent(root, agent, calls)
    except GateError as error:
        folder = PurePosixPath(file.path).parent
        cure = f"Put the gate on the agent's PATH, or correct the command in {folder}/."
        raise GateError(f"{error} {cure}") from None

    answered = listed([file.event_names[kind] for kind in calls])
    seen = f"They answered {answered}, and reported what was planted."
    if agent.approval:
        seen += f" Each person must {agent.approval}."
    if files.names_gate(root, file.path) and repository.ignores(file.path):
        seen += f" But git ignores {file.path}, so only you have them: `git add -f` it."
    return seen
