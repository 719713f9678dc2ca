"""Turn bytes into text, and users' text into something that is safe to show."""

import io
import json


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


def count(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"
