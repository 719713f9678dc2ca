"""Turn bytes into text, and users' text into something that is safe to show."""

import io
import json
from collections.abc import Sequence

_LONGEST_QUOTE = 40


def decode(data: bytes) -> str:
    """A file's text with `\\n` line ends. A BOM is honoured: PowerShell's `>` writes UTF-16."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot steer the terminal."""
    pieces = []
    for character in text:
        if character.isprintable():
            pieces.append(character)
        else:
            pieces.append(ascii(character).strip("'"))
    return "".join(pieces)


def quoted(code: str) -> str:
    """Users' code on one short line, between backticks."""
    code = " ".join(code.split())
    if len(code) > _LONGEST_QUOTE:
        code = code[: _LONGEST_QUOTE - len("...")] + "..."
    return f"`{code}`"


def listed(items: Sequence[str], most: int | None = None) -> str:
    """As in "a, b and c", or "a, b and 5 more"."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def count(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"


def indent_at(text: str, offset: int) -> str:
    line = text[: offset + 1].rpartition("\n")[2]
    return line.removesuffix(line.lstrip())
