"""The coding agents that the gate can serve. To add one, write its file and list it here."""

import re
from functools import partial
from pathlib import Path

from ratchet_gate.agents import claude, codex, copilot, cursor, gemini, settings
from ratchet_gate.agents.model import Agent, Event, Json
from ratchet_gate.agents.places import root_of
from ratchet_gate.errors import GateError
from ratchet_gate.text import decode

# An event is taken to be from the first that knows it, so the surest signs come first.
_IN_ORDER = (cursor.AGENT, gemini.AGENT, codex.AGENT, claude.AGENT, copilot.AGENT)
AGENTS = {agent.name: agent for agent in _IN_ORDER}
DEFAULT_AGENT = claude.AGENT


def sender_of(payload: Json) -> Agent:
    for agent in AGENTS.values():
        if agent.is_sender(payload):
            return agent
    return DEFAULT_AGENT


def calls_twice(agent: Agent, event: Event) -> bool:
    """Whether an event that came through Claude's settings also goes to `hook --agent`."""
    root = root_of(event.directories[0])
    if not root or not agent.loads_claudes_settings:
        return False
    try:
        calls = settings.working_calls(agent.hook_file, partial(_read, root))
    except (GateError, OSError):
        return False
    return bool(re.search(rf"--agent[ =]{agent.name}\b", calls.get(event.kind, "")))


def _read(root: Path, path: str) -> str:
    return decode((root / path).read_bytes())
