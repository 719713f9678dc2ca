"""What a scan is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.change import Change
from ratchet_gate.layout import Layout
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.ignores import Ignore
from ratchet_gate.result import Finding, Skipped


@dataclass(frozen=True, eq=False)
class Job:
    change: Change
    config: Config
    only: Sequence[str] = ()  # the files and folders to report on; all if empty
    focus: str = ""  # the one file whose code is inspected, while all are counted

    @cached_property
    def before(self) -> Layout:
        return Layout(self.change.before, self.config.exclude)

    @cached_property
    def after(self) -> Layout:
        return Layout(self.change.after, self.config.exclude)

    @property
    def is_audit(self) -> bool:
        return self.change.scope == "all"

    def is_wanted(self, path: str) -> bool:
        return not self.only or any(paths.is_within(path, folder) for folder in self.only)

    def inspects(self, path: str) -> bool:
        return self.focus in ("", path) and self.is_wanted(path)


@dataclass
class Scan:
    findings: list[Finding] = field(default_factory=list)
    # Findings that are not reported, being old or outside the paths, but have a claim on the baseline.
    standing: list[Finding] = field(default_factory=list)
    ignores: dict[str, list[Ignore]] = field(default_factory=dict)
    old_ignores: list[Ignore] = field(default_factory=list)  # in the changed files, before the change
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
