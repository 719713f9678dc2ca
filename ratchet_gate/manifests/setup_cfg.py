"""setuptools' setup.cfg."""

import re

from packaging.utils import canonicalize_name

from ratchet_gate.manifests import ini
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Manifest, lowest_version
from ratchet_gate.manifests.pep508 import add_requirement

_REQUIREMENT_KEYS = ("install_requires", "setup_requires", "tests_require")
_FILE_NAME = r"[^\s,]+"  # in `file: base.txt, extra.txt`
_SEPARATOR = r";(?![^;]*['\"])"  # a semicolon, unless a marker with its quoted value follows


def parse(text: str) -> Manifest:
    lines = text.split("\n")
    code_lines, comments = split_comments(lines)
    manifest = Manifest(lines=lines, comments=comments)
    for section, key, rows in ini.options(code_lines, "setup.cfg"):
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


def _holds_requirements(section: str, key: str) -> bool:
    if section == "options":
        return key in _REQUIREMENT_KEYS
    return section in ("options.extras_require", "extras")  # the second is pbr's


def _add_requirements(manifest: Manifest, rows: ini.Rows) -> None:
    if len(rows) == 1:  # only a value on a single line has separators
        text, line = rows[0]
        rows = [(piece, line) for piece in re.split(_SEPARATOR, text)]
    for requirement, line in rows:
        # `%(name)s` is another option's value, which is read where it is written.
        if not requirement.startswith("%("):
            add_requirement(manifest, requirement, line)
