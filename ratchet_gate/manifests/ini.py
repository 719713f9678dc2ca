"""The options of an INI file, with their line numbers."""

import re
from collections.abc import Iterator

from ratchet_gate.errors import UnreadableError

_NUMBERED_ROW = r"(.*)\0(\d+)"
_NOISE_IN_ERROR = r"\\x00\d+|\\n"  # the number and the line end of a line that it quotes

Rows = list[tuple[str, int]]  # the text and number of each line of a value


def options(code_lines: list[str], name: str) -> Iterator[tuple[str, str, Rows]]:
    """The section, key and value of each."""
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(_numbered(code_lines), name)
    except configparser.Error as error:
        message = " ".join(str(error).split())
        raise UnreadableError(re.sub(_NOISE_IN_ERROR, "", message)) from None
    for section in parser.sections():
        for key, value in parser.items(section):
            yield section.lower(), key.replace("-", "_"), _rows(value)


def _numbered(code_lines: list[str]) -> str:
    """End each line in a NUL and its number, since configparser keeps no positions."""
    numbered = []
    for number, code in enumerate(code_lines, 1):
        if code.strip():
            numbered.append(f"{code}\0{number}")
        else:
            numbered.append("")
    return "\n".join(numbered)


def _rows(value: str) -> Rows:
    return [(text.strip(), int(number)) for text, number in re.findall(_NUMBERED_ROW, value)]
