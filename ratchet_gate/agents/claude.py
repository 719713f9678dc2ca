"""Claude Code. Other agents load its settings too, so the command there names no agent."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ratchet_gate.agents import protocol
from ratchet_gate.agents.model import Agent, Event, HookFile, Json
from ratchet_gate.agents.places import root_of

_PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR"


def _read_event(payload: Json) -> Event:
    """It may end its turn in an added folder that is in no repository."""
    event = protocol.read_event(payload)
    project = os.environ.get(_PROJECT_VARIABLE)
    if project and not root_of(event.directories[0]):
        return replace(event, directories=(Path(project),))
    return event


def _users_settings() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")


def _user_disables_hooks() -> bool:
    with suppress(OSError, ValueError):  # then Claude Code cannot read them either
        match json.loads(_users_settings().read_bytes()):
            case {"disableAllHooks": True}:
                return True
    return False


def _obstacle(settings: Json, handler: Json) -> str:
    if settings.get("disableAllHooks"):
        return "None of them runs. Remove disableAllHooks from the settings in .claude/."
    if "disableAllHooks" not in settings and _user_disables_hooks():
        return f"None of them runs. Remove disableAllHooks from {_users_settings()}."
    if handler.get("async"):
        return "Remove `async` from the gate's hooks in .claude/, or none can block."
    return ""


AGENT = Agent(
    name="claude",
    title="Claude Code",
    hook_file=HookFile(
        path=".claude/settings.json",
        personal_path=".claude/settings.local.json",
        new_file={"$schema": "https://json.schemastore.org/claude-code-settings.json"},
        event_names=protocol.EVENT_NAMES,
        handler={"type": "command", "command": "ratchet-gate hook", "timeout": 60},
        is_grouped=True,
        edit_matcher="Bash|Edit|MultiEdit|Write",
        edit_tools=("Edit", "Write"),
        obstacle=_obstacle,
    ),
    approval="start each session at the repository's root, or these hooks are not read",
    is_sender=lambda payload: "permission_mode" in payload,
    read_event=_read_event,
    write_answer=protocol.write_answer,
    can_block_edit=True,
    write_event=protocol.write_event,
    project_variable=_PROJECT_VARIABLE,
)
