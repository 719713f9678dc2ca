"""What the gate asks of a repository, and how it opens one.

For a check, git works on a scratch copy of the index and writes objects to a scratch store. So the
index and the working tree can be turned into trees like any commit's, and the repository is left
as it was.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ratchet_gate.errors import GateError
from ratchet_gate.git.blobs import Blobs
from ratchet_gate.git.command import Git, nul_terminated
from ratchet_gate.git.trees import REGULAR_FILE, Listings


class Commit(NamedTuple):
    id: str
    date: str
    parent: str  # the first; empty for a root


@dataclass(frozen=True)
class Repository(Git):
    copy_of: "Repository | None" = None  # if it has a scratch index and object store
    is_partial_clone: bool = False

    @property
    def real(self) -> "Repository":
        """The one to stage in, or fetch into."""
        return self.copy_of or self

    def git_path(self, name: str) -> Path:
        return self.root / self.line("rev-parse", "--git-path", name)

    def hooks_folder(self) -> Path:
        values = self.line("config", "--type=path", "--get-all", "core.hooksPath").split("\n")
        values.pop()  # the one that the gate itself passes to every command
        if values:
            return self.root / values[-1]
        return self.root / self.line("rev-parse", "--git-common-dir") / "hooks"

    def worktrees(self) -> list[Path]:
        rows = self.line("worktree", "list", "--porcelain").split("\n")
        return [Path(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree ")]

    def is_shallow(self) -> bool:
        return self.line("rev-parse", "--is-shallow-repository") == "true"

    def ignores(self, path: str) -> bool:
        return bool(self.run("check-ignore", "--", path, may_find_nothing=True))

    @cached_property
    def staged_blobs(self) -> dict[str, str]:
        """The blob id of each regular file in the real index."""
        blobs = {}
        for row in self.real.fields("ls-files", "--stage", "-z"):
            entry, _, path = row.partition("\t")  # "MODE ID STAGE\tPATH"
            if entry.startswith(REGULAR_FILE):
                blobs[path] = entry.split()[1]
        return blobs

    def edited_since(self, tree: str) -> set[str]:
        """Gives the tracked paths that may be other on disk than in a tree."""
        return set(self.fields("diff-index", "--name-only", "-z", tree, "--"))

    def stage(self, path: str) -> None:
        self.run("update-index", "--add", "--", path)

    def fetch(self, refspecs: Iterable[str], *options: str) -> None:
        command = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        try:
            self.run(*command, *options, "--", "origin", *refspecs)
        except GateError as error:
            cure = "Set `fetch-depth: 0` in actions/checkout, so that nothing need be fetched."
            raise GateError(f"{error} {cure}") from None

    # Commits

    def commit(self, ref: str) -> str:
        """Gives the commit that `ref` names, or an empty string."""
        try:
            commit = self.line("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except GateError:
            return ""
        return commit if commit.isalnum() else ""  # git also accepts `a..b` and `^a`

    def merge_base(self, one: str, *others: str) -> str:
        """Gives the last common ancestor, or an empty string. Several others count as merged."""
        return self.line("merge-base", one, *others, may_find_nothing=True)

    def merge_bases(self, one: str, others: Iterable[str]) -> list[str]:
        """Gives the newest commits in the history of `one` that any of the others has."""
        return self.line("merge-base", "--all", one, *others, may_find_nothing=True).split()

    def remote_branches(self) -> dict[str, str]:
        """Gives the commit of each, by a name such as `origin/main` or `origin/HEAD`."""
        row_format = "--format=%(refname:lstrip=2) %(objectname)"
        rows = self.line("for-each-ref", row_format, "refs/remotes").splitlines()
        return dict(row.split(" ") for row in rows)

    def has_path(self, tree: str, wanted: list[str]) -> bool:
        """Whether a tree has one of these, as a file of any kind, a folder or a submodule."""
        return bool(self.run("--literal-pathspecs", "ls-tree", "--full-tree", tree, "--", *wanted))

    def remotes(self) -> list[str]:
        return self.line("remote").splitlines()

    def newest_pushed(self) -> list[str]:
        """Gives the commits of any remote on which HEAD's unpushed commits build."""
        rows = self.line("rev-list", "--boundary", "HEAD", "--not", "--remotes", "--").split()
        boundary = [row.removeprefix("-") for row in rows if row.startswith("-")]
        if not boundary:
            return []
        return self.line("merge-base", "--independent", *boundary).split()

    def parents(self, ref: str) -> list[str]:
        # They are read from the commit itself: a shallow clone hides them from other commands.
        header, _, _ = self.line("cat-file", "commit", ref).partition("\n\n")
        return re.findall(r"^parent (\w+)$", header, re.MULTILINE)

    def first_parents(self, number: int, only_unpushed: bool = False) -> list[Commit]:
        """Gives the last commits of HEAD's own line, oldest first."""
        commits = []
        unwanted = ("--not", "--remotes") if only_unpushed else ()
        for row in self._log("%H %cI %P", "--first-parent", f"-{number}", "HEAD", *unwanted):
            commit, date, *parents = row.split()
            first_parent = parents[0] if parents else ""
            commits.append(Commit(commit, date, first_parent))
        return commits

    def subjects(self, start: str, end: str) -> list[str]:
        """Gives the id and first line of each commit in a range, oldest first."""
        return self._log("%H %s", f"{start}..{end}")

    def _log(self, row_format: str, *selection: str) -> list[str]:
        listing = self.line("rev-list", "--reverse", f"--format={row_format}", *selection, "--")
        return listing.split("\n")[1::2]  # git puts a line "commit ID" above each row

    def incoming_commits(self) -> list[str]:
        """Gives the other parents of the merge that is being committed."""
        merge_head = self.git_path("MERGE_HEAD")
        if merge_head.exists():
            return merge_head.read_text(encoding="ascii").split()
        # A clean merge names them only in the environment.
        return [name.removeprefix("GITHEAD_") for name in self.env if name.startswith("GITHEAD_")]

    # Trees and their files

    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", "--stdin")

    def paths_with(self, attributes: Iterable[str], tree: str, paths: Iterable[str]) -> set[str]:
        """Gives those of `paths` for which `tree` sets one of the attributes."""
        # `check-attr --source` needs git 2.40, so the tree goes through an index of its own.
        git = self.with_index_of(tree)
        if self.git_path("info/attributes").exists():  # no other clone has that file
            object_format = self.line("rev-parse", "--show-object-format")
            folder = self._scratch / f"git-{os.getpid()}"
            git = replace(git, env={**git.env, "GIT_DIR": str(folder), "GIT_WORK_TREE": "."})
            git.run("init", "--quiet", "--template=", f"--object-format={object_format}")
        values = git.attributes(["--cached", *attributes], paths)
        return {path for path, value in values if value in ("set", "true")}

    def attributes(self, options: Iterable[str], paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Gives each path with the value of each attribute that `options` name."""
        fields = self.fields("check-attr", "--stdin", "-z", *options, stdin=nul_terminated(paths))
        return zip(fields[0::3], fields[2::3], strict=True)

    def attributes_in_force(self, paths: Collection[str]) -> dict[str, dict[str, str]]:
        """Gives those that the user's own git applies to each path, from any of its files."""
        env = {name: value for name, value in self.real.env.items() if name != "GIT_ATTR_NOSYSTEM"}
        git = Git(self.root, env, settings=())
        fields = git.fields("check-attr", "--stdin", "-z", "--all", stdin=nul_terminated(paths))
        found: dict[str, dict[str, str]] = {path: {} for path in paths}
        for path, name, value in zip(fields[0::3], fields[1::3], fields[2::3], strict=True):
            if value != "unset":
                found[path][name] = value
        return found

    def with_index_of(self, tree: str) -> "Repository":
        index = self._scratch / f"index-{os.getpid()}"
        git = replace(self, env={**self.env, "GIT_INDEX_FILE": str(index)})
        git.run("read-tree", tree)
        return git

    def with_filter(self, name: str) -> "Repository":
        return replace(self, filters_off=tuple(each for each in self.filters_off if each != name))

    @cached_property
    def listings(self) -> Listings:
        return Listings(self)

    @cached_property
    def blobs(self) -> Blobs:
        fetcher = self.real if self.is_partial_clone else None
        return Blobs(self, self._scratch, fetcher)

    def reading_ahead(self, ids: Iterable[str]) -> AbstractContextManager[None]:
        """Has git read these blobs while the block runs."""
        return self.blobs.reading_ahead(ids)

    @property
    def _scratch(self) -> Path:
        return Path(self.env["GIT_OBJECT_DIRECTORY"]).parent


def find_repository(directory: Path) -> Repository:
    """Gives the real repository, for the commands that stage or fetch."""
    if not shutil.which("git"):
        raise GateError("git was not found. Install it, or add it to PATH.")
    env = {**os.environ, "GIT_ATTR_NOSYSTEM": "1"}
    if "GIT_WORK_TREE" not in env:
        # This is set for hooks in a linked worktree. Git would take a subdirectory for the root.
        env.pop("GIT_DIR", None)
    try:
        root = Git(directory, env).line("rev-parse", "--show-toplevel")
    except (GateError, OSError) as error:
        raise GateError(f"Run this inside a git working tree ({error}).") from None
    return Repository(Path(root), env)


@contextmanager
def open_repository(directory: Path) -> Iterator[Repository]:
    """Gives the repository with a scratch index and object store, which last for the block."""
    real = find_repository(directory)
    with scratch_folder() as scratch:
        index = scratch / "index"
        real_index = real.git_path("index")
        if real_index.exists():
            # The copy keeps its time, which git needs to trust the cached file times.
            shutil.copy2(real_index, index)

        objects = scratch / "objects"
        real_objects = real.git_path("objects")
        (objects / "info").mkdir(parents=True)
        (objects / "info" / "alternates").write_bytes(os.fsencode(real_objects))

        env = {**real.env, "GIT_INDEX_FILE": str(index), "GIT_OBJECT_DIRECTORY": str(objects)}
        is_partial_clone = any(real_objects.glob("pack/*.promisor"))
        filters = _filter_names(real)  # git would run them on data files that it only looks over
        yield Repository(real.root, env, filters, copy_of=real, is_partial_clone=is_partial_clone)


def _filter_names(git: Git) -> tuple[str, ...]:
    keys = git.line("config", "--name-only", "--get-regexp", r"^filter\.", may_find_nothing=True)
    names = re.findall(r"^filter\.(.+)\.\w+$", keys, re.MULTILINE)
    return tuple(dict.fromkeys(names))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="ratchet-gate-", ignore_cleanup_errors=True)
    try:
        with folder:
            yield Path(folder.name)
    finally:
        folder.cleanup()  # a signal may have cut the first try short
