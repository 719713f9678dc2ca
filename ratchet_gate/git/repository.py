"""The only place that runs git.

For a check, git works on a scratch copy of the index and writes objects to a scratch store. So the
index and the working tree can be turned into trees like any commit's, and the repository is left as it was.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from ratchet_gate.errors import GateError
from ratchet_gate.git.blobs import BlobFiles

# A user's settings must neither change the verdict nor make git write into the repository.
_SETTINGS = (
    f"core.attributesFile={os.devnull}",
    f"core.hooksPath={os.devnull}",
    "core.looseCompression=0",
    "core.safecrlf=false",
    "core.splitIndex=false",
)
_REGULAR_FILE = "100"  # how its mode starts, as against a symlink's or a submodule's
_BLOBS_PER_READER = 300  # fewer are not worth a process of their own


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
    copy_of: "Repository | None" = None  # if it has a scratch index and object store
    is_partial_clone: bool = False
    _blob_files: BlobFiles = field(default_factory=BlobFiles, init=False)
    _last_listing: dict[str, dict[str, str]] = field(default_factory=dict, init=False)

    @property
    def real(self) -> "Repository":
        """The one to stage in, or fetch into."""
        return self.copy_of or self

    def run(self, *args: str, stdin: bytes = b"", may_find_nothing: bool = False) -> bytes:
        with tempfile.TemporaryFile() as output:
            with self._running(
                *args, stdin=stdin, output=output, may_find_nothing=may_find_nothing
            ):
                pass
            output.seek(0)
            return output.read()

    @contextmanager
    def _running(
        self, *args: str, stdin: bytes, output: IO[bytes], may_find_nothing: bool = False
    ) -> Iterator[None]:
        """With files, not pipes, git works on unattended while the block runs."""
        command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *args]
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            with subprocess.Popen(
                command,
                cwd=self.root,
                env=self.env,
                stdin=given,
                stdout=output,
                stderr=subprocess.PIPE,
            ) as git:
                yield
                _, errors = git.communicate()
        if git.returncode != 0 and not (may_find_nothing and git.returncode == 1):
            raise GateError(f"git {args[0]} failed: {' '.join(os.fsdecode(errors).split())}")

    def line(self, *args: str, may_find_nothing: bool = False) -> str:
        return os.fsdecode(self.run(*args, may_find_nothing=may_find_nothing)).removesuffix("\n")

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def git_path(self, name: str) -> Path:
        return self.root / self.line("rev-parse", "--git-path", name)

    def hooks_folder(self) -> Path:
        *theirs, _ours = self.line("config", "--type=path", "--get-all", "core.hooksPath").split(
            "\n"
        )
        return self.root / (
            theirs[-1] if theirs else Path(self.line("rev-parse", "--git-common-dir"), "hooks")
        )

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
        listing = self.line(
            "rev-list",
            "--first-parent",
            "--reverse",
            f"-{number}",
            "--format=%H %cI %P",
            "HEAD",
            "--",
        )
        return [Commit(*[*row.split(), ""][:3]) for row in listing.split("\n")[1::2]]

    def subjects(self, start: str, end: str) -> list[str]:
        """The id and first line of each commit in a range, oldest first."""
        return self.line("rev-list", "--reverse", "--format=%H %s", f"{start}..{end}", "--").split(
            "\n"
        )[1::2]

    def incoming_commits(self) -> list[str]:
        """The other parents of the merge that is being committed. A clean merge names them only in the environment."""
        if (merge_head := self.git_path("MERGE_HEAD")).exists():
            return merge_head.read_text(encoding="ascii").split()
        return [name.removeprefix("GITHEAD_") for name in self.env if name.startswith("GITHEAD_")]

    def is_shallow(self) -> bool:
        return self.line("rev-parse", "--is-shallow-repository") == "true"

    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", "--stdin")

    def ignores(self, path: str) -> bool:
        return bool(self.run("check-ignore", "--", path, may_find_nothing=True))

    def index_tree(self) -> str:
        try:
            return self.line("write-tree", "--missing-ok")
        except GateError:
            if not self.run("ls-files", "--unmerged"):
                raise
        raise GateError(
            "The index has unresolved conflicts. Resolve and `git add` them, or use --worktree."
        )

    def working_tree(self, wanted: Callable[[str], bool]) -> str:
        """Stage the `wanted` unstaged and untracked files in the scratch index, and give its tree."""
        listed = self.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        files = dict.fromkeys(path for path in listed if (self.root / path).is_file())
        others = [
            path for path in listed if path not in files and not path.endswith("/")
        ]  # "x/" is a repository
        if others:
            self.run("update-index", "--force-remove", "-z", "--stdin", stdin=_terminated(others))
        if added := list(filter(wanted, files)):
            self.run(
                "update-index", "--add", "--replace", "-z", "--stdin", stdin=_terminated(added)
            )
        return self.index_tree()

    def files(self, tree: str) -> dict[str, str]:
        """The blob id of each regular file, sorted by path."""
        if (
            self._last_listing
        ):  # trees differ little, and a difference is much quicker to read than a listing
            other, known = self._last_listing.popitem()
            files, fields = (
                known.copy(),
                iter(self.fields("diff-tree", "-r", "--raw", "-z", other, tree)),
            )
            for entry, path in zip(fields, fields, strict=True):
                _, mode, _, blob, _ = entry.split()
                if mode.startswith(_REGULAR_FILE):
                    files[path] = blob
                else:
                    files.pop(path, None)
            if next(reversed(files), None) != next(reversed(known), None):  # new paths stand last
                files = dict(sorted(files.items()))
        else:
            rows = (row.partition("\t") for row in self.fields("ls-tree", "-r", "-z", tree))
            files = {
                path: entry[len("100644 blob ") :]
                for entry, _, path in rows
                if entry.startswith(_REGULAR_FILE)
            }
        self._last_listing[tree] = files
        return files

    def edits(self, before: str, after: str) -> list[Edit]:
        # -l0: by default git gives up on finding renames in a large change.
        fields = iter(self.fields("diff-tree", "-r", "--raw", "-z", "-M", "-l0", before, after))
        edits = []
        for entry in fields:
            old_mode, new_mode, _, _, status = entry[1:].split()
            old = next(fields)
            new = next(fields) if status.startswith("R") else old
            was_file, is_file = (
                old_mode.startswith(_REGULAR_FILE),
                new_mode.startswith(_REGULAR_FILE),
            )
            if was_file or is_file:
                edits.append(Edit(old if was_file else None, new if is_file else None))
        return edits

    def blobs(self, ids: Collection[str]) -> Iterator[bytes]:
        """git reads each only once."""
        if self._blob_files.lacks(ids):
            with self.reading_ahead(ids):
                pass
        return self._blob_files.read(ids)

    @contextmanager
    def reading_ahead(self, ids: Iterable[str]) -> Iterator[None]:
        """Have git read these blobs, on every core, while the block runs."""
        wanted = self._blob_files.lacks(ids)
        if self.is_partial_clone and wanted:
            own = {file.parent.name + file.name for file in self._scratch.glob("objects/??/*")}
            self.real.fetch_missing(
                "".join(f"{blob}\n" for blob in wanted if blob not in own).encode()
            )
        lines = [f"{blob}\n".encode() for blob in wanted]
        step, files = max(len(lines) // (os.cpu_count() or 1) + 1, _BLOBS_PER_READER), []
        with ExitStack() as readers:
            for start in range(0, len(lines), step):
                file = readers.enter_context(
                    tempfile.NamedTemporaryFile(dir=self._scratch, delete=False)
                )
                request = b"".join(lines[start : start + step])
                readers.enter_context(
                    self._running("cat-file", "--batch", "--buffer", stdin=request, output=file)
                )
                files.append(Path(file.name))
            yield
        for path in files:
            self._blob_files.add(path)

    def fetch_missing(self, ids: bytes) -> None:
        """In one request, and for good. `cat-file` would ask for each alone, and keep it in the scratch store."""
        try:
            self.run(
                "pack-objects", "--quiet", "--stdout", "--window=0", "--compression=0", stdin=ids
            )
        except GateError as error:
            cure = "Check again when its remote can be reached."
            raise GateError(
                f"This partial clone lacks files that the check needs. {cure} ({error})"
            ) from None

    @property
    def _scratch(self) -> Path:
        return Path(self.env["GIT_OBJECT_DIRECTORY"]).parent

    def stage(self, path: str) -> None:
        self.run("update-index", "--add", "--", path)

    def fetch(self, refspecs: Iterable[str], *options: str) -> None:
        try:
            self.run(
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-recurse-submodules",
                *options,
                "--",
                "origin",
                *refspecs,
            )
        except GateError as error:
            raise GateError(
                f"{error} Set `fetch-depth: 0` in actions/checkout, so that nothing need be fetched."
            ) from None

    def paths_with(self, attributes: Iterable[str], tree: str, paths: Iterable[str]) -> set[str]:
        """Those of `paths` for which `tree` sets one of the attributes."""
        # `check-attr --source` needs git 2.40, so the tree goes through an index of its own.
        own = Repository(
            self.root,
            {**self.env, "GIT_INDEX_FILE": str(self._scratch / f"attributes-{os.getpid()}")},
        )
        own.run("read-tree", tree)
        fields = own.fields(
            "check-attr", "--cached", "--stdin", "-z", *attributes, stdin=_terminated(paths)
        )
        return {
            path
            for path, value in zip(fields[::3], fields[2::3], strict=True)
            if value in ("set", "true")
        }


def _terminated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def find_repository(directory: Path) -> Repository:
    """The real one, for the commands that stage or fetch."""
    if not shutil.which("git"):
        raise GateError("git was not found. Install it, or add it to PATH.")
    env = {**os.environ, "GIT_ATTR_NOSYSTEM": "1"}
    if "GIT_WORK_TREE" not in env:
        env.pop(
            "GIT_DIR", None
        )  # set for hooks in a linked worktree; git would take a subdirectory for the root
    try:
        return Repository(
            Path(Repository(directory, env).line("rev-parse", "--show-toplevel")), env
        )
    except (GateError, OSError) as error:
        raise GateError(f"Run this inside a git working tree ({error}).") from None


@contextmanager
def open_repository(directory: Path) -> Iterator[Repository]:
    real = find_repository(directory)
    with tempfile.TemporaryDirectory(prefix="ratchet-gate-") as scratch:
        index, objects = Path(scratch, "index"), Path(scratch, "objects")
        if (real_index := real.git_path("index")).exists():
            shutil.copy2(
                real_index, index
            )  # with its time, which git needs to trust the cached file times
        (objects / "info").mkdir(parents=True)
        real_objects = real.git_path("objects")
        (objects / "info" / "alternates").write_bytes(os.fsencode(real_objects))
        env = {**real.env, "GIT_INDEX_FILE": str(index), "GIT_OBJECT_DIRECTORY": str(objects)}
        yield Repository(real.root, env, real, any(real_objects.glob("pack/*.promisor")))
