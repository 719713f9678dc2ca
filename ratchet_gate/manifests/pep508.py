"""One requirement as pip reads it. Every Python manifest is a list of these."""

import re

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import Dependency, Manifest

_INCLUDE = re.compile(r"(?:-r|--requirement[=\s])\s*(.+)")
_CONSTRAINT = re.compile(r"(?:-c|--constraint[=\s])\s*(.+)")
_EDITABLE = re.compile(r"^(?:-e|--editable[=\s])\s*")
_OPTIONS = re.compile(r"(?:^|\s)(?:--[a-z]|-[ifC]).*")
_VARIABLE = re.compile(r"\$?\{[\w:.-]+\}")  # pip's, or Hatch's
_NAMED_URL = re.compile(r"([\w.-]+)\s*(?:\[.*?\])?\s*@\s*(?:[\w+]+:|[./{$])")
_EGG = re.compile(r"[#&]egg=([\w.-]+?)(?:-\d[\w.]*)?(?![\w.-])")
# A forge names its archives after a tag or branch.
_ARCHIVE = re.compile(r"(?!.*/archive/)(?:.*/)?([A-Za-z][\w.-]*?)-\d[^/]*\.(?:whl|tar\.gz|zip)\b")
_LOCAL_PATH = re.compile(r"\.|file:|[\w.-]*[/\\]")
_REMOTE = re.compile(r"[\w+]+://|git\+|\$?\{")
_BELOW_SOME_PYTHON = re.compile(
    r"python\w*_version\s*(<=?\s*.[23]|==|in\b)|>=?\s*python\w*_version"
)


def add_requirement(manifest: Manifest, requirement: str, line: int) -> None:
    """Options and local folders add nothing."""
    text = requirement.strip()
    if _EDITABLE.match(text):
        text = _EDITABLE.sub("", text).strip("\"'")
        text = text if ":" in text or "#egg=" in text else "."  # only a URL is not a folder
    if include := _INCLUDE.match(text):
        manifest.includes.append(include[1].strip("\"' "))
    elif constraint := _CONSTRAINT.match(text):
        manifest.constraints.append(constraint[1].strip("\"' "))
    elif name := _name(_OPTIONS.sub("", text), line):
        manifest.dependencies.append(Dependency(canonicalize_name(name), line, limits_python(text)))
    elif _REMOTE.match(text) and not _LOCAL_PATH.match(text):
        manifest.unchecked.append(f"line {line} names no package; write `name @ URL`")


def limits_python(marker: str) -> bool:
    return bool(_BELOW_SOME_PYTHON.search(marker))


def _name(text: str, line: int) -> str | None:
    if named := _NAMED_URL.match(text) or _EGG.search(text) or _ARCHIVE.match(text):
        return named[1]
    if not text or _REMOTE.match(text) or _LOCAL_PATH.match(text):
        return None
    try:
        return Requirement(_VARIABLE.sub("0", text)).name
    except InvalidRequirement:
        raise UnreadableError(f"line {line} is not a valid requirement: {text[:80]}") from None
