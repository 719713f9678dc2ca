"""GitHub Copilot: its CLI, the cloud agent, which speaks as the CLI does, and VS Code.

All three read one file. From there, the CLI sends events with camelCase keys and no name, and
VS Code sends them in Claude Code's form. From Claude's settings, both send that form.
This follows GitHub's and VS Code's references, and users' reports for the CLI's tool arguments.
"""

from dataclasses import replace
from pathlib import Path

from ratchet_gate.agents import protocol
from ratchet_gate.agents.model import Agent, Answer, Event, EventKind, HookFile, Json

_PATH = ".github/hooks/ratchet-gate.json"
_EVENT_NAMES: dict[EventKind, str] = {
    "start": "sessionStart",
    "edit": "postToolUse",
    "stop": "agentStop",
    "subagent stop": "subagentStop",
}
_CLI = "CLI"
_KEYS_OF_CLI = {"stopReason", "stop_reason", "toolName", "tool_result"}


def _is_sender(payload: Json) -> bool:
    return not payload.keys().isdisjoint({"timestamp", "sessionId", "hookEventName", *_KEYS_OF_CLI})


def _read_event(payload: Json) -> Event:
    name = payload.get("hook_event_name") or payload.get("hookEventName")
    in_claudes_form = {
        "hook_event_name": name or _name_by_keys(payload),
        "tool_name": payload.get("toolName"),
        "tool_input": payload.get("toolArgs"),
        **payload,
    }
    event = protocol.read_event(in_claudes_form)
    if name and _KEYS_OF_CLI.isdisjoint(payload):
        return event
    # The CLI does not say whether a subagent has been sent back already.
    could_loop = event.kind == "subagent stop" and "stop_hook_active" not in payload
    return replace(event, client=_CLI, may_send_back=event.may_send_back and not could_loop)


def _name_by_keys(payload: Json) -> str | None:
    match payload:
        case {"toolName": _}:
            return "PostToolUse"
        case {"stopReason": _, "agentName": _}:
            return "SubagentStop"
        case {"stopReason": _} | {"stop_hook_active": _}:
            return "Stop"
        case {"source": _}:
            return "SessionStart"
        case {"sessionId": _}:
            return "another event"
    return None


def _write_answer(event: Event, answer: Answer) -> Json:
    """Not every event shows which client sent it, so each finds its own keys in the answer."""
    output = protocol.write_answer(event, answer)
    if answer.for_agent:
        output["additionalContext"] = answer.for_agent
    if answer.block_reason and event.kind == "stop":
        block = {"decision": "block", "reason": answer.block_reason}
        output["hookSpecificOutput"] = {"hookEventName": "Stop", **block}
    if event.client == _CLI and output.keys() == {"systemMessage"}:
        output |= {"type": "progress", "message": answer.for_user}  # a line in its timeline
    return output


def _write_event(kind: EventKind, file: Path) -> Json:
    details: dict[EventKind, Json] = {
        "start": {"source": "new"},
        "edit": {"toolName": "create", "toolArgs": {"path": str(file)}},
        "stop": {"stopReason": "end_turn", "stop_hook_active": False},
        "subagent stop": {"stopReason": "end_turn", "agentName": "task"},
    }
    return {"sessionId": "doctor", "cwd": str(file.parent), **details[kind]}


def _obstacle(settings: Json, _handler: Json) -> str:
    if settings.get("version") != 1:
        return f'Set "version": 1 in {_PATH}.'
    if settings.get("disableAllHooks"):
        return f"None of them runs. Remove disableAllHooks from {_PATH}."
    return ""


AGENT = Agent(
    name="copilot",
    title="Copilot",
    hook_file=HookFile(
        path=_PATH,
        required={"version": 1},
        event_names=_EVENT_NAMES,
        handler={
            "type": "command",
            "command": "ratchet-gate hook --agent copilot",
            "timeoutSec": 60,
        },
        is_grouped=False,
        edit_matcher="create|edit|str_replace_editor|apply_patch",
        edit_tools=("create", "edit", "apply_patch"),
        obstacle=_obstacle,
    ),
    approval="trust the folder; for the cloud agent, install the gate in copilot-setup-steps.yml",
    is_sender=_is_sender,
    read_event=_read_event,
    write_answer=_write_answer,
    loads_claudes_settings=True,
    write_event=_write_event,
)
