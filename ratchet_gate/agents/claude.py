"""The gate's entries in Claude Code's settings."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ratchet_gate.errors import UnreadableError

PATH = ".claude/settings.json"
LOCAL_PATH = ".claude/settings.local.json"
MATCHERS = {"SessionStart": "", "PostToolUse": "Edit|MultiEdit|Write", "Stop": ""}
_HANDLER = {"type": "command", "command": "ratchet-gate hook", "timeout": 60}
_OURS = re.compile(
    r"""[^;&|\n]*\bratchet-gate["']? hook\b[^;&|\n]*"""
)  # with no other command beside it
_NEW_FILE = {"$schema": "https://json.schemastore.org/claude-code-settings.json"}


def add_hooks(text: str) -> str:
    settings = load(text.strip() or json.dumps(_NEW_FILE))
    missing = [event for event in MATCHERS if not any(commands_for(event, settings))]
    for event in missing:
        matcher = {"matcher": MATCHERS[event]} if MATCHERS[event] else {}
        settings.setdefault("hooks", {}).setdefault(event, []).append(
            {**matcher, "hooks": [_HANDLER]}
        )
    return _dump(settings, text) if missing else text


def remove_hooks(text: str) -> str:
    settings = load(text)
    if not (events := [event for event in MATCHERS if any(commands_for(event, settings))]):
        return text
    for event in events:
        groups = settings["hooks"][event]
        for group in [group for group in groups if any(map(_is_ours, group.get("hooks", ())))]:
            group["hooks"] = [handler for handler in group["hooks"] if not _is_ours(handler)]
            if not group["hooks"]:
                groups.remove(group)
        if not groups:
            del settings["hooks"][event]
    if not settings["hooks"]:
        del settings["hooks"]
    return "" if settings == _NEW_FILE else _dump(settings, text)


def commands_for(event: str, settings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The matcher and command of each of the gate's handlers."""
    for group in settings.get("hooks", {}).get(event, ()):
        yield from (
            (str(group.get("matcher", "")), h["command"])
            for h in group.get("hooks", ())
            if _is_ours(h)
        )


def load(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text.strip() or "{}", object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON ({error})") from None
    if not isinstance(settings, dict) or not isinstance(hooks := settings.get("hooks", {}), dict):
        raise UnreadableError("it, or its `hooks`, is not an object")
    for event in MATCHERS:
        if not (
            _are_objects(groups := hooks.get(event, []))
            and all(_are_objects(g.get("hooks", [])) for g in groups)
        ):
            raise UnreadableError(f"`hooks.{event}` is not a list of matchers with their hooks")
    return settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice in one object")
    return dict(pairs)


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _is_ours(handler: dict[str, Any]) -> bool:
    return bool(_OURS.fullmatch(str(handler.get("command"))))


def _dump(settings: dict[str, Any], original: str) -> str:
    indent = re.search(r'^[ \t]+(?=")', original, re.MULTILINE)
    return json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
