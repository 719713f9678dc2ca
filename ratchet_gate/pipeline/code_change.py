"""The Python of a change, before and after, and the steps that run the detectors on it.

A step gives the same result in any process, whatever came before it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from ratchet_gate.detectors import COMPARING_TAGS, OTHER_TAGS, code_detectors
from ratchet_gate.detectors.model import CodeDetector
from ratchet_gate.git.renames import Edit
from ratchet_gate.manifests import script_block
from ratchet_gate.pipeline.job import Job
from ratchet_gate.pipeline.projects import Projects
from ratchet_gate.pipeline.runner import Found, Keyed, are_many, keys_in, run_detectors
from ratchet_gate.policy.ignores import Ignore, ignores_in, may_hold_ignores
from ratchet_gate.policy.waivers import by_place
from ratchet_gate.python.facts.codebase import Codebase, Index
from ratchet_gate.python.facts.facts import Facts, Newness
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.facts.lineage import Lineage
from ratchet_gate.python.facts.texts import Texts
from ratchet_gate.python.model import Position, Statement
from ratchet_gate.python.model.justifications import as_duplicate
from ratchet_gate.result import Place

_MANY_BYTES = 3_000_000  # of changed files


@dataclass
class StepResult:
    found: list[Found] = field(default_factory=list)
    ignores: dict[str, list[Ignore]] = field(default_factory=dict)
    faults: set[Fault] = field(default_factory=set)
    keys: list[Keyed] = field(default_factory=list)  # of all units, for the index
    touched: set[Position] = field(default_factory=set)  # those of them that are to be judged

    def add(self, other: "StepResult") -> None:
        self.found += other.found
        self.ignores |= other.ignores
        self.faults |= other.faults
        self.keys += other.keys
        self.touched |= other.touched


class CodeChange:
    def __init__(self, job: Job, edits: Sequence[Edit], of_tests: bool = False) -> None:
        """`edits` name only source files. With `of_tests`, the tests take the place of source."""
        self.job = job
        self.edits = edits
        self.of_tests = of_tests
        texts = Texts([job.change.after, job.change.before], job.chooser(of_tests))
        self.before = Codebase(job.before, texts)
        self.after = Codebase(job.after, texts)
        self.lineage = Lineage(self.before, self.after, edits)
        written = [edit.new for edit in edits if edit.new]
        self.judged_files = dict.fromkeys(filter(job.judges_code_in, written))
        self._projects = {each: Projects(each.sources) for each in (self.before, self.after)}
        self._ignores: dict[tuple[Codebase, str], list[Ignore]] = {}
        self._by_place: dict[tuple[Codebase, str], dict[Place, list[Ignore]]] = {}

    def touched(self) -> list[Statement]:
        return [unit for path in self.judged_files for unit in self.lineage.touched(path)]

    @cached_property
    def is_large(self) -> bool:
        size = sum(len(data) for _, data in self.after.snapshot.stream(self.judged_files))
        return size > _MANY_BYTES or are_many(self.touched(), self.after)

    def detectors(self, tags: Iterable[str]) -> list[CodeDetector]:
        """Those of these tags that judge this job. No other is loaded."""
        enabled = set(tags).difference(self.job.config.disable)
        detectors = code_detectors(enabled, self.of_tests)
        return [each for each in detectors if _is_due(each, self.job)]

    def facts(self, *, wants_old: bool = False) -> Facts:
        return self._facts(self.after, self.lineage, self._newness, wants_old)

    def old_facts(self, newness: Newness | None = None) -> Facts:
        """Those of the change that would take this one back."""
        return self._facts(self.before, self.lineage.undone, newness or self._newness, False)

    def _facts(
        self, codebase: Codebase, lineage: Lineage, newness: Newness, wants_old: bool
    ) -> Facts:
        def has_reason(unit: Statement, tag: str, line: int) -> bool:
            return config.ignore_comments and self._has_comment(codebase, unit.path, tag, line)

        config = self.job.config
        return Facts(
            codebase,
            lineage,
            self._projects[codebase],
            newness,
            has_reason,
            config.used_names,
            self.job.is_audit,
            codebase is self.before,
            wants_old,
        )

    def detect(self, files: Iterable[str], detectors: Sequence[CodeDetector]) -> StepResult:
        """The one step of a small job."""
        result = StepResult(faults=self.after.faults)
        units: list[Statement] = []
        for path in filter(self.judged_files.__contains__, files):
            if fault := self.after.module(path).fault:
                self.after.faults.add(Fault(path, fault))
            units += self.lineage.touched(path)
            result.ignores[path] = self.ignores(path)
        result.found = run_detectors(detectors, units, self.facts())
        return result

    def gather_keys(self, files: Sequence[str]) -> StepResult:
        """The first step of a large job, for its index."""
        self._free_memory()
        keys = keys_in(files, self.detectors(COMPARING_TAGS), self.facts())
        judged = [each for each in keys if each.position[0] in self.judged_files]
        touched = {each.position for each in judged if each.is_touched}
        return StepResult(faults=self.after.faults, keys=keys, touched=touched)

    def detect_without_index(self, files: Sequence[str]) -> StepResult:
        """A step of a large job that needs no other."""
        result = StepResult()
        for path in files:
            self._free_memory()  # the uses of one file's names can fill it
            result.add(self.detect([path], self.detectors(OTHER_TAGS)))
        return result

    def detect_with_index(self, batch: tuple[Sequence[Position], Index]) -> StepResult:
        """The second step of a large job: units that share keys, and their part of the index."""
        positions, self.after.index = batch
        found = []
        facts = self.facts()
        for _, in_one_file in groupby(sorted(positions), key=itemgetter(0)):
            if self._free_memory():
                facts = self.facts()
            units = list(map(self.after.statement_at, in_one_file))
            found += run_detectors(self.detectors(COMPARING_TAGS), units, facts)
        self.after.index = None
        return StepResult(found, faults=self.after.faults)

    def _newness(self, unit: Statement, tag: str, line: int) -> tuple[int, bool]:
        """Of equally new copies, one with a written reason is taken as the copy."""
        has_comment = self._has_comment(self.after, unit.path, tag, line)
        return self.lineage.novelty(unit), has_comment or bool(as_duplicate(unit))

    def _has_comment(self, codebase: Codebase, path: str, tag: str, line: int) -> bool:
        if (codebase, path) not in self._by_place:
            self._by_place[codebase, path] = by_place({path: self.ignores(path, codebase)})
        covering = self._by_place[codebase, path].get(Place(path, line), ())
        return any(ignore.waives(tag, line) for ignore in covering)

    def ignores(self, path: str, codebase: Codebase | None = None) -> list[Ignore]:
        """As the change leaves them, unless another codebase is given."""
        codebase = codebase or self.after
        if (codebase, path) not in self._ignores:
            self._ignores[codebase, path] = _ignores_of(path, codebase)
        return self._ignores[codebase, path]

    def _free_memory(self) -> bool:
        # Any other change pairs old and new statements across all its files, so it must keep them.
        is_cleared = self.job.is_audit and self.after.modules.clear_if_full()
        if is_cleared:
            self.lineage = Lineage(self.before, self.after, self.edits)
        return is_cleared


def _is_due(detector: CodeDetector, job: Job) -> bool:
    return not (detector.needs_finished_work and job.focus)


def _ignores_of(path: str, codebase: Codebase) -> list[Ignore]:
    if not may_hold_ignores(codebase.snapshot.read(path)):
        return []
    module = codebase.module(path)
    manifest_lines = script_block.lines_of(module.text)
    return ignores_in(each for each in module.comments() if each.line not in manifest_lines)
