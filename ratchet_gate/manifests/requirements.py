"""pip's requirements files, written by hand or compiled."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ratchet_gate.comments import Comment
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import Dependency, Manifest

_COMMENT = re.compile(r"(?:^|\s)(#.*)")
_INCLUDE = re.compile(r"(?:-r|--requirement[=\s])\s*(.+)")
_EDITABLE = re.compile(r"^(?:-e|--editable[=\s])\s*")
_OPTIONS = re.compile(r"(?:^|\s)-.*")
_VARIABLE = re.compile(r"\$\{\w+\}")
_NAMED_URL = re.compile(r"([\w.-]+)\s*(?:\[.*?\])?\s*@\s*(?:[\w+]+:|[./{$])")
_EGG_OR_ARCHIVE = re.compile(r"[#&]egg=([\w.-]+)|(?:^|/)([A-Za-z][\w.-]*?)-\d[^/]*\.(?:whl|tar\.gz|zip)\b")
_LOCAL_PATH = re.compile(r"\.|file:|[\w.-]*[/\\]")
_VIA = re.compile(r"#\s*via\b")
# An input named *.txt is mostly compiled too, with transitive pins of its own. It is read for itself.
_DIRECT_SOURCE = re.compile(r"\s-r\s+(?!\S+\.txt\b)\S|\(.*(?:\.toml|\.cfg|\.py).*\)")


@dataclass
class _Entry:
    """A logical line, and the comments on it and indented under it."""

    lines: range
    text: str
    remarks: str = ""


def parse(data: bytes) -> Manifest:
    try:
        # PowerShell's `pip freeze >` writes UTF-16.
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise UnreadableError(f"is not UTF-8: {error}") from None
    lines = text.splitlines()
    entries = _entries(lines)
    dependencies, includes, unchecked = [], [], []
    for entry in entries:
        line = entry.lines.start
        if include := _INCLUDE.match(entry.text):
            includes.append(include[1].strip("\"' \t"))
        elif _is_transitive(entry):
            continue
        elif name := name_in(entry.text, line):
            dependencies.append(Dependency(name, line))
        elif is_unnamed_url(entry.text):
            unchecked.append(f"line {line} is a URL with no package name; write `name @ URL`")
    comments = list(_comments(lines, entries))
    return Manifest(lines=lines, dependencies=dependencies, comments=comments, includes=includes, unchecked=unchecked)


def name_in(requirement: str, line: int) -> str | None:
    """The package that a requirement installs. None for an option, a local folder or a URL without a name."""
    text = _EDITABLE.sub("", requirement.strip())
    text = _OPTIONS.sub("", text)
    if named := _NAMED_URL.match(text):
        return canonicalize_name(named[1])
    if named := _EGG_OR_ARCHIVE.search(text):
        return canonicalize_name(named[1] or named[2])
    if not text or "://" in text or text.startswith("git+") or _LOCAL_PATH.match(text):
        return None
    try:
        return canonicalize_name(Requirement(_VARIABLE.sub("0", text)).name)
    except InvalidRequirement:
        raise UnreadableError(f"line {line} is not a valid requirement: {text}") from None


def is_unnamed_url(requirement: str) -> bool:
    text = _EDITABLE.sub("", requirement.strip())
    return not text.startswith(("-", "file:")) and ("://" in text or text.startswith("git+"))


def _is_transitive(entry: _Entry) -> bool:
    """pip-compile and uv say under each pin what needs it: another package, or an input file."""
    is_annotated = _VIA.search(entry.remarks) and ("==" in entry.text or "@" in entry.text)
    return bool(is_annotated) and not _DIRECT_SOURCE.search(entry.remarks)


def _entries(lines: list[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    continues = False
    for number, line in enumerate(lines, 1):
        code, *remark = _COMMENT.split(line, maxsplit=1)
        if continues:
            entries[-1].lines = range(entries[-1].lines.start, number + 1)
            entries[-1].text += code.removesuffix("\\")
        elif code.strip():
            entries.append(_Entry(range(number, number + 1), code.lstrip().removesuffix("\\")))
        if entries and (code or line.startswith(" ")):
            entries[-1].remarks += " ".join(["", *remark])
        continues = code.endswith("\\")
    return entries


def _comments(lines: list[str], entries: list[_Entry]) -> Iterator[Comment]:
    """Each covers the entry that it is on, else the next one."""
    upcoming = iter(entries)
    entry = next(upcoming, None)
    for number, line in enumerate(lines, 1):
        if entry and number >= entry.lines.stop:
            entry = next(upcoming, None)
        if comment := _COMMENT.search(line):
            yield Comment(comment[1], number, entry.lines if entry else range(0))
