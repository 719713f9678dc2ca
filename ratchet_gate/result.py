"""What a check returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ratchet_gate.plan import Plan

GRADES = ("certain", "likely", "heuristic")  # strongest first
MOST_RELATED = 20
# A removed check has its old place, where other code may stand now.
About = Literal["code", "file", "package", "total", "check", "removed check"]


def digest(*parts: str) -> str:
    """Baselines store this hash, so it can never change."""
    import hashlib  # slow to load, and a clean commit needs no hash

    data = "\0".join(parts).encode("utf-8", "backslashreplace")
    return hashlib.sha256(data).hexdigest()[:16]


def at_least(grade: str, floor: str) -> bool:
    return GRADES.index(grade) <= GRADES.index(floor)


@dataclass(frozen=True, order=True)
class Place:
    path: str
    line: int


@dataclass(frozen=True)
class Justification:
    """Words in the code that waive a finding, though they are no ignore comment."""

    by: Literal["docstring", "comment"]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Finding:
    tag: str
    grade: str
    path: str
    line: int
    symbol: str
    message: str
    advice: str
    related: tuple[Place, ...] = ()
    end_line: int = 0
    lines: int = 0  # about how many following the advice removes
    fix: Literal["safe", "unsafe"] | None = None
    plan: Plan | None = field(default=None, repr=False, compare=False)
    is_copy: bool = field(default=False, repr=False)  # of what stands at the first related place
    original_symbol: str = field(default="", repr=False)
    has_loose_shape: bool = field(default=False, repr=False)  # an edit elsewhere can change it
    hides: tuple[str, ...] = field(default=(), repr=False)  # these tags on its lines, if shown
    is_groundwork: bool = field(default=False, repr=False)  # a later commit may settle it
    only_warns: bool = field(default=False, repr=False)  # by its rule's own setting
    shape: str = field(default="", repr=False)  # the hash that a baseline entry matches
    excerpt: tuple[tuple[int, str], ...] = field(default=(), repr=False)  # numbered source lines
    justification: Justification | None = field(default=None, repr=False)
    about: About = field(default="code", repr=False)

    @property
    def fixable(self) -> bool:
        return self.fix == "safe"

    @property
    def is_of_check(self) -> bool:
        return self.about in ("check", "removed check")

    @property
    def fingerprint(self) -> str:
        """The same after reformatting, renaming locals or moving the code to another file."""
        return digest(self.tag, self.symbol, self.shape)

    @property
    def span(self) -> range:
        """The numbers of its lines."""
        return range(self.line, max(self.line, self.end_line) + 1)

    @property
    def original(self) -> Place | None:
        """Where the code stands that this is a copy of."""
        if self.is_copy and self.related:
            return self.related[0]
        return None


@dataclass(frozen=True)
class Waived:
    finding: Finding
    by: str
    reason: str
    has_fix: bool = field(default=False, repr=False)  # if it were not waived


@dataclass(frozen=True, order=True)
class Skipped:
    path: str
    reason: str
    is_malformed_manifest: bool = field(default=False, repr=False)
    concerns_all: bool = field(default=False, repr=False)  # and not just this file


@dataclass(frozen=True)
class Total:
    used: int
    limit: int


@dataclass(frozen=True, kw_only=True)
class Result:
    mode: str
    scope: str
    fail_on: str = "certain"
    allows_comments: bool = True
    findings: tuple[Finding, ...] = ()
    waived: tuple[Waived, ...] = ()
    budget: Mapping[str, Total] | None = None
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    resolved: tuple[Finding, ...] = ()  # the findings that the change removes
    fixed: tuple[Finding, ...] = ()  # by `--fix`
    undo: str | None = None  # the absolute path of the patch that takes those fixes back
    undo_command: str | None = None  # which applies it, in the repository's root
    # After `--fix`: whether what git holds, which is still unfixed, is blocked.
    blocks_until_staged: bool = field(default=False, repr=False)
    disabled: tuple[str, ...] = ()  # the tags that are off for this run alone
    warn: tuple[str, ...] = field(default=(), repr=False)  # the setting
    has_baseline: bool = field(default=True, repr=False)  # false with `--no-baseline`
    has_paths: bool = field(default=False, repr=False)  # whether only some were asked for
    has_earlier_commits: bool = field(default=False, repr=False)  # because of `base`
    # In an audit, the tags that have findings and that the baseline does not cover.
    uncovered: tuple[str, ...] = field(default=(), repr=False)
    # A commit on GitHub that has the copies' originals as they were checked, if one is known.
    github_commit: str = field(default="", repr=False)

    @property
    def blocked(self) -> bool:
        if self.blocks_until_staged:
            return True
        return any(map(self.blocks, self.findings)) or any(map(self.blocks, self.skipped))

    def blocks(self, item: Finding | Skipped) -> bool:
        """Whether this alone would block the change."""
        if self.mode != "strict":
            return False
        if isinstance(item, Skipped):
            return item.is_malformed_manifest
        return self.would_block_branch(item) and not (item.is_groundwork and self.scope == "staged")

    def would_block_branch(self, finding: Finding) -> bool:
        is_strong = self.mode == "strict" and at_least(finding.grade, self.fail_on)
        return is_strong and not self.only_warns(finding)

    def only_warns(self, finding: Finding) -> bool:
        """Whether it never blocks here, whatever the mode and `fail_on`."""
        return finding.only_warns or finding.tag in self.warn or finding.tag in self.uncovered
