"""What an agent's file provides, and the records in which it talks to the rest of the gate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

# A session starts, a tool has edited, or an agent wants to stop. No other event is checked.
EventKind = Literal["start", "edit", "stop", "subagent stop", "other"]
Json = dict[str, Any]


@dataclass(frozen=True)
class Event:
    kind: EventKind
    directories: tuple[Path, ...] = ()  # where the agent works
    files: tuple[Path, ...] = ()  # what its tool wrote, if anything
    may_send_back: bool = False  # at a stop: whether that is sure not to start a loop
    client: str = ""  # for an agent whose clients take different answers


@dataclass(frozen=True)
class Answer:
    """Each part is empty if there is nothing to say."""

    for_agent: str = ""
    block_reason: str = ""  # sends the agent back to work
    for_user: str = ""


@dataclass(frozen=True, kw_only=True)
class HookFile:
    """Where and how an agent's settings list hooks. `settings.py` does the rest."""

    path: str
    personal_path: str = ""  # a file that overrides the other, and is never written
    allows_comments: bool = False
    new_file: Json = field(default_factory=dict)
    required: Json = field(default_factory=dict)  # keys without which the file is not read
    event_names: Mapping[EventKind, str]
    handler: Json  # the gate's, for each event
    is_grouped: bool  # whether handlers stand in groups that share a matcher
    edit_matcher: str
    edit_tools: tuple[str, ...]  # what a matcher must select; `|` joins the names of one tool
    # Given the settings and one of the gate's handlers, it says what keeps that from running.
    obstacle: Callable[[Json, Json], str] = lambda settings, handler: ""


@dataclass(frozen=True, kw_only=True)
class Agent:
    name: str  # as `--agent` takes it
    title: str  # as its makers write it
    hook_file: HookFile
    approval: str = ""  # what each person must do before the hooks run

    # For `hook`. Reading raises GateError if the JSON is no event of this agent.
    is_sender: Callable[[Json], bool]
    read_event: Callable[[Json], Event]
    write_answer: Callable[[Event, Answer], Json]
    loads_claudes_settings: bool = False  # so it may call the hook twice
    can_block_edit: bool = False  # without hiding from the model that the edit was made

    # For `doctor`: an event as the agent would send it, given its kind and the edited file.
    write_event: Callable[[EventKind, Path], Json]
    project_variable: str = ""  # what a command may write for the repository's root
