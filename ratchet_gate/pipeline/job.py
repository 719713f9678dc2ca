"""What the detectors are run on, and what comes of it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.git.repository import Repository
from ratchet_gate.manifests.formats import is_manifest
from ratchet_gate.policy.config import Config
from ratchet_gate.policy.ignores import Ignore
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.result import Finding, Skipped
from ratchet_gate.sources import Sources
from ratchet_gate.suite import files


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
    has_baseline: bool = True  # if not, the one in the repository is not read
    does_without_extra: bool = False  # then `code` rules that cannot run are named, and no error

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

    def chooser(self, of_tests: bool) -> Callable[[str], bool]:
        """Tells the paths that the rules on tests may judge, or else those of the other rules."""
        if of_tests:
            return lambda path: files.is_test(path, self.change)
        return lambda path: self.config.scan_tests or not paths.is_test(path)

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
    old_ignores: dict[str, list[Ignore]] = field(default_factory=dict)  # of the changed files
    faults: set[Fault] = field(default_factory=set)  # in Python; they end up among the skipped
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Detected") -> None:
        self.findings += other.findings
        self.unreported += other.unreported
        self.resolved += other.resolved
        # One file may be read twice, as a script that holds a manifest is.
        for own, theirs in ((self.ignores, other.ignores), (self.old_ignores, other.old_ignores)):
            for path, ignores in theirs.items():
                known = {(each.comment.line, each.reason) for each in own.setdefault(path, [])}
                own[path] += [
                    each for each in ignores if (each.comment.line, each.reason) not in known
                ]
        self.faults |= other.faults
        # A setup.py is a manifest, code and a setting, and is named once.
        named = {each.path for each in self.skipped}
        self.skipped += [one for one in other.skipped if one.concerns_all or one.path not in named]
        self.notes += other.notes
