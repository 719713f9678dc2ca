"""The fixed files, in memory and as a snapshot, before anything is written."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import decode_source

from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import rewrite, soundness, undo
from ratchet_gate.git.change import Snapshot
from ratchet_gate.git.patches import Files, with_files
from ratchet_gate.pipeline.code_change import CodeChange
from ratchet_gate.pipeline.job import Job
from ratchet_gate.plan import Step
from ratchet_gate.python.facts.facts import Facts


@dataclass(frozen=True)
class Draft:
    job: Job  # whose later snapshot holds the files
    originals: Mapping[str, bytes]  # as they are on disk
    files: Files
    origins: Mapping[str, Sequence[int]]  # for each line of a file, its number on disk

    @cached_property
    def facts(self) -> Facts:
        return CodeChange(self.job, ()).facts()

    def line_on_disk(self, path: str, number: int) -> int:
        origins = self.origins.get(path)
        return origins[min(number, len(origins)) - 1] if origins else number

    def after(self, steps: Iterable[Step]) -> "Draft":
        """Raises UnreadableError if a file would be unsound, or must not be written."""
        by_path = defaultdict(list)
        for step in dict.fromkeys(steps):
            by_path[step.position[0]].append(step)
        originals = dict(self.originals)
        origins = dict(self.origins)
        files: dict[str, bytes | None] = {}
        for path, own_steps in by_path.items():
            if path not in originals:
                originals[path] = self._original(path)
            if any(step.action == "delete file" for step in own_steps):
                files[path] = None
                continue
            data = self.files.get(path) or originals[path]
            files[path], numbers = self._rewritten(path, data, own_steps)
            origins[path] = [self.line_on_disk(path, number) for number in numbers]
        return Draft(self._job_with(files), originals, {**self.files, **files}, origins)

    def _rewritten(self, path: str, data: bytes, steps: list[Step]) -> tuple[bytes, list[int]]:
        module = self.facts.codebase.module(path)
        try:
            new, numbers = rewrite.rewritten(data, module, steps)
            soundness.require_sound(module, new)
        except (UnreadableError, ValueError, SyntaxError) as error:
            raise UnreadableError(f"{path} could not be rewritten: {error}") from None
        return new, numbers

    def _job_with(self, files: Files) -> Job:
        change = self.job.change
        tree = with_files(self.job.repository, change.after.tree, files)
        after = Snapshot(self.job.repository, tree, change.after.unread)
        others = tuple(replace(each, after=after) for each in change.from_other_parents)
        return replace(self.job, change=replace(change, after=after, from_other_parents=others))

    def _original(self, path: str) -> bytes:
        """It is taken from disk, where its line ends may be other than git's."""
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
        undo.require_restorable(self.job.repository, path, data)
        return data
