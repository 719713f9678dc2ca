"""Make a tree of the index, and list the files of any tree."""

from collections.abc import Mapping

from ratchet_gate.errors import GateError
from ratchet_gate.git.command import Git, nul_terminated

REGULAR_FILE = "100"  # how its mode starts, as against a symlink's or a submodule's
_BLOB_ID_START = len("100644 blob ")


def index_tree(git: Git) -> str:
    try:
        return git.line("write-tree", "--missing-ok")
    except GateError:
        if not git.run("ls-files", "--unmerged"):
            raise
    raise GateError(
        "The index has unresolved conflicts. Resolve and `git add` them, or use --worktree."
    )


def index_rows(blobs: Mapping[str, str]) -> bytes:
    """Gives the input for `update-index -z --index-info`, from the blob id of each path."""
    return nul_terminated(f"100644 {blob}\t{path}" for path, blob in blobs.items())


class Listings:
    """Lists the first tree in full, and each later one by how it differs from the last.

    Trees differ little, and a difference is much quicker to read than a listing.
    """

    def __init__(self, git: Git) -> None:
        self._git = git
        self._last_tree = ""
        self._last_files: dict[str, str] = {}

    def files(self, tree: str) -> dict[str, str]:
        """Gives the blob id of each regular file, sorted by path."""
        files = self._by_difference(tree) if self._last_tree else self._in_full(tree)
        self._last_tree = tree
        self._last_files = files
        return files

    def _in_full(self, tree: str) -> dict[str, str]:
        files = {}
        for row in self._git.fields("ls-tree", "-r", "-z", tree):
            entry, _, path = row.partition("\t")  # "MODE blob ID\tPATH"
            if entry.startswith(REGULAR_FILE):
                files[path] = entry[_BLOB_ID_START:]
        return files

    def _by_difference(self, tree: str) -> dict[str, str]:
        files = self._last_files.copy()
        has_new_paths = False
        fields = iter(self._git.fields("diff-tree", "-r", "--raw", "-z", self._last_tree, tree))
        for entry in fields:
            _old_mode, mode, _old_blob, blob, _status = entry.split()
            path = next(fields)
            if not mode.startswith(REGULAR_FILE):
                files.pop(path, None)
                continue
            if path not in files:
                has_new_paths = True
            files[path] = blob
        if has_new_paths:
            return dict(sorted(files.items()))
        return files
