"""Make a tree of the files on disk, reading only those that can count."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from ratchet_gate.errors import GateError
from ratchet_gate.git.command import nul_terminated, split_fields
from ratchet_gate.git.repository import Repository
from ratchet_gate.git.trees import index_rows, index_tree
from ratchet_gate.result import Skipped

STAND_IN = b"\0"  # for content that is not read; being binary, it counts nowhere
_CLOSED_FOLDER = re.compile(r"could not open directory '(.*)/': (.*)")


class Need(Enum):
    """How much a check needs of a file."""

    CONTENT = auto()  # as it would be committed, so through its git filter
    EVIDENCE = auto()  # its words, if they can be had
    NAME = auto()
    NOTHING = auto()


NeedOf = Callable[[Path, str], Need]  # given the repository's root, and a path in it


def working_tree(repository: Repository, need_of: NeedOf) -> tuple[str, list[Skipped]]:
    """Stages the work on disk in the scratch index. Gives its tree, and what could not be read."""
    # Only this command sees that a file is gone when its folder has become a link.
    deleted = repository.fields("diff-files", "-z", "--name-only", "--diff-filter=D")
    removed = dict.fromkeys(deleted)
    listed, unread = _changed_and_untracked(repository)
    by_need: defaultdict[Need, list[str]] = defaultdict(list)
    for path in listed:
        try:
            if path in removed or not stat.S_ISREG((repository.root / path).lstat().st_mode):
                removed[path] = None
            else:
                by_need[need_of(repository.root, path)].append(path)
        except (FileNotFoundError, NotADirectoryError):
            removed[path] = None
        except OSError as error:
            unread.append(Skipped(path, f"cannot be read: {error.strerror}"))

    if removed:
        request = nul_terminated(removed)
        repository.run("update-index", "--force-remove", "-z", "--stdin", stdin=request)
    _stage_stand_ins(repository, by_need[Need.NAME])
    _stage(repository, by_need[Need.EVIDENCE])
    for name, files in _by_filter(repository, by_need[Need.CONTENT]).items():
        unread += _stage(repository, files, name)
    return index_tree(repository), unread


def _changed_and_untracked(repository: Repository) -> tuple[list[str], list[Skipped]]:
    """Their paths, and the folders that git could not look into."""
    in_english = replace(repository, env={**repository.env, "LC_ALL": "C"})
    options = ("-z", "--modified", "--others", "--exclude-standard")
    output, warnings = in_english.run_with_warnings("ls-files", *options)
    listed = split_fields(output)
    unread = []
    for folder, cause in _CLOSED_FOLDER.findall(warnings):
        unread.append(Skipped(folder, f"cannot be read: {cause}"))
    # A file with a conflict is listed more than once, and "x/" is a repository.
    return [path for path in dict.fromkeys(listed) if not path.endswith("/")], unread


def _stage_stand_ins(repository: Repository, files: Sequence[str]) -> None:
    if files:
        blob = repository.run("hash-object", "-w", "--stdin", stdin=STAND_IN).decode().strip()
        rows = index_rows(dict.fromkeys(files, blob))
        repository.run("update-index", "-z", "--index-info", stdin=rows)


def _by_filter(repository: Repository, files: Iterable[str]) -> dict[str, list[str]]:
    """Groups files by the name of their git filter, which is empty for most."""
    if not repository.filters_off:
        return {"": list(files)}
    groups = defaultdict(list)
    for path, name in repository.attributes(["filter"], files):
        groups[name if name in repository.filters_off else ""].append(path)
    return groups


def _stage(repository: Repository, files: Sequence[str], filter_name: str = "") -> list[Skipped]:
    """Gives those that git could not read. One such file must not cost the others their check."""
    if not files:
        return []
    options = ("--add", "--remove", "--replace", "-z", "--stdin")
    try:
        git = repository.with_filter(filter_name)
        git.run("update-index", *options, stdin=nul_terminated(files))
    except GateError as error:
        return _stage_apart(repository, files, filter_name, error)
    return []


def _stage_apart(
    repository: Repository, files: Sequence[str], filter_name: str, error: GateError
) -> list[Skipped]:
    # If the fault is ours, such as a full disk, this ends the check.
    repository.run("hash-object", "-w", "--stdin", stdin=os.fsencode(files[0]))
    if filter_name:
        return [Skipped(path, f"its git filter {filter_name} failed") for path in files]
    if len(files) > 1:
        half = len(files) // 2
        return _stage(repository, files[:half]) + _stage(repository, files[half:])
    if not os.path.lexists(repository.root / files[0]):
        return []
    return [Skipped(files[0], f"cannot be read: {error}")]
