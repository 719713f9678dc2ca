"""One requirement as pip reads it. Every Python manifest is a list of these."""

import re

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import Dependency, Manifest

_INCLUDE = re.compile(r"(?:-r|--requirement[=\s])\s*(.+)")
_CONSTRAINT = re.compile(r"(?:-c|--constraint[=\s])\s*(.+)")
_EDITABLE = re.compile(r"(?:-e|--editable[=\s])\s*")
_OPTIONS = re.compile(r"(?:^|\s)(?:--[a-z]|-[ifC]).*")  # --hash=sha256:..., or -i URL
_VARIABLE = re.compile(r"\$?\{[\w:.-]+\}")  # pip's ${TOKEN}, or Hatch's {root:uri}
# name[extra] @ https://host/file
_NAMED_URL = re.compile(r"([\w.-]+)\s*(?:\[.*?\])?\s*@\s*(?:[\w+]+:|[./{$])")
# git+https://host/repository#egg=name-1.2
_EGG = re.compile(r"[#&]egg=([\w.-]+?)(?:-\d[\w.]*)?(?![\w.-])")
# wheels/name-1.2.whl, but nothing under /archive/, where a forge names it after a tag or branch
_ARCHIVE = re.compile(r"(?!.*/archive/)(?:.*/)?([A-Za-z][\w.-]*?)-\d[^/]*\.(?:whl|tar\.gz|zip)\b")
_LOCAL_PATH = re.compile(r"\.|file:|[\w.-]*[/\\]")  # ../lib, file:lib or packages/lib
_REMOTE = re.compile(r"[\w+]+://|git\+|\$?\{")  # https://host, git+git@host or ${URL}
# python_version < "3.11", or "3.11" > python_version
_BELOW_SOME_PYTHON = re.compile(
    r"python\w*_version\s*(<=?\s*.[23]|==|in\b)|>=?\s*python\w*_version"
)
_MAX_QUOTED_CHARACTERS = 80


def add_requirement(manifest: Manifest, requirement: str, line: int) -> None:
    """Record what a requirement declares or includes. Options and local folders add nothing."""
    text = _without_editable(requirement.strip())

    include = _INCLUDE.match(text)
    if include:
        manifest.includes.append(include[1].strip("\"' "))
        return
    constraint = _CONSTRAINT.match(text)
    if constraint:
        manifest.constraints.append(constraint[1].strip("\"' "))
        return

    name = _package_name(_OPTIONS.sub("", text), line)
    if name:
        manifest.dependencies.append(Dependency(canonicalize_name(name), line, limits_python(text)))
    elif _REMOTE.match(text) and not _LOCAL_PATH.match(text):
        manifest.unchecked.append(f"line {line} names no package; write `name @ URL`")


def limits_python(marker: str) -> bool:
    """Whether an environment marker holds only below some version of Python."""
    return bool(_BELOW_SOME_PYTHON.search(marker))


def _without_editable(text: str) -> str:
    """`-e URL` becomes the URL. Whatever else follows `-e` is a folder, and becomes `.`."""
    option = _EDITABLE.match(text)
    if not option:
        return text
    target = text[option.end() :].strip("\"'")
    if ":" in target or "#egg=" in target:
        return target
    return "."


def _package_name(text: str, line: int) -> str | None:
    named = _NAMED_URL.match(text) or _EGG.search(text) or _ARCHIVE.match(text)
    if named:
        return named[1]
    if not text or _REMOTE.match(text) or _LOCAL_PATH.match(text):
        return None
    try:
        return Requirement(_VARIABLE.sub("0", text)).name
    except InvalidRequirement:
        quoted = text[:_MAX_QUOTED_CHARACTERS]
        raise UnreadableError(f"line {line} is not a valid requirement: {quoted}") from None
