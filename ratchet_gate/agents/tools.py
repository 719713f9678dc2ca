"""Which files a tool has written, by its name and arguments.

Agents share these forms and rename their tools often, so no list of exact names is kept.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_EDITING_TOOL = re.compile("create|edit|patch|replace|write", re.IGNORECASE)
_PATH_KEYS = ("file_path", "filePath", "path")
_PATCH_KEYS = ("command", "input", "patch")
_LIST_KEYS = ("files", "replacements")
_PATCHED_FILE = re.compile(
    r"^[ \t]*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)", re.MULTILINE
)


def files_written(tool_name: object, arguments: object, directory: Path) -> tuple[Path, ...]:
    if not _EDITING_TOOL.search(str(tool_name)):
        return ()
    if isinstance(arguments, str):
        with suppress(ValueError):  # a patch may come bare
            arguments = json.loads(arguments)
    return tuple(directory / path for path in _paths_in(arguments))


def files_changed_by_shell(response: object, directory: Path) -> tuple[Path, ...]:
    match response:
        case {"bashEditDiff": {"changedFiles": list(files)}}:
            return tuple(directory / path for path in _paths_in_list(files))
    return ()


def _paths_in(arguments: object) -> Iterator[str]:
    match arguments:
        case str(patch):
            for path in _PATCHED_FILE.findall(patch):
                yield path.strip()
        case {"command": "view"}:  # an editor that is only reading
            return
        case dict():
            for key, value in arguments.items():
                if key in _PATH_KEYS and isinstance(value, str):
                    yield value
                elif key in _PATCH_KEYS:
                    yield from _paths_in(value)
                elif key in _LIST_KEYS and isinstance(value, list):
                    yield from _paths_in_list(value)


def _paths_in_list(items: list[object]) -> Iterator[str]:
    for item in items:
        if isinstance(item, str):
            yield item
        else:
            yield from _paths_in(item)
