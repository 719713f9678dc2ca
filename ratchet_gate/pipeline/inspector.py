"""Inspect a change's Python in batches. Any batch gives the same result in any process, whatever came before it."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, field

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.repository import Edit
from ratchet_gate.manifests import script_block
from ratchet_gate.pipeline.detection import TAGS, Found, detect, keys_in
from ratchet_gate.pipeline.job import Job
from ratchet_gate.pipeline.lineage import Lineage
from ratchet_gate.policy.ignores import Ignore, ignores_in, may_hold_ignores
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.facts.codebase import Codebase, Index
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.text.outline import Position, Statement


@dataclass
class Inspection:
    found: Found = field(default_factory=list)
    ignores: dict[str, list[Ignore]] = field(default_factory=dict)
    faults: set[Fault] = field(default_factory=set)
    keys: list[tuple[str, Position]] = field(default_factory=list)  # of every function
    subjects: set[Position] = field(
        default_factory=set
    )  # the functions that are yet to be compared

    def add(self, other: "Inspection") -> None:
        self.found += other.found
        self.ignores |= other.ignores
        self.faults |= other.faults
        self.keys += other.keys
        self.subjects |= other.subjects


class Inspector:
    def __init__(self, job: Job, edits: Sequence[Edit]) -> None:
        """`edits` name only source files."""
        self.job, self.edits = job, edits
        self.before = Codebase(job.before, scan_tests=job.config.scan_tests)
        self.after = Codebase(job.after, scan_tests=job.config.scan_tests)
        self.lineage = Lineage(self.before, self.after, edits)
        self.judged = {edit.new: None for edit in edits if edit.new and job.inspects(edit.new)}
        self.tags = TAGS.difference(job.config.disable)
        self._ignores: dict[str, list[Ignore]] = {}

    def inspect(self, files: Sequence[str], *, with_exists: bool) -> Inspection:
        valid = [path for path in files if path in self.judged and self._is_valid(path)]
        units = [unit for path in valid for unit in self.lineage.touched(path)]
        found = detect(
            units, self.after, self.tags if with_exists else self.tags - {"exists"}, self.newness
        )
        subjects = {unit.position for unit in units if unit.keyword == "def"}
        return Inspection(
            found,
            {path: self.ignores(path) for path in valid},
            self.after.faults,
            subjects=subjects,
        )

    def survey(self, files: Sequence[str]) -> Inspection:
        """The first pass of a large job: all but `exists`, and the keys for its index."""
        self._free_memory()
        inspection = self.inspect(files, with_exists=False)
        inspection.keys = keys_in(files, self.after) if "exists" in self.tags else []
        return inspection

    def compare(self, batch: tuple[Sequence[Position], Index]) -> Inspection:
        """The second pass: `exists`, on functions that share a key, with their part of the index."""
        self._free_memory()
        subjects, self.after.index = batch
        found = detect(
            list(map(self.after.statement_at, subjects)), self.after, ["exists"], self.newness
        )
        self.after.index = None
        return Inspection(found, faults=self.after.faults)

    def newness(self, unit: Statement) -> tuple[int, bool]:
        """Of equally new copies, one with a written reason is taken as the copy."""
        return self.lineage.novelty(unit), any(
            ignore.waives("exists", unit.line) for ignore in self.ignores(unit.path)
        )

    def ignores(self, path: str) -> list[Ignore]:
        if path not in self._ignores:
            self._ignores[path] = ignores_of(path, self.after)
        return self._ignores[path]

    def _is_valid(self, path: str) -> bool:
        module = self.after.module(path)
        try:
            syntax.require_valid(module)
        except UnreadableError as error:
            self.after.faults.add(Fault(path, str(error)))
            return False
        return bool(module.text)

    def _free_memory(self) -> None:
        # Any other change pairs old and new statements across all its files, and so must keep them.
        if self.job.is_audit and self.after.forget_if_large():
            self.lineage = Lineage(self.before, self.after, self.edits)
            gc.collect(0)  # the command turns collection off, so all that was dropped is young


def ignores_of(path: str, codebase: Codebase) -> list[Ignore]:
    if not may_hold_ignores(codebase.layout.snapshot.read(path)):
        return []
    module = codebase.module(path)
    manifest_lines = script_block.lines_of(module.text)
    return ignores_in(
        comment for comment in module.comments() if comment.line not in manifest_lines
    )
