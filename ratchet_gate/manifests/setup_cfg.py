"""setuptools' setup.cfg."""

import re
from collections.abc import Iterator

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import PYTHON, Format, Manifest, lowest_version
from ratchet_gate.text import decode

_REQUIREMENT_KEYS = ("install_requires", "setup_requires", "tests_require")
_FILE_NAME = r"[^\s,]+"  # in `file: base.txt, extra.txt`
_SEPARATOR = r";(?![^;]*['\"])"  # a semicolon, unless a marker with its quoted value follows
_NUMBERED_ROW = r"(.*)\0(\d+)"
_NOISE_IN_ERROR = r"\\x00\d+|\\n"  # the number and the line end of a line that it quotes

_Rows = list[tuple[str, int]]  # the text and number of each line of a value


def _parse(data: bytes) -> Manifest:
    from packaging.utils import canonicalize_name

    lines = decode(data).split("\n")
    code_lines, comments = split_comments(lines)
    manifest = Manifest(lines=lines, comments=comments)
    for section, key, rows in _options(code_lines):
        value = " ".join(text for text, _ in rows).strip()
        if section == "metadata" and key == "name":
            manifest.package = canonicalize_name(value)
        elif section == "options" and key == "python_requires":
            manifest.lowest_python = lowest_version(value)
        elif _holds_requirements(section, key):
            if value.startswith("file:"):
                manifest.includes += re.findall(_FILE_NAME, value.removeprefix("file:"))
            else:
                _add_requirements(manifest, rows)
    return manifest


def _options(code_lines: list[str]) -> Iterator[tuple[str, str, _Rows]]:
    """The section, key and value of each option."""
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(_numbered(code_lines), "setup.cfg")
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


def _rows(value: str) -> _Rows:
    return [(text.strip(), int(number)) for text, number in re.findall(_NUMBERED_ROW, value)]


def _holds_requirements(section: str, key: str) -> bool:
    if section == "options":
        return key in _REQUIREMENT_KEYS
    return section in ("options.extras_require", "extras")  # the second is pbr's


def _add_requirements(manifest: Manifest, rows: _Rows) -> None:
    from ratchet_gate.manifests.pep508 import add_requirement

    if len(rows) == 1:  # only a value on a single line has separators
        text, line = rows[0]
        rows = [(piece, line) for piece in re.split(_SEPARATOR, text)]
    for requirement, line in rows:
        # `%(name)s` is another option's value, which is read where it is written.
        if not requirement.startswith("%("):
            add_requirement(manifest, requirement, line)


FORMAT = Format(
    names=("setup.cfg",),
    ecosystem=PYTHON,
    parse=_parse,
    lowest_python_files=("setup.cfg",),
)
