"""`ratchet-gate hook`: answer one event of a coding agent.

It always exits 0, since 2 would stop the agent.
"""

import argparse
import json
import sys

from ratchet_gate.agents.answer import answer_to
from ratchet_gate.agents.known import DEFAULT_AGENT
from ratchet_gate.agents.model import Agent, Answer, Json
from ratchet_gate.engine import requested_mode
from ratchet_gate.errors import GateError, failure_message
from ratchet_gate.policy.config import MODES
from ratchet_gate.result import GRADES
from ratchet_gate.text import printable

_MAX_FAILURE_CHARACTERS = 1000


def run(arguments: list[str]) -> int:
    agent = DEFAULT_AGENT
    try:
        output = _answer(agent, arguments)
    except Exception as error:
        output = agent.write_answer("other", _could_not_check(error))
    if output:
        print(json.dumps(output))
    return 0


def _answer(agent: Agent, arguments: list[str]) -> Json:
    args, unknown = _parser(agent).parse_known_args(arguments)
    if unknown:
        raise GateError(f"`hook` does not take {' '.join(unknown)}.")
    event = agent.read_event(_json_on_stdin())
    answer = answer_to(event, requested_mode(args.mode), args.fail_on)
    return agent.write_answer(event.kind, answer)


def _json_on_stdin() -> object:
    try:
        return json.load(sys.stdin.buffer)
    except ValueError:
        return None  # the agent's reader says what it needs


def _could_not_check(error: Exception) -> Answer:
    is_bad_flag = isinstance(error, argparse.ArgumentError)
    message = str(error) if is_bad_flag else failure_message(error)
    shown = printable(message)[:_MAX_FAILURE_CHARACTERS]
    return Answer(for_user=f"ratchet-gate could not check: {shown}")


def _parser(agent: Agent) -> argparse.ArgumentParser:
    names = agent.event_names
    events = f"{names['start']}, {names['edit']} or {names['stop']}"
    parser = argparse.ArgumentParser(
        prog="ratchet-gate hook",
        description=f"Answer the {agent.title} event on stdin: {events}. Always exits 0.",
        allow_abbrev=False,
        exit_on_error=False,
    )
    parser.add_argument("--mode", choices=MODES, help="default: the repository's configuration")
    parser.add_argument("--fail-on", choices=GRADES, help="the lowest grade on which strict blocks")
    return parser
