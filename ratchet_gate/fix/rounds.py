"""Apply the fixes that fit together, check the result, and go on until none is left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ratchet_gate import engine
from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import returns, selection, tidy
from ratchet_gate.fix.conflicts import Conflicts
from ratchet_gate.fix.draft import Draft
from ratchet_gate.fix.unread import Unread
from ratchet_gate.pipeline.job import Job
from ratchet_gate.plan import Plan, with_needs_met
from ratchet_gate.result import Finding, Place, Result

_Plans = dict[Finding, Plan]


def is_in_git(job: Job) -> bool:
    """Whether it checks the index or a commit, which no fix changes."""
    return job.change.scope in ("staged", "range")


class Fixer:
    def __init__(self, job: Job, *, takes_risks: bool) -> None:
        self.plain = engine.judge(job)
        self.draft = Draft(job, {}, {}, {})  # the files to write
        self._untouched = self.draft
        self._takes_risks = takes_risks
        self._left_out: dict[Finding, str] = {}  # of the last round, each with the reason

    def fix_all(self) -> Result:
        """Gives the report on what remains."""
        result = self.plain
        fixed: list[Finding] = []
        while done := self._one_round(result.findings):
            fixed += done
            result = engine.judge(self.draft.job)
        notes = list(self._on_imports_that_stay())
        findings = []
        for finding in result.findings:
            if reason := self._left_out.get(finding):
                notes.append(f"The fix for `{finding.symbol}` was left out: {reason}.")
                finding = engine.unfixable(finding)
            findings.append(finding)
        return replace(
            result,
            findings=tuple(findings),
            fixed=tuple(fixed),
            notes=(*result.notes, *dict.fromkeys(notes)),
            blocks_until_staged=is_in_git(self._untouched.job) and self.plain.blocked,
        )

    @cached_property
    def _conflicts(self) -> Conflicts:
        return Conflicts(Unread(self._untouched.job.change.after, takes_risks=self._takes_risks))

    def _one_round(self, findings: Sequence[Finding]) -> list[Finding]:
        """Gives those that it has fixed."""
        self._left_out = {}
        plans = {}
        for finding in findings:
            if finding.plan and (finding.fixable or self._takes_risks):
                plans[finding] = finding.plan
                if reason := self._conflicts.with_plan(finding.plan):
                    self._left_out[finding] = reason
        groups = self._choose(plans)
        while groups:
            chosen = {finding: plan for group in groups for finding, plan in group.items()}
            try:
                draft = self._with_fixes(chosen)
            except UnreadableError:
                failures = [group for group in groups if self._fails(group)]
                groups = self._choose(plans) if failures else groups[:1]  # or they fail together
                continue
            done = list(map(self._as_on_disk, chosen))
            self.draft = draft
            return done
        return []

    def _choose(self, plans: _Plans) -> list[_Plans]:
        possible = {each: plan for each, plan in plans.items() if each not in self._left_out}
        ready = with_needs_met(possible)
        for finding in possible.keys() - ready.keys():
            self._left_out[finding] = "the unused code that uses it stays"
        return list(selection.compatible(ready, self.draft.facts.codebase)) if ready else []

    def _fails(self, group: _Plans) -> bool:
        """Then those that need no other are tried alone, and the rest wait for a later round."""
        try:
            self._with_fixes(group)
        except UnreadableError as error:
            waiting = [finding for finding, plan in group.items() if plan.needs]
            self._left_out |= dict.fromkeys(waiting or group, str(error))
            return True
        return False

    def _with_fixes(self, plans: _Plans) -> Draft:
        draft = self.draft
        steps = [step for plan in plans.values() for step in plan.steps]
        # To drop an import can leave another without a use, such as `TYPE_CHECKING`.
        while steps:
            edited = dict.fromkeys(step.position[0] for step in steps)
            before = draft.facts.codebase
            draft = draft.after(steps)
            steps = []
            for path in filter(draft.files.get, edited):
                old = before.module(path)
                new = draft.facts.codebase.module(path)
                steps += returns.needless_variables(old, new)
                steps += tidy.needless_imports(
                    old, new, draft.facts, self._conflicts, takes_risks=self._takes_risks
                )
        return draft

    def _on_imports_that_stay(self) -> Iterator[str]:
        for path in filter(self.draft.files.get, self.draft.files):
            old = self._untouched.facts.codebase.module(path)
            new = self.draft.facts.codebase.module(path)
            for line, names in tidy.left_without_use(old, new):
                for name in names:
                    stays = f"The import of `{name}` at {path}:{line.line} stays"
                    yield f"{stays}, though it has lost its use: it may matter in another way."

    def _as_on_disk(self, finding: Finding) -> Finding:
        """Earlier rounds have moved its lines."""
        line_on_disk = self.draft.line_on_disk
        related = [Place(each.path, line_on_disk(each.path, each.line)) for each in finding.related]
        return replace(
            finding,
            line=line_on_disk(finding.path, finding.line),
            end_line=line_on_disk(finding.path, finding.span[-1]),
            related=tuple(related),
        )
