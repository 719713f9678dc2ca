"""What the detectors are run on, and what comes of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.git.repository import Repository
from ratchet_gate.manifests.formats import is_manifest
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.ignores import Ignore
from ratchet_gate.result import Finding, Skipped
from ratchet_gate.sources import Sources


@dataclass(frozen=True, eq=False)
class Job:
    """A change, and how it is to be judged."""

    change: Change
    config: Config
    notes: Sequence[str] = ()  # on how the change and the configuration were chosen
    only: Sequence[str] = ()  # the files and folders to report on; all if empty
    focus: Collection[str] = ()  # if any, the only files whose code is judged; all are counted
    gives_credit: bool = False  # whether to find what the change removes too
    shows_hidden: bool = False  # whether to keep the findings that others hide, as a baseline must

    @property
    def repository(self) -> Repository:
        return self.change.after.repository

    @cached_property
    def before(self) -> Sources:
        return Sources(self.change.before, self.config.exclude, is_manifest)

    @cached_property
    def after(self) -> Sources:
        return Sources(self.change.after, self.config.exclude, is_manifest)

    @property
    def is_audit(self) -> bool:
        return self.change.scope == "all"

    def is_wanted(self, path: str) -> bool:
        return not self.only or any(paths.is_within(path, folder) for folder in self.only)

    @property
    def changed_paths(self) -> Collection[str]:
        """Those that may lead to a finding, or to credit."""
        return self.change.paths if self.gives_credit else self.change.written

    def judges_code_in(self, path: str) -> bool:
        return (not self.focus or path in self.focus) and self.is_wanted(path)


@dataclass
class Detected:
    """What the detectors found, before any waiver."""

    findings: list[Finding] = field(default_factory=list)
    # These are old or outside the paths, but the baseline's entries for them must not go to others.
    unreported: list[Finding] = field(default_factory=list)
    resolved: list[Finding] = field(default_factory=list)  # what the change removes
    ignores: dict[str, list[Ignore]] = field(default_factory=dict)
    old_ignores: list[Ignore] = field(default_factory=list)  # of the changed files, as they were
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Detected") -> None:
        self.findings += other.findings
        self.unreported += other.unreported
        self.resolved += other.resolved
        for path, ignores in other.ignores.items():  # a script may hold a manifest
            self.ignores[path] = self.ignores.get(path, []) + ignores
        self.old_ignores += other.old_ignores
        self.skipped += other.skipped
        self.notes += other.notes
