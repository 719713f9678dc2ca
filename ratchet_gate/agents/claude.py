"""Claude Code. Other agents load its settings too, so the command there names no agent."""

from ratchet_gate.agents import protocol
from ratchet_gate.agents.model import Agent, HookFile, Json


def _obstacle(settings: Json, handler: Json) -> str:
    if settings.get("disableAllHooks"):
        return "None of them runs. Remove disableAllHooks from the settings in .claude/."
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
        edit_matcher="Edit|MultiEdit|Write",
        edit_tools=("Edit", "Write"),
        obstacle=_obstacle,
    ),
    is_sender=lambda payload: "permission_mode" in payload,
    read_event=protocol.read_event,
    write_answer=protocol.write_answer,
    can_block_edit=True,
    write_event=protocol.write_event,
    project_variable="CLAUDE_PROJECT_DIR",
)
