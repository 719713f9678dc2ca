"""Make a tree with some files changed, and the patch between two versions of some files."""

import os
import stat
from collections.abc import Mapping
from dataclasses import replace

from ratchet_gate.git.command import nul_terminated
from ratchet_gate.git.repository import Repository

Files = Mapping[str, bytes | None]  # None for a file that is deleted


def with_files(repository: Repository, tree: str, files: Files) -> str:
    """Each file is one that is on disk, and gets the executable bit that it has there."""
    git = repository.with_index_of(tree)
    rows = []
    for path, data in files.items():
        if data is None:
            mode = "0"
        elif (repository.root / path).stat().st_mode & stat.S_IXUSR:
            mode = "100755"
        else:
            mode = "100644"
        blob = os.fsdecode(git.run("hash-object", "-w", "--stdin", stdin=data or b"")).strip()
        rows.append(f"{mode} {blob}\t{path}")
    git.run("update-index", "-z", "--index-info", stdin=nul_terminated(rows))
    return git.line("write-tree", "--missing-ok")


def patch_between(repository: Repository, old: Files, new: Files) -> bytes:
    trees = [with_files(repository, repository.empty_tree(), files) for files in (old, new)]
    env = {name: value for name, value in repository.env.items() if name != "GIT_DIFF_OPTS"}
    return replace(repository, env=env).run("diff-tree", "--patch", "--text", *trees)
