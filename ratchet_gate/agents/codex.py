"""Codex. It edits with patches, and rejects an answer that has a key which it does not know."""

from pathlib import Path

from ratchet_gate.agents import protocol
from ratchet_gate.agents.model import Agent, EventKind, HookFile, Json


def _is_sender(payload: Json) -> bool:
    match payload:
        case {"turn_id": _} | {"tool_name": "apply_patch", "tool_input": {"command": _}}:
            return True
    return False


def _write_event(kind: EventKind, file: Path) -> Json:
    event = protocol.write_event(kind, file, "apply_patch")
    patch = f"*** Begin Patch\n*** Add File: {file.name}\n*** End Patch\n"
    return {**event, "tool_input": {"command": patch}}


AGENT = Agent(
    name="codex",
    title="Codex",
    hook_file=HookFile(
        path=".codex/hooks.json",
        event_names=protocol.EVENT_NAMES,
        handler={"type": "command", "command": "ratchet-gate hook --agent codex", "timeout": 60},
        is_grouped=True,
        edit_matcher="apply_patch",
        edit_tools=("apply_patch|Edit|Write",),
    ),
    approval="trust the project, and approve the gate's hooks under /hooks",
    is_sender=_is_sender,
    read_event=protocol.read_event,
    write_answer=protocol.write_answer,
    write_event=_write_event,
)
