"""Which files differ between two trees, and which of them were renamed."""

from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.git.repository import Repository
from ratchet_gate.git.trees import REGULAR_FILE, index_rows

# Git compares each deleted file with each added one, unless there are more pairs than the square
# of its limit. A file that keeps its content or its name is followed whatever the limit.
_LIMIT = 100
_LIMIT_FOR_CODE = 1000
_NO_FILE = ("120000", "160000")  # the modes of a link and of a submodule


class Edit(NamedTuple):
    """A changed file's path before and after. It is None on the side that lacks the file."""

    old: str | None
    new: str | None


def edits_between(repository: Repository, before: str, after: str) -> list[Edit]:
    edits = list(_edits(repository, before, after, _LIMIT))
    deleted = [edit.old for edit in edits if edit.old and not edit.new]
    added = [edit.new for edit in edits if edit.new and not edit.old]
    code = [path for path in deleted if paths.may_be_code(path)]
    if len(deleted) * len(added) <= _LIMIT**2 or not code:
        return edits

    # Git gave up. It tries again without the deleted data, whose renames change no verdict.
    code_tree = _tree_of(repository, before, code)
    added_tree = _tree_of(repository, after, added)
    again = _edits(repository, code_tree, added_tree, _LIMIT_FOR_CODE)
    renames = {edit.new: edit for edit in again if edit.old and edit.new}
    renamed = {edit.old for edit in renames.values()}
    return [renames.get(edit.new or "", edit) for edit in edits if edit.old not in renamed]


def edits_of_links(repository: Repository, before: str, after: str) -> list[Edit]:
    """Those of symbolic links and submodules, which no snapshot lists."""
    return list(_edits(repository, before, after, _LIMIT, _NO_FILE))


def _edits(
    repository: Repository,
    before: str,
    after: str,
    limit: int,
    modes: tuple[str, ...] = (REGULAR_FILE,),
) -> Iterator[Edit]:
    options = ("-r", "--raw", "-z", "-M", f"-l{limit}")
    fields = iter(repository.fields("diff-tree", *options, before, after))
    for entry in fields:
        old_mode, new_mode, _old_blob, _new_blob, status = entry.removeprefix(":").split()
        old_path = next(fields)
        is_renamed = status.startswith("R")
        new_path = next(fields) if is_renamed else old_path
        old = old_path if old_mode.startswith(modes) else None
        new = new_path if new_mode.startswith(modes) else None
        if old or new:
            yield Edit(old, new)


def _tree_of(repository: Repository, tree: str, kept: list[str]) -> str:
    """A tree with only some of the files of another."""
    files = repository.listings.files(tree)
    git = repository.with_index_of(repository.empty_tree())
    rows = index_rows({path: files[path] for path in kept})
    git.run("update-index", "-z", "--index-info", stdin=rows)
    return git.line("write-tree", "--missing-ok")
