"""The globs of the `exclude` setting."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache

# These are special in .gitignore, but plain in `exclude`: `app/[id]` is a common name for a folder.
_PLAIN_CHARACTERS = re.compile(r"[][\\#!]")
_STARS_INSIDE_A_NAME = re.compile(r"(?<=[^/])\*\*/?|\*\*(?=[^/])")


def matches(globs: Collection[str], path: str) -> bool:
    """Whether one of the globs matches a path, or a folder above it."""
    return bool(globs) and _compiled(tuple(globs))(path)


@cache
def _compiled(globs: Iterable[str]) -> Callable[[str], bool]:
    import pathspec  # slow to load

    lines = []
    for glob in globs:
        for line in _as_gitignore(glob):
            lines += [line, f"{line}/**"]  # the library's `a/*` alone would not reach `a/b/c`
    return pathspec.PathSpec.from_lines("gitignore", lines).match_file


def _as_gitignore(glob: str) -> list[str]:
    glob = glob.rstrip("/")
    if not glob:
        return []
    start = "/" if "/" in glob else "**/"
    glob = glob.removeprefix("./").removeprefix("/")
    escaped = _PLAIN_CHARACTERS.sub(r"\\\g<0>", glob).replace(" ", "[ ]")
    return _spell_out_stars(start + escaped)


def _spell_out_stars(line: str) -> list[str]:
    """In `exclude`, `**` crosses folders even inside a name, as in `legacy/**.py`."""
    stars = _STARS_INSIDE_A_NAME.search(line)
    if not stars:
        return [line]
    if stars[0].endswith("/"):
        spellings = ["", "*/**/"]
    else:
        spellings = ["*", "*/**/*"]
    lines = []
    for spelling in spellings:
        for rest in _spell_out_stars(line[stars.end() :]):
            lines.append(line[: stars.start()] + spelling + rest)
    return lines
