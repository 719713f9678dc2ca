"""`ratchet-gate hook`: answer one event of a coding agent.

It always exits 0, since 2 would stop the agent.
"""

import argparse
import json
import sys
from contextlib import suppress

from ratchet_gate.agents.answer import answer_to
from ratchet_gate.agents.known import AGENTS, DEFAULT_AGENT, calls_twice, sender_of
from ratchet_gate.agents.model import Answer, Event, Json
from ratchet_gate.cli.flags import parser_for
from ratchet_gate.engine import requested_mode
from ratchet_gate.errors import GateError, failure_message
from ratchet_gate.formats.agent import could_not_check
from ratchet_gate.policy.config import MODES
from ratchet_gate.result import GRADES


def run(arguments: list[str]) -> int:
    output = _output(arguments)
    if output:
        print(json.dumps(output))
    return 0


def _output(arguments: list[str]) -> Json:
    args, bad_flags = _parse(arguments)
    payload = _json_on_stdin()
    # Whoever loads Claude's settings calls the hook as Claude Code does.
    is_named = args.agent != DEFAULT_AGENT.name
    agent = AGENTS[args.agent] if is_named else sender_of(payload)
    event = Event("other")
    try:
        event = agent.read_event(payload)
        if bad_flags:
            raise GateError(bad_flags)
        if not is_named and calls_twice(agent, event):
            return {}  # the other call is answered
        answer = answer_to(agent, event, requested_mode(args.mode), args.fail_on)
    except Exception as error:
        answer = Answer(for_user=could_not_check(failure_message(error)))
    return agent.write_answer(event, answer)


def _parse(arguments: list[str]) -> tuple[argparse.Namespace, str]:
    """Gives the flags that are good, and what is wrong with the others."""
    args = argparse.Namespace()
    try:
        _, unknown = _parser().parse_known_args(arguments, args)
    except argparse.ArgumentError as error:
        return args, str(error)
    if unknown:
        return args, f"`hook` does not take {' '.join(unknown)}."
    return args, ""


def _json_on_stdin() -> Json:
    """It is empty if there is no object, and the agent's reader then says what it needs."""
    with suppress(ValueError, RecursionError):
        payload = json.load(sys.stdin.buffer)
        if isinstance(payload, dict):
            return payload
    return {}


def _parser() -> argparse.ArgumentParser:
    parser = parser_for(
        "hook",
        "Answer a coding agent's event on stdin: a start, an edit or a stop. Always exits 0.",
    )
    parser.exit_on_error = False
    parser.add_argument(
        "--agent",
        choices=sorted(AGENTS),
        default=DEFAULT_AGENT.name,
        help="who sends the event (default: the agent whose form it has)",
    )
    parser.add_argument("--mode", choices=MODES, help="default: the repository's configuration")
    parser.add_argument("--fail-on", choices=GRADES, help="the lowest grade on which strict blocks")
    return parser
