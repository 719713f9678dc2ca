"""Check the working tree for one event, and say what to tell the agent and its user."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ratchet_gate import engine
from ratchet_gate.agents.model import Agent, Answer, Event
from ratchet_gate.agents.places import repositories_of, root_of
from ratchet_gate.agents.unpushed import overruns_by_commit, with_unpushed_commits
from ratchet_gate.errors import GateError, failure_message
from ratchet_gate.formats import agent as wording
from ratchet_gate.formats.findings import blocking
from ratchet_gate.git.change import Change
from ratchet_gate.git.repository import open_repository
from ratchet_gate.pipeline.job import Job
from ratchet_gate.result import Result
from ratchet_gate.text import printable

_SILENCE = Answer()


@dataclass(frozen=True)
class _Request:
    agent: Agent
    event: Event
    mode: str | None
    fail_on: str | None
    room: int  # the bytes that a text about one repository may take


def answer_to(agent: Agent, event: Event, mode: str | None, fail_on: str | None) -> Answer:
    if mode == "off" or event.kind == "other":
        return _SILENCE
    repositories = repositories_of(event)
    answers = []
    for root, edited in repositories.items():
        is_obvious = len(repositories) == 1 and root == root_of(event.directories[0])
        heading = "" if is_obvious else printable(f"In the repository {root}:") + "\n"
        room = wording.MOST_BYTES // len(repositories) - len(heading.encode())
        try:
            answer = _answer_in(root, edited, _Request(agent, event, mode, fail_on, room))
        except (GateError, OSError) as error:  # the other repositories are still checked
            answer = Answer(for_user=wording.could_not_check(failure_message(error)))
        answers.append((heading, answer))
    return Answer(
        for_agent=_joined([(heading, each.for_agent) for heading, each in answers]),
        block_reason=_joined([(heading, each.block_reason) for heading, each in answers]),
        for_user=_joined([(heading, each.for_user) for heading, each in answers]),
    )


def _joined(parts: Sequence[tuple[str, str]]) -> str:
    return "\n".join(heading + text for heading, text in parts if text)


def _answer_in(root: Path, edited: Collection[str], request: _Request) -> Answer:
    kind = request.event.kind
    with open_repository(root) as repository:
        change = engine.change_in(repository, "worktree")
        job = _job_for(change, request)
        if kind in ("stop", "subagent stop"):
            return _at_stop(job, request)  # even if the mode is off, since a commit may have set it
        if job.config.mode == "off":
            return _SILENCE
        if kind == "start":
            return Answer(for_agent=wording.briefing(job.config))
        result = engine.judge(replace(job, focus=edited))
    return _after_edit(_part_about(edited, result), request)


def _job_for(change: Change, request: _Request) -> Job:
    return replace(engine.job_for(change, request.mode, request.fail_on), does_without_extra=True)


def _part_about(paths: Collection[str], whole: Result) -> Result:
    """What concerns some files, together with the totals of the whole change."""
    findings = [each for each in whole.findings if each.path in paths or each.about == "total"]
    skipped = [each for each in whole.skipped if each.path in paths or each.concerns_all]
    return replace(whole, findings=tuple(findings), skipped=tuple(skipped), notes=())


def _after_edit(result: Result, request: _Request) -> Answer:
    if not (result.findings or result.skipped or _is_over_advised_limit(result)):
        return _SILENCE
    room = request.room
    # Not `result.blocked`: a malformed manifest may only be half written.
    if not blocking(result):
        return Answer(for_agent=wording.report(result, room))
    if request.agent.can_block_edit:
        return Answer(wording.report(result, room), wording.blockers(result, room))
    return Answer(for_agent=wording.report(result, room, wording.is_blocked(result)))


def _is_over_advised_limit(result: Result) -> bool:
    """In advise mode, going over a limit is no finding."""
    if result.mode != "advise" or not result.budget:
        return False
    return any(total.used > total.limit for total in result.budget.values())


def _at_stop(job: Job, request: _Request) -> Answer:
    """Telling the agent would make it go on, so all that does not send it back goes to the user."""
    result = engine.judge(job)
    for_user = wording.for_user(result, _in_unpushed_commits(job, result, request), request.room)
    if not (result.blocked and request.event.may_send_back):
        return Answer(for_user=for_user)
    closing = wording.is_blocked(result)
    if request.event.kind == "subagent stop":
        closing += f" {wording.FOR_SUBAGENT}"
    return Answer(block_reason=wording.report(result, request.room, closing), for_user=for_user)


def _in_unpushed_commits(job: Job, told: Result, request: _Request) -> list[str]:
    """Each waiver, blocker, looser check and unchecked file that `told` lacks."""
    try:
        change = with_unpushed_commits(job.change)
        if not change:
            return []
        together = _job_for(change, request)
        result = engine.judge(together)
        overruns = _overruns_of_single_commits(together, result)
    except GateError as error:
        return [f"They could not be checked: {error}"]
    told_notes = wording.notes_for_user(told)
    items = [note for note in wording.notes_for_user(result) if note not in told_notes]
    known = {(finding.tag, finding.path, finding.line) for finding in told.findings}
    untold = [each for each in result.findings if (each.tag, each.path, each.line) not in known]
    items += wording.on_checks(untold, result)
    for finding in filter(result.blocks, untold):
        if finding.about != "total" and not finding.is_of_check:
            items.append(wording.describe_briefly(finding, result))
    skipped = [each for each in result.skipped if each not in told.skipped]
    return [*items, *overruns, *wording.unchecked(skipped)]


def _overruns_of_single_commits(together: Job, result: Result) -> list[str]:
    """A limit holds for one change, so commits that go over it only together are not named."""
    exceeded = {finding.symbol for finding in blocking(result) if finding.about == "total"}
    if not exceeded:
        return []
    items = []
    for commit, overrun in overruns_by_commit(together.repository, together.config):
        if overrun.symbol in exceeded:
            items.append(f"Commit {commit[:7]}: {wording.describe_briefly(overrun, result)}")
    return items
