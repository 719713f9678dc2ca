"""The gate's hooks in an agent's settings. The edits go from text to text; no file is empty text.

The settings list *entries* under each event's name. An entry is a handler, or a group of them, and
its matcher names tools: {"hooks": {"EVENT": [{"matcher": "A|B", "hooks": [{"command": "..."}]}]}}
"""

import json
import re
import shlex
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ratchet_gate.agents import json_text
from ratchet_gate.agents.model import EventKind, HookFile, Json
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.manifests.json_scan import KeyPath

# Such as `"bin/ratchet-gate" hook --mode strict`, with no other command beside it.
_OUR_COMMAND = re.compile(
    r"""
    (?P<call> [^;&|\n]* \bratchet-gate (?:\.exe)? ["']? \ hook\b [^;&|\n]* )
    (?: (?: ; | \|\| ) \s* (?: exit\ 0 | true ) )?
    """,
    re.VERBOSE,
)
_WHOLE_FILE = "file"


class _Hook(NamedTuple):
    """One of the gate's handlers."""

    kind: EventKind
    call: str  # the command, without what a shell adds to it
    handler: Json
    matcher: str
    path: KeyPath  # of all that is there only for it


def add_hooks(file: HookFile, text: str) -> str:
    if not text.strip():
        text = json.dumps(file.required | file.new_file, indent=2) + "\n"
    settings = _load(file, text)
    for key, value in file.required.items():
        if key not in settings:
            text = json_text.append(text, [], value, key)
    present = {hook.kind for hook in _our_hooks(file, settings)}
    for kind, name in file.event_names.items():
        if kind not in present:
            text = _with_entry(file, text, name, _new_entry(file, kind))
    return text


def _new_entry(file: HookFile, kind: EventKind) -> Json:
    matcher = {"matcher": file.edit_matcher} if kind == "edit" else {}
    if file.is_grouped:
        return {**matcher, "hooks": [file.handler]}
    return {**matcher, **file.handler}


def _with_entry(file: HookFile, text: str, event_name: str, entry: Json) -> str:
    settings = _load(file, text)
    if "hooks" not in settings:
        return json_text.append(text, [], {event_name: [entry]}, "hooks")
    if event_name not in settings["hooks"]:
        return json_text.append(text, ["hooks"], [entry], event_name)
    return json_text.append(text, ["hooks", event_name], entry)


def empty_parts(file: HookFile, text: str) -> list[str]:
    """Name what `remove_hooks` would later take for the gate's own, since it holds nothing."""
    settings = _load(file, text)
    hooks = settings.get("hooks")
    parts = [name for name in file.event_names.values() if hooks and hooks.get(name) == []]
    if hooks == {}:
        parts.append("hooks")
    if text.strip() and settings.keys() <= {*file.required, *file.new_file}:
        parts.append(_WHOLE_FILE)
    return parts


def remove_hooks(file: HookFile, text: str, keep: Collection[str] = ()) -> str:
    """Remove what `add_hooks` wrote, and a group, an event or a file that held nothing else.

    `keep` is what `empty_parts` named before the hooks were added.
    """
    if not _first_as_added(file, text):
        return text
    while hook := _first_as_added(file, text):
        text = json_text.remove(text, hook.path)
        for container in (["hooks", file.event_names[hook.kind]], ["hooks"]):
            if json_text.is_empty(text, container) and container[-1] not in keep:
                text = json_text.remove(text, container)
    is_bare = _load(file, text) == file.required | file.new_file
    if is_bare and not json_text.has_comments(text) and _WHOLE_FILE not in keep:
        return ""
    return text


def _first_as_added(file: HookFile, text: str) -> _Hook | None:
    for hook in _our_hooks(file, _load(file, text)):
        handler = {key: value for key, value in hook.handler.items() if key != "matcher"}
        if handler == file.handler:
            return hook
    return None


def working_calls(file: HookFile, read: Callable[[str], str]) -> dict[EventKind, str]:
    """Give the gate's command for each event that has one. Raise why they cannot work.

    `read` gives the text of a file in the repository, or raises UnreadableError.
    """
    in_force: Json = {}
    hooks: list[_Hook] = []
    for path in filter(None, (file.path, file.personal_path)):
        try:
            settings = _load(file, read(path))
        except UnreadableError as error:
            raise GateError(f"Repair {path}: {error}.") from None
        in_force |= settings
        hooks += _our_hooks(file, settings)
    for hook in hooks:
        if obstacle := file.obstacle(in_force, hook.handler):
            raise GateError(obstacle)
    matchers = [hook.matcher for hook in hooks if hook.kind == "edit"]
    if matchers and not all(_is_selected(tool, matchers) for tool in file.edit_tools):
        name = file.event_names["edit"]
        raise GateError(f'In {file.path}, set the matcher of {name} to "{file.edit_matcher}".')
    return {hook.kind: hook.call for hook in hooks}


def _is_selected(tool: str, matchers: list[str]) -> bool:
    for matcher in matchers:
        for name in tool.split("|"):
            if matcher in ("", "*") or name in re.findall(r"\w+", matcher):
                return True
            with suppress(re.error):
                if re.fullmatch(matcher, name):
                    return True
    return False


def _our_hooks(file: HookFile, settings: Json) -> Iterator[_Hook]:
    for kind, name in file.event_names.items():
        entries = settings.get("hooks", {}).get(name, [])
        for position, entry in enumerate(entries):
            handlers = entry.get("hooks", []) if file.is_grouped else [entry]
            for place_in_group, handler in enumerate(handlers):
                ours = _OUR_COMMAND.fullmatch(_command_of(handler))
                if not ours:
                    continue
                path: list[str | int] = ["hooks", name, position]
                if len(handlers) > 1:
                    path += ["hooks", place_in_group]
                yield _Hook(kind, ours["call"], handler, str(entry.get("matcher") or ""), path)


def _command_of(handler: Json) -> str:
    match handler:
        case {"command": program, "args": [*arguments]} | {"exec": program, "args": [*arguments]}:
            return shlex.join(map(str, [program, *arguments]))
    return str(handler.get("bash") or handler.get("command"))


def _load(file: HookFile, text: str) -> Json:
    if not text.strip():
        return {}
    settings = json_text.load(text, file.allows_comments)
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise UnreadableError("it, or its `hooks`, is not an object")
    hooks = settings.get("hooks", {})
    for name in file.event_names.values():
        if not _are_entries(hooks.get(name, [])):
            raise UnreadableError(f"`hooks.{name}` is not a list of hooks")
    return settings


def _are_entries(value: Any) -> bool:
    return _are_objects(value) and all(_are_objects(entry.get("hooks", [])) for entry in value)


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
