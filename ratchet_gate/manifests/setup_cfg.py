"""setup.cfg."""

import configparser
import re

from packaging.utils import canonicalize_name

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import PYTHON, Manifest, lowest_version, split_comments
from ratchet_gate.manifests.pep508 import add_requirement
from ratchet_gate.text import decode

_LISTS = ("install_requires", "setup_requires")


def parse(data: bytes) -> Manifest:
    lines = decode(data).split("\n")
    code, comments = split_comments(lines)
    manifest = Manifest(ecosystem=PYTHON, lines=lines, comments=comments)
    parser = configparser.ConfigParser(interpolation=None)
    try:
        # Each line ends in its number, since configparser keeps no positions.
        numbered = (f"{own}\0{number}" if own.strip() else "" for number, own in enumerate(code, 1))
        parser.read_string("\n".join(numbered), "setup.cfg")
    except configparser.Error as error:
        raise UnreadableError(re.sub(r"\\x00\d+|\\n", "", " ".join(str(error).split()))) from None
    for section in parser.sections():
        for key, value in parser.items(section):
            rows = [
                (text.strip(), int(number)) for text, number in re.findall(r"(.*)\0(\d+)", value)
            ]
            _read_option(manifest, section.lower(), key.replace("-", "_"), rows)
    return manifest


def _read_option(manifest: Manifest, section: str, key: str, rows: list[tuple[str, int]]) -> None:
    value = " ".join(text for text, _ in rows).strip()
    if (section, key) == ("metadata", "name"):
        manifest.package = canonicalize_name(value)
    elif (section, key) == ("options", "python_requires"):
        manifest.lowest_python = lowest_version(value)
    elif section == "options.extras_require" or (section == "options" and key in _LISTS):
        if value.startswith("file:"):
            manifest.includes += re.findall(r"[^\s,]+", value.removeprefix("file:"))
            return
        for text, line in rows:
            # On a single line, a semicolon separates requirements, unless a marker follows it.
            for requirement in re.split(r";(?![^;]*['\"])", text) if len(rows) == 1 else [text]:
                if not requirement.startswith(
                    "%("
                ):  # another option's value, which is read where it stands
                    add_requirement(manifest, requirement, line)
