"""Every file below the root that a program may read, whether or not git knows it."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ratchet_gate import paths
from ratchet_gate.git.repository import Repository

# Git's and the gate's own, other people's packages, and caches.
_PASSED_OVER = re.compile(
    r"\.git|\.ratchet|node_modules|site-packages|__pypackages__"
    r"|__pycache__|\.\w*cache|\.hypothesis|\.tox|\.nox|htmlcov"
)
_MARKS_OF_TOOLS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}


def files_on_disk(repository: Repository, miss: Callable[[str], None]) -> Iterator[tuple[str, int]]:
    """Each with its size. Links to files count too. `miss` is told of each closed folder."""
    tracked_folders = {"", *map(paths.parent, repository.staged_blobs)}
    other_checkouts = repository.worktrees()
    folders = [""]
    for folder in folders:
        try:
            entries = sorted(os.scandir(repository.root / folder), key=lambda entry: entry.name)
        except OSError:
            miss(f"{folder} cannot be read")
            continue
        is_marked = not _MARKS_OF_TOOLS.isdisjoint(entry.name for entry in entries)
        if is_marked and not any(paths.is_within(each, folder) for each in tracked_folders):
            continue
        for entry in entries:
            path = paths.join(folder, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if not _PASSED_OVER.fullmatch(entry.name) and Path(entry) not in other_checkouts:
                    folders.append(path)
            elif os.path.isfile(entry):  # noqa: PTH113  # false too for a link that is closed
                yield path, entry.stat().st_size


def is_passed_over(path: str) -> bool:
    return any(map(_PASSED_OVER.fullmatch, paths.parent(path).split("/")))
