"""Gemini CLI. It has no event for a subagent's stop."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ratchet_gate.agents import protocol
from ratchet_gate.agents.model import Agent, Event, EventKind, HookFile, Json
from ratchet_gate.formats.agent import BLOCKED

_PATH = ".gemini/settings.json"
_SCHEMA = (
    "https://raw.githubusercontent.com/google-gemini/gemini-cli/main/schemas/settings.schema.json"
)
_EVENT_NAMES: dict[EventKind, str] = {
    "start": "SessionStart",
    "edit": "AfterTool",
    "stop": "AfterAgent",
}
# Gemini takes a shell's "command not found" for a denial, and would then retry each stop.
# This ending means the same to bash and to PowerShell.
_COMMAND = "ratchet-gate hook --agent gemini; exit 0"
_MILLISECONDS = 60_000
_TOO_FEW_MILLISECONDS = 1000


def _is_sender(payload: Json) -> bool:
    return payload.get("hook_event_name") in (_EVENT_NAMES["edit"], _EVENT_NAMES["stop"])


def _read_event(payload: Json) -> Event:
    event = protocol.read_event(payload, _EVENT_NAMES)
    # Gemini forgets `stop_hook_active` once the agent uses a tool, and would be sent back for ever.
    if event.kind == "stop" and BLOCKED in _last_prompt(payload.get("transcript_path")):
        return replace(event, may_send_back=False)
    return event


def _last_prompt(transcript_path: str | None) -> str:
    """The last words of the user, or of a hook that spoke in their place."""
    if not transcript_path or not Path(transcript_path).is_file():
        return ""
    for line in reversed(Path(transcript_path).read_bytes().splitlines()):
        with suppress(ValueError):  # it may be half written
            match json.loads(line):
                case {"type": "user", "content": [{"text": str(text)}, *_]}:
                    return text
    return ""


def _obstacle(settings: Json, handler: Json) -> str:
    name = handler.get("name") or handler.get("command")
    match settings.get("hooksConfig"):
        case {"enabled": False}:
            return f"None of them runs. Remove hooksConfig.enabled from {_PATH}."
        case {"disabled": list(names)} if name in names:
            return f"Take {name} out of hooksConfig.disabled in {_PATH}."
    match handler:
        case {"timeout": int(timeout)} if timeout < _TOO_FEW_MILLISECONDS:
            return f"A timeout counts in milliseconds. Set the gate's to {_MILLISECONDS}."
    return ""


AGENT = Agent(
    name="gemini",
    title="Gemini CLI",
    hook_file=HookFile(
        path=_PATH,
        allows_comments=True,
        new_file={"$schema": _SCHEMA},
        event_names=_EVENT_NAMES,
        handler={
            "name": "ratchet-gate",
            "type": "command",
            "command": _COMMAND,
            "timeout": _MILLISECONDS,
        },
        is_grouped=True,
        edit_matcher="write_file|replace",
        edit_tools=("write_file", "replace"),
        obstacle=_obstacle,
    ),
    approval="trust the folder",
    is_sender=_is_sender,
    read_event=_read_event,
    write_answer=partial(protocol.write_answer, names=_EVENT_NAMES),
    write_event=partial(protocol.write_event, tool="write_file", names=_EVENT_NAMES),
    project_variable="GEMINI_PROJECT_DIR",
)
