"""Read the tags that users name in settings, flags and comments."""

import os
from collections.abc import Iterable, Sequence

from ratchet_gate.detectors import TAGS
from ratchet_gate.errors import GateError

DISABLE_VARIABLE = "RATCHET_DISABLE"
_KNOWN = f"The tags are: {', '.join(TAGS)}."


def split_tags(text: str) -> list[str]:
    """Reads a list as people type it, such as "wrapper, stdlib"."""
    return text.lower().replace(",", " ").split()


def require_tags(source: str, tags: Iterable[str]) -> None:
    for tag in tags:
        if tag not in TAGS:
            raise GateError(f"{source} names the unknown tag {tag!r}. {_KNOWN}")


def named_by(source: str, lists: Iterable[str]) -> list[str]:
    """Gives the tags in the values of a flag or a variable, which `source` names."""
    if isinstance(lists, str):  # it would be taken letter by letter
        lists = [lists]
    tags = split_tags(",".join(lists))
    require_tags(source, tags)
    return tags


def chosen_by(flag: str, lists: Sequence[str]) -> list[str]:
    """For a flag that must name a tag if it is given at all."""
    tags = named_by(flag, lists)
    if lists and not tags:
        raise GateError(f"{flag} needs a tag. {_KNOWN}")
    return tags


def disabled_for_run(by_flag: Iterable[str]) -> tuple[str, ...]:
    """Gives the tags of the flag and of the variable, each once."""
    by_variable = named_by(DISABLE_VARIABLE, os.environ.get(DISABLE_VARIABLE, ""))
    return tuple(dict.fromkeys([*by_flag, *by_variable]))
