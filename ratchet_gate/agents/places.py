"""Which repositories an event is about."""

from collections import defaultdict
from pathlib import Path

from ratchet_gate.agents.model import Event


def root_of(place: Path) -> Path | None:
    """The nearest working tree, so a linked worktree comes before the project around it."""
    place = place.resolve()
    for folder in (place, *place.parents):
        if (folder / ".git").exists():
            return folder
    return None


def repositories_of(event: Event) -> dict[Path, list[str]]:
    """Gives the root of each, with the paths that the event's tool wrote in it."""
    if event.kind != "edit":
        roots = map(root_of, event.directories)
        return {root: [] for root in roots if root}
    edited = defaultdict(list)
    for file in event.files:
        if root := root_of(file):
            edited[root].append(file.resolve().relative_to(root).as_posix())
    return edited
