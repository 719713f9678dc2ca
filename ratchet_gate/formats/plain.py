"""Wording that every report and message shares."""


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
