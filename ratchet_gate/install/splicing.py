"""What the edits of YAML and TOML share."""

from collections.abc import Callable

from ratchet_gate.errors import UnreadableError

TOO_UNUSUAL = "its layout is too unusual to edit safely"


def insert(text: str, offset: int, addition: str) -> str:
    return text[:offset] + addition + text[offset:]


def cut(text: str, start: int, end: int) -> str:
    return text[:start] + text[end:]


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def checked(text: str, load: Callable[[str], object], expected: object) -> str:
    """Give the edited text, if it means just what it should."""
    try:
        if load(text) == expected:
            return text
    except UnreadableError:
        pass
    raise UnreadableError(TOO_UNUSUAL)
