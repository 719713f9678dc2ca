"""Cursor. No answer to these events reaches the user, except one that sends the agent back."""

import os
import re
from dataclasses import replace
from pathlib import Path

from ratchet_gate.agents import protocol
from ratchet_gate.agents.model import Agent, Answer, Event, EventKind, HookFile, Json

_PATH = ".cursor/hooks.json"
_PROJECT_VARIABLE = "CURSOR_PROJECT_DIR"
_EVENT_NAMES: dict[EventKind, str] = {
    "start": "sessionStart",
    "edit": "postToolUse",
    "stop": "stop",
    "subagent stop": "subagentStop",
}
_SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[A-Za-z]:/)")  # a root on Windows comes as /c:/work


def _is_sender(payload: Json) -> bool:
    return "cursor_version" in payload or "workspace_roots" in payload


def _read_event(payload: Json) -> Event:
    roots = _workspace_roots(payload)
    cwd = payload.get("cwd") or roots[0]  # it is often missing or empty
    name = payload.get("hook_event_name")
    names = _EVENT_NAMES if name in _EVENT_NAMES.values() else protocol.EVENT_NAMES
    event = protocol.read_event({**payload, "cwd": cwd}, names)
    has_finished = payload.get("status", "completed") == "completed"
    is_first_stop = event.may_send_back and not payload.get("loop_count")
    return replace(
        event, directories=tuple(map(Path, roots)), may_send_back=has_finished and is_first_stop
    )


def _workspace_roots(payload: Json) -> list[str]:
    match payload:
        case {"workspace_roots": [_, *_] as roots}:
            return [_SLASH_BEFORE_DRIVE.sub("", str(root)) for root in roots]
    return [payload.get("cwd") or os.environ.get(_PROJECT_VARIABLE, ".")]


def _write_answer(event: Event, answer: Answer) -> Json:
    if answer.block_reason:
        return {"followup_message": answer.block_reason}
    # The agent can pass on why nothing was checked.
    context = answer.for_agent or answer.for_user
    if context and event.kind not in ("stop", "subagent stop"):
        return {"additional_context": context}
    return {}


def _write_event(kind: EventKind, file: Path) -> Json:
    event = protocol.write_event(kind, file, names=_EVENT_NAMES)
    return {**event, "workspace_roots": [str(file.parent)], "status": "completed", "loop_count": 0}


def _obstacle(settings: Json, handler: Json) -> str:
    if "version" not in settings:
        return f'Add "version": 1 to {_PATH}.'
    if handler.get("failClosed"):
        return f"Remove failClosed from the gate's hooks in {_PATH}: a fault must stop nothing."
    return ""


AGENT = Agent(
    name="cursor",
    title="Cursor",
    hook_file=HookFile(
        path=_PATH,
        allows_comments=True,
        required={"version": 1},
        event_names=_EVENT_NAMES,
        handler={"command": "ratchet-gate hook --agent cursor", "timeout": 60},
        is_grouped=False,
        edit_matcher="Write",
        edit_tools=("Write",),
        obstacle=_obstacle,
    ),
    approval="trust the workspace",
    is_sender=_is_sender,
    read_event=_read_event,
    write_answer=_write_answer,
    loads_claudes_settings=True,
    write_event=_write_event,
    project_variable=_PROJECT_VARIABLE,
)
