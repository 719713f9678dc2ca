"""The form of events and answers that Claude Code began, and that most agents follow in part."""

from collections.abc import Mapping
from pathlib import Path

from ratchet_gate.agents.model import Answer, Event, EventKind, Json
from ratchet_gate.agents.tools import files_changed_by_shell, files_written
from ratchet_gate.errors import GateError

EVENT_NAMES: dict[EventKind, str] = {
    "start": "SessionStart",
    "edit": "PostToolUse",
    "stop": "Stop",
    "subagent stop": "SubagentStop",
}
NO_EVENT = "`hook` needs an agent's event on stdin: JSON with hook_event_name and cwd."


def read_event(payload: Json, names: Mapping[EventKind, str] = EVENT_NAMES) -> Event:
    name = payload.get("hook_event_name")
    cwd = payload.get("cwd") or "."
    if not isinstance(name, str) or not isinstance(cwd, str):
        raise GateError(NO_EVENT)
    kinds = {name: kind for kind, name in names.items()}
    is_internal = payload.get("agent_type") == "" and name == names.get("subagent stop")
    written = files_written(payload.get("tool_name"), payload.get("tool_input"), Path(cwd))
    may_edit = payload.get("permission_mode") != "plan"
    return Event(
        kind="other" if is_internal else kinds.get(name, "other"),
        directories=(Path(cwd),),
        files=written or files_changed_by_shell(payload.get("tool_response"), Path(cwd)),
        may_send_back=may_edit and not payload.get("stop_hook_active"),
    )


def write_answer(
    event: Event, answer: Answer, names: Mapping[EventKind, str] = EVENT_NAMES
) -> Json:
    output: Json = {}
    if answer.for_agent:
        output["hookSpecificOutput"] = {
            "hookEventName": names[event.kind],
            "additionalContext": answer.for_agent,
        }
    if answer.block_reason:
        output["decision"] = "block"
        output["reason"] = answer.block_reason
    if answer.for_user:
        output["systemMessage"] = answer.for_user
    return output


def write_event(
    kind: EventKind, file: Path, tool: str = "Write", names: Mapping[EventKind, str] = EVENT_NAMES
) -> Json:
    return {
        "hook_event_name": names[kind],
        "cwd": str(file.parent),
        "tool_name": tool,
        "tool_input": {"file_path": str(file)},
    }
