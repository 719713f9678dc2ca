"""One requirement as pip reads it. Every Python manifest is a list of these."""

import re

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ratchet_gate.manifests.model import Dependency, Manifest, is_archive, lowest_version

_INCLUDE = re.compile(r"(?:-r|--requirements?[=\s])\s*(.+)")
_CONSTRAINT = re.compile(r"(?:-c|--constraints?[=\s])\s*(.+)")
_EDITABLE = re.compile(r"(?:-e|--editable[=\s])\s*")
_OPTIONS = re.compile(r"(?:^|\s)(?:--[a-z]|-[ifCU]).*")  # --hash=sha256:..., or -i URL
# name[extra] @ https://host/file
_NAMED_URL = re.compile(r"([\w.-]+)\s*(?:\[.*?\])?\s*@\s*(?P<url>(?:[\w+]+:|[./{$]|[\w-]+/).*)")
# git+https://host/repository#egg=name-1.2
_EGG = re.compile(r"[#&]egg=([\w.-]+?)(?:-\d[\w.]*)?(?![\w.-])")
# wheels/name-1.2.whl, but nothing under /archive/, where a forge names it after a tag or branch
_ARCHIVE = re.compile(r"(?!.*/archive/)(?:.*/)?([A-Za-z][\w.-]*?)-\d[^/]*\.(?:whl|tar\.gz|zip)\b")
_REPOSITORY = re.compile(r"([\w.-]+?)(?:\.git\b|/archive/|/?(?:@[^/]*)?$)")
# Where Hatch, PDM and the shell put the project's folder.
_ROOT = r"\{root\b|\$\{?(?:PROJECT_ROOT|PWD)\b"
# ../lib, packages/lib, file:lib or {root:uri}/lib
_OWN_FOLDER = re.compile(rf"\.|[\w.-]+[/\\]|file:(?:(?://)?\.|\w)|(?:file:/*)?(?:{_ROOT})")
_ABSOLUTE_PATH = re.compile(r"file:|[/\\]|~/|[A-Za-z]:[/\\]")
# https://host, git+git@host, pip's ${URL} or Hatch's {env:URL}
_REMOTE = re.compile(r"[\w+]+://|git\+|\$|\{\w")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
# {env:SPEC}, ${VERSION}, {{ version }}, <%= version %>, %(version)s or @VERSION@
_PLACEHOLDER = re.compile(r"[{$]|<%|%\(|@\w+@")
# name>=1.* or name>dev, which conda and older versions of pip take
_LOOSE_VERSIONS = re.compile(r"[\w.-]+(\[.*\])?([ ,|]*(==|[<>]=?|[~!]=) *[\w.*+-]+)+ *(;.*)?")
# python_version < "3.11", or "3.11" > python_version
_BELOW_SOME_PYTHON = re.compile(
    r"python\w*_version\s*(<=?\s*.[23]|==|in\b)|>=?\s*python\w*_version"
)
_MAX_QUOTED_CHARACTERS = 80
_MAX_CHARACTERS = 4000  # without its options; some of the searches here are quadratic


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

    text = _OPTIONS.sub("", text)
    if len(text) > _MAX_CHARACTERS:
        manifest.unchecked.append(f"line {line} is longer than {_MAX_CHARACTERS} characters")
        return
    if not text or _is_own_folder(text):
        return
    named = _NAMED_URL.match(text) or _EGG.search(text) or _ARCHIVE.match(text)
    if named:
        name = canonicalize_name(named[1])
        manifest.dependencies.append(Dependency(name, line, limits_python(text)))
    elif _ABSOLUTE_PATH.match(text) and not is_archive(text):
        return
    elif _REMOTE.match(text) or is_archive(text):
        _add_unnamed(manifest, text, line)
    else:
        _add_by_name(manifest, text, line)


def limits_python(marker: str) -> bool:
    """Whether an environment marker holds only below some version of Python."""
    return bool(_BELOW_SOME_PYTHON.search(marker))


def _without_editable(text: str) -> str:
    """`-e URL` becomes the URL. Whatever else follows `-e` is a folder, and becomes `.`."""
    option = _EDITABLE.match(text)
    if not option:
        return text
    target = text[option.end() :].strip("\"'")
    if ":" in target or target.startswith("$"):
        return target
    return "."


def _is_own_folder(text: str) -> bool:
    """`name @ file:///tmp/build` is none: `pip freeze` writes that for what conda installed."""
    named = _NAMED_URL.match(text)
    place = named["url"] if named else text
    return bool(_OWN_FOLDER.match(place)) and not is_archive(place)


def _add_unnamed(manifest: Manifest, url: str, line: int) -> None:
    manifest.unchecked.append(f"line {line} names no package; write `name @ URL`")
    repository = _REPOSITORY.search(url.partition("#")[0])
    if repository:
        manifest.guesses.append(repository[1])


def _add_by_name(manifest: Manifest, text: str, line: int) -> None:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        _add_invalid(manifest, text, line)
        return
    name = canonicalize_name(requirement.name)
    lowest = lowest_version(str(requirement.specifier))
    manifest.dependencies.append(Dependency(name, line, limits_python(text), lowest))


def _add_invalid(manifest: Manifest, text: str, line: int) -> None:
    """A name that is written out can be read, whatever a tool fills in after it."""
    start = _NAME.match(text)
    name = start[0] if start else ""
    if name and (_PLACEHOLDER.search(text) or _LOOSE_VERSIONS.fullmatch(text)):
        if name[-1].isalnum():
            dependency = Dependency(canonicalize_name(name), line, limits_python(text))
            manifest.dependencies.append(dependency)
        else:
            manifest.unchecked.append(f"line {line} has a placeholder in its package's name")
        return
    quoted = text[:_MAX_QUOTED_CHARACTERS]
    manifest.faults.append(f"line {line} is not a valid requirement: {quoted}")
    manifest.guesses.append(name)
