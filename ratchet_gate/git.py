"""The only place that runs git.

For a check, git works on a scratch copy of the index and writes objects to a scratch store. So the
index and the working tree can be turned into trees like any commit's, and the repository is left as it was.
"""

import io
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ratchet_gate.errors import GateError

# A user's settings must neither change the verdict nor make git write into the repository.
_SETTINGS = (
    f"core.attributesFile={os.devnull}",
    f"core.hooksPath={os.devnull}",
    "core.looseCompression=0",
    "core.safecrlf=false",
    "core.splitIndex=false",
)
_REGULAR_FILE = "100"  # how its mode starts, as against a symlink's or a submodule's
_TREE_ENTRY = re.compile(r"(...)... \w+ (\w+)\t([^\0]+)\0")


@dataclass(frozen=True)
class Edit:
    """A changed file's path before and after. None on the side where it does not exist."""

    old: str | None
    new: str | None


@dataclass(frozen=True)
class Commit:
    id: str
    date: str
    parent: str  # the first; empty for a root


@dataclass(frozen=True)
class Repository:
    root: Path
    env: Mapping[str, str]
    _blobs: dict[str, bytes] = field(default_factory=dict)

    def run(self, *args: str, stdin: bytes = b"", may_find_nothing: bool = False) -> bytes:
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        # Files, not pipes: git can then work on while another thread holds the interpreter.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
            given.write(stdin)
            given.seek(0)
            command = ["git", *settings, *args]
            done = subprocess.run(
                command, cwd=self.root, env=self.env, stdin=given, stdout=output, stderr=subprocess.PIPE
            )
            if done.returncode == 0 or (may_find_nothing and done.returncode == 1):
                output.seek(0)
                return output.read()
        raise GateError(f"git {args[0]} failed: {' '.join(os.fsdecode(done.stderr).split())}")

    def line(self, *args: str, may_find_nothing: bool = False) -> str:
        return os.fsdecode(self.run(*args, may_find_nothing=may_find_nothing)).removesuffix("\n")

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def git_path(self, name: str) -> Path:
        return self.root / self.line("rev-parse", "--git-path", name)

    def commit(self, ref: str) -> str:
        """The commit that `ref` names, or an empty string."""
        try:
            commit = self.line("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except GateError:
            return ""
        return commit if commit.isalnum() else ""  # git also accepts `a..b` and `^a`

    def merge_base(self, one: str, *others: str) -> str:
        """With several others, as if they had been merged."""
        return self.line("merge-base", one, *others, may_find_nothing=True)

    def parents(self, ref: str) -> list[str]:
        """From the commit itself, since a shallow clone hides them from other commands."""
        header = self.line("cat-file", "commit", ref).partition("\n\n")[0]
        return re.findall(r"^parent (\w+)$", header, re.MULTILINE)

    def first_parents(self, number: int) -> list[Commit]:
        """The last commits of HEAD's own line, oldest first."""
        listing = self.line("rev-list", "--first-parent", "--reverse", f"-{number}", "--format=%H %cI %P", "HEAD", "--")
        return [Commit(*[*row.split(), ""][:3]) for row in listing.split("\n")[1::2]]

    def incoming_commits(self) -> list[str]:
        """The other parents of the merge that is being committed. A clean merge names them only in the environment."""
        if (merge_head := self.git_path("MERGE_HEAD")).exists():
            return merge_head.read_text(encoding="ascii").split()
        return [name.removeprefix("GITHEAD_") for name in self.env if name.startswith("GITHEAD_")]

    def is_shallow(self) -> bool:
        return self.line("rev-parse", "--is-shallow-repository") == "true"

    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", "--stdin")

    def has_conflicts(self) -> bool:
        return bool(self.run("ls-files", "--unmerged"))

    def ignores(self, path: str) -> bool:
        return bool(self.run("check-ignore", "--", path, may_find_nothing=True))

    def index_tree(self) -> str:
        return self.line("write-tree", "--missing-ok")

    def working_tree(self, wanted: Callable[[str], bool]) -> str:
        """Stage the `wanted` unstaged and untracked files in the scratch index, and give its tree."""
        listed = self.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        files = dict.fromkeys(path for path in listed if (self.root / path).is_file())
        others = (path for path in listed if path not in files and not path.endswith("/"))  # "x/" is a repository
        self.run("update-index", "--force-remove", "-z", "--stdin", stdin=_terminated(others))
        self.run("update-index", "--add", "--replace", "-z", "--stdin", stdin=_terminated(filter(wanted, files)))
        return self.index_tree()

    def files(self, tree: str) -> dict[str, str]:
        """The blob id of each regular file."""
        listing = os.fsdecode(self.run("ls-tree", "-r", "-z", tree))
        return {path: blob for mode, blob, path in _TREE_ENTRY.findall(listing) if mode == _REGULAR_FILE}

    def edits(self, before: str, after: str) -> list[Edit]:
        # -l0: by default git gives up on finding renames in a large change.
        fields = iter(self.fields("diff-tree", "-r", "--raw", "-z", "-M", "-l0", before, after))
        edits = []
        for entry in fields:
            old_mode, new_mode, _, _, status = entry[1:].split()
            old = next(fields)
            new = next(fields) if status.startswith("R") else old
            was_file, is_file = old_mode.startswith(_REGULAR_FILE), new_mode.startswith(_REGULAR_FILE)
            if was_file or is_file:
                edits.append(Edit(old if was_file else None, new if is_file else None))
        return edits

    def blobs(self, ids: Iterable[str]) -> Mapping[str, bytes]:
        """At least these blobs, by id. Each is read once."""
        if request := "".join(f"{blob}\n" for blob in set(ids) - self._blobs.keys()):
            output = io.BytesIO(self.run("cat-file", "--batch", "--buffer", stdin=request.encode()))
            for header in output:
                blob, *_, size = header.decode().split()
                if size == "missing":
                    raise GateError(f"git has no object {blob}. Run `git fetch`, or `git fsck` to see the damage.")
                self._blobs[blob] = output.read(int(size))
                output.readline()
        return self._blobs

    def stage(self, path: str) -> None:
        self.run("update-index", "--add", "--", path)

    def fetch(self, refspecs: Iterable[str], *options: str) -> None:
        try:
            self.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", "origin", *refspecs)
        except GateError as error:
            raise GateError(
                f"{error} Set `fetch-depth: 0` in actions/checkout, so that nothing need be fetched."
            ) from None

    def paths_with(self, attributes: Iterable[str], tree: str, paths: Iterable[str]) -> set[str]:
        """Those of `paths` for which `tree` sets one of the attributes."""
        # `check-attr --source` needs git 2.40, so the tree goes through an index of its own.
        own = Repository(self.root, {**self.env, "GIT_INDEX_FILE": self.env["GIT_INDEX_FILE"] + "-attributes"})
        own.run("read-tree", tree)
        fields = own.fields("check-attr", "--cached", "--stdin", "-z", *attributes, stdin=_terminated(paths))
        return {path for path, value in zip(fields[::3], fields[2::3], strict=True) if value in ("set", "true")}


def _terminated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def find_repository(directory: Path) -> Repository:
    """The real one, for the commands that stage or fetch."""
    if not shutil.which("git"):
        raise GateError("git was not found. Install it, or add it to PATH.")
    env = {**os.environ, "GIT_ATTR_NOSYSTEM": "1"}
    if "GIT_WORK_TREE" not in env:
        env.pop("GIT_DIR", None)  # set for hooks in a linked worktree; git would take a subdirectory for the root
    try:
        return Repository(Path(Repository(directory, env).line("rev-parse", "--show-toplevel")), env)
    except (GateError, OSError) as error:
        raise GateError(f"Run this inside a git working tree ({error}).") from None


@contextmanager
def open_repository(directory: Path) -> Iterator[Repository]:
    real = find_repository(directory)
    with tempfile.TemporaryDirectory(prefix="ratchet-gate-") as scratch:
        index, objects = Path(scratch, "index"), Path(scratch, "objects")
        if (real_index := real.git_path("index")).exists():
            shutil.copy2(real_index, index)  # with its time, which git needs to trust the cached file times
        (objects / "info").mkdir(parents=True)
        (objects / "info" / "alternates").write_bytes(os.fsencode(real.git_path("objects")))
        yield Repository(real.root, {**real.env, "GIT_INDEX_FILE": str(index), "GIT_OBJECT_DIRECTORY": str(objects)})
