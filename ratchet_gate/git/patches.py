"""Make a tree with some files changed, and the patch between two trees."""

import os
from collections.abc import Mapping
from dataclasses import replace

from ratchet_gate.git.command import nul_terminated
from ratchet_gate.git.repository import Repository


def with_files(repository: Repository, tree: str, files: Mapping[str, bytes | None]) -> str:
    """Each file is one that the tree has, and keeps its mode. None deletes it."""
    git = repository.with_spare_index()
    git.run("read-tree", tree)
    rows = []
    for row in git.fields("ls-files", "--stage", "-z"):
        entry, _, path = row.partition("\t")
        if path in files:
            mode, blob, _stage = entry.split()
            data = files[path]
            if data is None:
                mode = "0"
            else:
                blob = os.fsdecode(git.run("hash-object", "-w", "--stdin", stdin=data)).strip()
            rows.append(f"{mode} {blob}\t{path}")
    git.run("update-index", "-z", "--index-info", stdin=nul_terminated(rows))
    return git.line("write-tree", "--missing-ok")


def patch_between(repository: Repository, before: str, after: str) -> bytes:
    env = {name: value for name, value in repository.env.items() if name != "GIT_DIFF_OPTS"}
    return replace(repository, env=env).run("diff-tree", "--patch", "--text", before, after)
