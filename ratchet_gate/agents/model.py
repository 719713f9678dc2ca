"""What an agent's file provides, and the records in which it talks to the rest of the gate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# A session starts, a tool has edited, or the agent wants to stop. No other event is checked.
EventKind = Literal["start", "edit", "stop", "other"]
Json = dict[str, object]
# Gives the text of a file in the repository, empty if there is none, or raises UnreadableError.
ReadFile = Callable[[str], str]


@dataclass(frozen=True)
class Event:
    kind: EventKind
    directory: Path  # where the agent works
    file: Path | None = None  # what its tool wrote, if anything
    was_sent_back: bool = False  # whether a hook has already kept it from stopping


@dataclass(frozen=True)
class Answer:
    """Each part is empty if there is nothing to say."""

    for_agent: str = ""
    block_reason: str = ""  # sends the agent back to work
    for_user: str = ""


@dataclass(frozen=True, kw_only=True)
class Agent:
    name: str  # as `--agent` takes it
    title: str  # as its makers write it
    event_names: Mapping[EventKind, str]  # its own names for the events that are checked

    # For `hook`. Reading takes parsed JSON, and raises GateError if that is no event of this agent.
    read_event: Callable[[object], Event]
    write_answer: Callable[[EventKind, Answer], Json]

    # For `init` and `uninstall`. Both edits go from text to text; a missing file is empty text.
    settings_path: str
    add_hooks: Callable[[str], str]
    remove_hooks: Callable[[str], str]

    # For `doctor`. Examining gives the command for each event, or nothing if the gate is not set
    # up for this agent. It raises GateError, with the cure, if the hooks cannot work.
    examine_hooks: Callable[[ReadFile], dict[EventKind, str]]
    write_event: Callable[[Event], Json]
    project_variable: str  # what a command may write for the repository's root
