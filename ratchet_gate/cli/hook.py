"""`ratchet-gate hook`: answer one Claude Code event. It always exits 0, since 2 would stop the agent."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from ratchet_gate.engine import change_in, job_for, judge, requested_mode
from ratchet_gate.errors import GateError, failure_message
from ratchet_gate.formats import agent
from ratchet_gate.git.repository import open_repository
from ratchet_gate.policy.budget import limits_for
from ratchet_gate.policy.config import MODES
from ratchet_gate.policy.waivers import read_waiver_files
from ratchet_gate.result import GRADES, Result
from ratchet_gate.text import printable

Answer = dict[str, object]


def run(arguments: list[str]) -> int:
    try:
        args, unknown = _parser().parse_known_args(arguments)
        if unknown:
            raise GateError(f"`hook` does not take {' '.join(unknown)}.")
        answer = _answer(_event(), requested_mode(args.mode), args.fail_on)
    except Exception as error:
        message = (
            str(error) if isinstance(error, argparse.ArgumentError) else failure_message(error)
        )
        answer = {"systemMessage": f"ratchet-gate could not check: {printable(message)[:1000]}"}
    if answer:
        print(json.dumps(answer))
    return 0


def _event() -> dict[str, Any]:
    try:
        event = json.load(sys.stdin.buffer)
    except ValueError:
        event = None
    match event:
        case {"hook_event_name": str(), "cwd": str()}:
            return dict(event)
    raise GateError("`hook` needs a Claude Code event on stdin: JSON with hook_event_name and cwd.")


def _answer(event: dict[str, Any], mode: str | None, fail_on: str | None) -> Answer:
    name, cwd = event["hook_event_name"], Path(event["cwd"]).resolve()
    is_in_repository = any((folder / ".git").exists() for folder in (cwd, *cwd.parents))
    has_work = name in ("SessionStart", "PostToolUse") or (
        name == "Stop" and not event.get("stop_hook_active")
    )
    if mode == "off" or not (has_work and is_in_repository):
        return {}
    with open_repository(cwd) as repository:
        edited = _edited_path(event, repository.root) if name == "PostToolUse" else ""
        if edited is None:
            return {}
        job = job_for(change_in(repository, "worktree"), mode, fail_on)
        if job.config.mode == "off":
            return {}
        if name == "SessionStart":
            return _context(
                name,
                agent.briefing(job.config.mode, limits_for(job.config.mode, job.config.budget)),
            )
        result = judge(replace(job, focus=edited), read_waiver_files(job.change))
    return _after_edit(result, edited) if edited else _at_stop(result)


def _edited_path(event: dict[str, Any], root: Path) -> str | None:
    """None if the tool wrote no file of this repository."""
    match event:
        case {"tool_input": {"file_path": str(path)}}:
            file, root = Path(event["cwd"], path).resolve(), root.resolve()
            return file.relative_to(root).as_posix() if root in file.parents else None
    return None


def _after_edit(whole: Result, edited: str) -> Answer:
    result = replace(
        whole,
        findings=tuple(
            finding
            for finding in whole.findings
            if finding.path == edited or finding.tag == "budget"
        ),
        skipped=tuple(skipped for skipped in whole.skipped if skipped.path == edited),
        notes=(),
    )
    is_over = result.mode == "advise" and any(
        total.used > total.limit for total in (result.budget or {}).values()
    )
    if not (result.findings or result.skipped or is_over):
        return {}
    answer = _context("PostToolUse", agent.report(result))
    if any(map(result.blocks, result.findings)):  # a malformed manifest may only be half written
        answer |= {"decision": "block", "reason": agent.blockers(result)}
    return answer


def _at_stop(result: Result) -> Answer:
    if result.blocked:
        return {
            "decision": "block",
            "reason": f"{agent.report(result)}\nThat is blocked. {agent.way_out(result)}",
        }
    # Context would make the agent go on, so what does not block goes to the user.
    return (
        {"systemMessage": agent.report(result)}
        if result.findings or result.skipped or result.notes
        else {}
    )


def _context(event_name: str, text: str) -> Answer:
    return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate hook",
        description="Answer the Claude Code event on stdin: SessionStart, PostToolUse or Stop. Always exits 0.",
        allow_abbrev=False,
        exit_on_error=False,
    )
    parser.add_argument("--mode", choices=MODES, help="default: the repository's configuration")
    parser.add_argument("--fail-on", choices=GRADES, help="the lowest grade on which strict blocks")
    return parser
