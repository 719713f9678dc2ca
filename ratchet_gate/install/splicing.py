"""What the edits of YAML and TOML share."""

from collections.abc import Callable, Sequence

from ratchet_gate.errors import UnreadableError

TOO_UNUSUAL = "its layout is too unusual to edit safely"


def insert(text: str, offset: int, addition: str) -> str:
    return text[:offset] + addition + text[offset:]


def cut(text: str, start: int, end: int) -> str:
    return text[:start] + text[end:]


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, end: int) -> int:
    """Find where the next line starts, after something that ends at `end`."""
    return text.index("\n", end - 1) + 1


def cut_from_brackets(text: str, items: Sequence[range], index: int, closing: int) -> str:
    """One comma goes with the item: that before it, or else that after it."""
    item = items[index]
    if index > 0:
        return cut(text, items[index - 1].stop, item.stop)
    if len(items) > 1:
        return cut(text, item.start, items[1].start)
    return cut(text, item.start, closing)


def checked(text: str, load: Callable[[str], object], expected: object) -> str:
    """Give the edited text, if it means just what it should."""
    try:
        if load(text) == expected:
            return text
    except UnreadableError:
        pass
    raise UnreadableError(TOO_UNUSUAL)
