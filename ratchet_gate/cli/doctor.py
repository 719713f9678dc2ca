"""`ratchet-gate doctor`. Each examination gives what it saw, or raises the fault with its cure."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path

from ratchet_gate.agents import claude
from ratchet_gate.engine import change_in, job_for, requested_mode
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.git.repository import Repository, find_repository, open_repository
from ratchet_gate.install import files, pre_commit, trial
from ratchet_gate.policy import baseline
from ratchet_gate.policy.waivers import read_waiver_files
from ratchet_gate.text import count, printable


def run(arguments: list[str]) -> int:
    description = "Check this repository's set-up, then try its hooks on a scratch repository. Exit 1 on a fault."
    argparse.ArgumentParser(prog="ratchet-gate doctor", description=description).parse_args(
        arguments
    )
    try:
        repository = find_repository(Path())
    except GateError as error:
        print(printable(f"FAIL  git: {error}"))
        return 1
    examinations: dict[str, Callable[[Repository], str]] = {
        "git": lambda repository: repository.line("version"),
        "configuration": _configuration,
        "baseline": _baseline,
        "git hook": _git_hook,
        "commit hook": _commit_hook,
        "agent hooks": _agent_hooks,
    }
    faults = 0
    for name, examine in examinations.items():
        try:
            line = f"ok    {name}: {examine(repository)}"
        except (GateError, OSError) as error:
            line, faults = f"FAIL  {name}: {error}", faults + 1
        print(printable(line), flush=True)
    print(f"\n{count(faults, 'fault')} to cure." if faults else "\nThe gate works here.")
    return int(bool(faults))


def _configuration(real: Repository) -> str:
    with open_repository(real.root) as repository:
        job = job_for(change_in(repository, "all"), requested_mode(None))
    notes = list(job.notes)
    if job.config.mode == "off":
        raise GateError(
            "The mode is off, so nothing is checked. Choose another, in RATCHET_MODE or the settings."
        )
    if job.config.base and not real.commit(job.config.base):
        notes.append(
            f"The base {job.config.base} is missing. Correct the setting, or run `git fetch`."
        )
    if notes:
        raise GateError(" ".join(notes))
    return f"{job.config.mode} mode"


def _baseline(real: Repository) -> str:
    with open_repository(real.root) as repository:
        audit = change_in(repository, "all")
        entries = read_waiver_files(audit).entries
        if baseline.PATH in audit.after.files:
            return count(len(entries), "entry", "entries")
    if (real.root / baseline.PATH).exists():
        raise GateError(
            f"No check sees {baseline.PATH}. Make it a plain file that git does not ignore."
        )
    return "none; only audits need one"


def _git_hook(repository: Repository) -> str:
    if "pre-commit" in pre_commit.git_hooks(repository):
        return "git calls pre-commit"
    folder = repository.hooks_folder()
    cure = "Run `pre-commit install`. If core.hooksPath is set, call `pre-commit run` from the hook there."
    raise GateError(
        f"{folder / 'pre-commit'} does not run pre-commit, so no commit is checked. {cure}"
    )


def _commit_hook(repository: Repository) -> str:
    try:
        entries = list(pre_commit.entries(files.read(repository.root, pre_commit.PATH)))
    except UnreadableError as error:
        raise GateError(f"Repair {pre_commit.PATH}: {error}.") from None
    if not entries:
        raise GateError(f"{pre_commit.PATH} does not have the gate. Run `ratchet-gate init`.")
    if "ratchet-gate" in map(str.strip, os.environ.get("SKIP", "").split(",")):
        raise GateError(
            "The variable SKIP names ratchet-gate, so pre-commit leaves it out. Unset it."
        )
    at_commit = (
        entry
        for entry in entries
        if {"commit", "pre-commit"} & set(entry[1].get("stages", ["commit"]))
    )
    if not (entry := next(at_commit, None)):
        raise GateError(f"Add pre-commit to the `stages` of the gate in {pre_commit.PATH}.")
    pre_commit.manage(repository.root, "validate-config", pre_commit.PATH)
    try:
        trial.try_commit(repository.root, *entry)
    except GateError as error:
        cure = f"Correct the entry in {pre_commit.PATH}, or run `ratchet-gate uninstall` and then `init`."
        raise GateError(f"{error} {cure}") from None
    is_unstaged = repository.run("ls-files", "--modified", "--", pre_commit.PATH)
    reminder = (
        f". Now `git add {pre_commit.PATH}`, or pre-commit refuses to run" if is_unstaged else ""
    )
    return f"it reported a planted dependency and wrapper, in a real commit{reminder}"


def _agent_hooks(repository: Repository) -> str:
    commands, is_disabled = {}, False
    for path in (claude.PATH, claude.LOCAL_PATH):
        try:
            settings = claude.load(files.read(repository.root, path))
        except UnreadableError as error:
            raise GateError(f"Repair {path}: {error}.") from None
        is_disabled = settings.get("disableAllHooks", is_disabled)
        for event in claude.MATCHERS:
            for matcher, command in claude.commands_for(event, settings):
                commands[event] = command
                if event == "PostToolUse" and not _matches_edits(matcher):
                    raise GateError(
                        f'In {path}, set the matcher of {event} to "{claude.MATCHERS[event]}".'
                    )
    if not commands:
        return "none; `ratchet-gate init --agent claude` adds them"
    if missing := [event for event in claude.MATCHERS if event not in commands]:
        raise GateError(
            f"There is none for {' or '.join(missing)}. Run `ratchet-gate init --agent claude`."
        )
    if is_disabled:
        raise GateError("None of them runs. Remove disableAllHooks from the settings in .claude/.")
    try:
        trial.try_agent(repository.root, commands)
    except GateError as error:
        raise GateError(
            f"{error} Put the gate on the agent's PATH, or correct the command in .claude/."
        ) from None
    return "they answered all three events, and reported what was planted"


def _matches_edits(matcher: str) -> bool:
    return matcher in ("", "*", ".*") or {"Edit", "Write"} <= set(re.findall(r"\w+", matcher))
