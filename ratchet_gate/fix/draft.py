"""The fixed files, in memory and as a snapshot, before anything is written."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from importlib.util import decode_source

from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import rewrite, soundness
from ratchet_gate.git.change import Snapshot
from ratchet_gate.git.patches import with_files
from ratchet_gate.pipeline.code_change import CodeChange
from ratchet_gate.pipeline.job import Job
from ratchet_gate.pipeline.runner import facts_of
from ratchet_gate.plan import Step
from ratchet_gate.python.facts.facts import Facts

Files = Mapping[str, bytes | None]  # None for a file that is deleted


class Draft:
    def __init__(self, job: Job, originals: Mapping[str, bytes], files: Files) -> None:
        self.job = job  # whose later snapshot holds the files
        self.originals = originals  # as they are on disk
        self.files = files

    @cached_property
    def facts(self) -> Facts:
        return facts_of(CodeChange(self.job, ()).side)

    def rewrite(self, steps: Iterable[Step]) -> Files:
        """Gives the files that the steps change. Raises UnreadableError if one would be unsound."""
        by_path = defaultdict(list)
        for step in dict.fromkeys(steps):
            by_path[step.position[0]].append(step)
        files: dict[str, bytes | None] = {}
        for path, own_steps in by_path.items():
            data = self._content(path)
            if any(step.action == "delete file" for step in own_steps):
                files[path] = None
                continue
            module = self.facts.codebase.module(path)
            try:
                files[path] = new = rewrite.rewritten(data, module, own_steps)
                soundness.require_sound(module, new)
            except (UnreadableError, ValueError, SyntaxError) as error:
                raise UnreadableError(f"{path} could not be rewritten: {error}") from None
        return files

    def with_files(self, files: Files) -> "Draft":
        change = self.job.change
        tree = with_files(self.job.repository, change.after.tree, files)
        after = Snapshot(self.job.repository, tree, change.after.unread)
        others = tuple(replace(each, after=after) for each in change.from_other_parents)
        job = replace(self.job, change=replace(change, after=after, from_other_parents=others))
        first_touched = {path: self._content(path) for path in files if path not in self.files}
        return Draft(job, {**self.originals, **first_touched}, {**self.files, **files})

    def _content(self, path: str) -> bytes:
        """It is taken from disk, where its line ends may be other than git's."""
        if path in self.files:
            return self.files[path] or b""
        file = self.job.repository.root / path
        if not all(os.access(each, os.W_OK) for each in (file, file.parent)):
            raise UnreadableError(f"{path} cannot be written")
        data = file.read_bytes()
        try:
            is_as_checked = decode_source(data) == self.facts.codebase.module(path).text
        except (SyntaxError, UnicodeError):
            is_as_checked = False
        if not is_as_checked:
            raise UnreadableError(f"{path} is not on disk as it was checked")
        return data
