"""Claude Code: its events, the answers that it takes, and the gate's hooks in its settings.

The settings list *groups* under each event's name. A group has a matcher, which names tools, and
its handlers: {"hooks": {"EVENT": [{"matcher": "A|B", "hooks": [{"command": "..."}]}]}}
"""

import json
import re
from pathlib import Path
from typing import Any

from ratchet_gate.agents.model import Agent, Answer, Event, EventKind, Json, ReadFile
from ratchet_gate.errors import GateError, UnreadableError

PATH = ".claude/settings.json"
LOCAL_PATH = ".claude/settings.local.json"  # a person's own; it overrides the other
_EVENT_NAMES: dict[EventKind, str] = {
    "start": "SessionStart",
    "edit": "PostToolUse",
    "stop": "Stop",
}
_EVENT_KINDS = {name: kind for kind, name in _EVENT_NAMES.items()}
_EDIT_MATCHER = "Edit|MultiEdit|Write"
_HANDLER = {"type": "command", "command": "ratchet-gate hook", "timeout": 60}
# Such as `"bin/ratchet-gate" hook --mode strict`, with no other command beside it.
_OUR_COMMAND = re.compile(r"""[^;&|\n]*\bratchet-gate["']? hook\b[^;&|\n]*""")
_NEW_FILE = {"$schema": "https://json.schemastore.org/claude-code-settings.json"}
_INDENT_OF_KEY = re.compile(r'^[ \t]+(?=")', re.MULTILINE)

_Object = dict[str, Any]


def read_event(payload: object) -> Event:
    match payload:
        case {"hook_event_name": str(name), "cwd": str(cwd), **details}:
            return Event(
                kind=_EVENT_KINDS.get(name, "other"),
                directory=Path(cwd),
                file=_written_file(details.get("tool_input"), cwd),
                was_sent_back=bool(details.get("stop_hook_active")),
            )
    raise GateError("`hook` needs a Claude Code event on stdin: JSON with hook_event_name and cwd.")


def _written_file(tool_input: object, cwd: str) -> Path | None:
    match tool_input:
        case {"file_path": str(path)}:
            return Path(cwd, path)
    return None


def write_event(event: Event) -> Json:
    return {
        "hook_event_name": _EVENT_NAMES[event.kind],
        "cwd": str(event.directory),
        "tool_name": "Write",
        "tool_input": {"file_path": str(event.file)},
    }


def write_answer(kind: EventKind, answer: Answer) -> Json:
    output: Json = {}
    if answer.for_agent:
        output["hookSpecificOutput"] = {
            "hookEventName": _EVENT_NAMES[kind],
            "additionalContext": answer.for_agent,
        }
    if answer.block_reason:
        output["decision"] = "block"
        output["reason"] = answer.block_reason
    if answer.for_user:
        output["systemMessage"] = answer.for_user
    return output


def add_hooks(text: str) -> str:
    settings: _Object = _load(text) if text.strip() else dict(_NEW_FILE)
    missing = [name for name in _EVENT_NAMES.values() if not _our_groups(settings, name)]
    if not missing:
        return text
    hooks = settings.setdefault("hooks", {})
    for name in missing:
        hooks.setdefault(name, []).append(_new_group(name))
    return _dump(settings, text)


def _new_group(event_name: str) -> _Object:
    if event_name == _EVENT_NAMES["edit"]:
        return {"matcher": _EDIT_MATCHER, "hooks": [_HANDLER]}
    return {"hooks": [_HANDLER]}


def remove_hooks(text: str) -> str:
    """Remove what `add_hooks` wrote, and a group, an event or a file that held nothing else."""
    settings = _load(text)
    present = [name for name in _EVENT_NAMES.values() if _groups_as_added(settings, name)]
    if not present:
        return text
    hooks = settings["hooks"]
    for name in present:
        for group in _groups_as_added(settings, name):
            group["hooks"].remove(_HANDLER)
            if not group["hooks"]:
                hooks[name].remove(group)
        if not hooks[name]:
            del hooks[name]
    if not hooks:
        del settings["hooks"]
    if settings == _NEW_FILE:
        return ""
    return _dump(settings, text)


def _groups_as_added(settings: _Object, event_name: str) -> list[_Object]:
    return [group for group in _our_groups(settings, event_name) if _HANDLER in group["hooks"]]


def examine_hooks(read: ReadFile) -> dict[EventKind, str]:
    commands: dict[EventKind, str] = {}
    is_disabled = False
    for path in (PATH, LOCAL_PATH):
        try:
            settings = _load(read(path))
        except UnreadableError as error:
            raise GateError(f"Repair {path}: {error}.") from None
        is_disabled = settings.get("disableAllHooks", is_disabled)
        commands |= _our_commands(settings, path)
    if not commands:
        return {}
    missing = [name for kind, name in _EVENT_NAMES.items() if kind not in commands]
    if missing:
        cure = "Run `ratchet-gate init --agent claude`."
        raise GateError(f"There is none for {' or '.join(missing)}. {cure}")
    if is_disabled:
        raise GateError("None of them runs. Remove disableAllHooks from the settings in .claude/.")
    return commands


def _our_commands(settings: _Object, path: str) -> dict[EventKind, str]:
    commands = {}
    for kind, name in _EVENT_NAMES.items():
        for group in _our_groups(settings, name):
            if kind == "edit" and not _matches_edits(group):
                raise GateError(f'In {path}, set the matcher of {name} to "{_EDIT_MATCHER}".')
            commands[kind] = _our_handlers(group)[-1]["command"]
    return commands


def _matches_edits(group: _Object) -> bool:
    matcher = str(group.get("matcher", ""))
    if matcher in ("", "*", ".*"):  # every tool
        return True
    tools = re.findall(r"\w+", matcher)
    return "Edit" in tools and "Write" in tools


def _our_groups(settings: _Object, event_name: str) -> list[_Object]:
    groups = settings.get("hooks", {}).get(event_name, [])
    return [group for group in groups if _our_handlers(group)]


def _our_handlers(group: _Object) -> list[_Object]:
    return [handler for handler in group.get("hooks", []) if _is_ours(handler)]


def _is_ours(handler: _Object) -> bool:
    command = str(handler.get("command"))
    return bool(_OUR_COMMAND.fullmatch(command))


def _load(text: str) -> _Object:
    try:
        settings = json.loads(text.strip() or "{}", object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON ({error})") from None
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise UnreadableError("it, or its `hooks`, is not an object")
    hooks = settings.get("hooks", {})
    for name in _EVENT_NAMES.values():
        if not _are_groups(hooks.get(name, [])):
            raise UnreadableError(f"`hooks.{name}` is not a list of matchers with their hooks")
    return settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> _Object:
    unique = dict(pairs)
    if len(unique) < len(pairs):
        raise ValueError("a key stands twice in one object")
    return unique


def _are_groups(value: Any) -> bool:
    return _are_objects(value) and all(_are_objects(group.get("hooks", [])) for group in value)


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _dump(settings: _Object, original: str) -> str:
    found = _INDENT_OF_KEY.search(original)
    indent = found[0] if found else "  "
    return json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"


AGENT = Agent(
    name="claude",
    title="Claude Code",
    event_names=_EVENT_NAMES,
    read_event=read_event,
    write_answer=write_answer,
    settings_path=PATH,
    add_hooks=add_hooks,
    remove_hooks=remove_hooks,
    examine_hooks=examine_hooks,
    write_event=write_event,
    project_variable="CLAUDE_PROJECT_DIR",
)
