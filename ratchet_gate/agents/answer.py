"""Check the working tree for one event, and say what to tell the agent and its user."""

from dataclasses import replace
from pathlib import Path

from ratchet_gate import engine
from ratchet_gate.agents.model import Answer, Event
from ratchet_gate.formats import agent as wording
from ratchet_gate.git.repository import open_repository
from ratchet_gate.result import Result

_SILENCE = Answer()


def answer_to(event: Event, mode: str | None, fail_on: str | None) -> Answer:
    directory = event.directory.resolve()
    if not _is_in_repository(directory) or mode == "off" or not _needs_check(event):
        return _SILENCE
    # Not `open_job`: an edit elsewhere must neither cost a snapshot nor hear of bad settings here.
    with open_repository(directory) as repository:
        edited = ""
        if event.kind == "edit":
            edited = _path_within(repository.root, event.file)
            if not edited:
                return _SILENCE
        change = engine.change_in(repository, "worktree")
        job = engine.job_for(change, mode, fail_on)
        if job.config.mode == "off":
            return _SILENCE
        if event.kind == "start":
            return Answer(for_agent=wording.briefing(job.config))
        result = engine.judge(replace(job, focus=edited))
    if event.kind == "edit":
        return _after_edit(_part_about(edited, result))
    return _at_stop(result)


def _is_in_repository(directory: Path) -> bool:
    folders = [directory, *directory.parents]
    return any((folder / ".git").exists() for folder in folders)


def _needs_check(event: Event) -> bool:
    if event.kind == "stop":
        return not event.was_sent_back  # only once, or it might never stop
    return event.kind != "other"


def _path_within(root: Path, file: Path | None) -> str:
    """The file's path in the repository. It is empty if the tool wrote no file there."""
    if file is None:
        return ""
    file = file.resolve()
    root = root.resolve()
    if root not in file.parents:
        return ""
    return file.relative_to(root).as_posix()


def _part_about(path: str, whole: Result) -> Result:
    """What concerns one file, together with the totals of the whole change."""
    findings = [each for each in whole.findings if each.path == path or each.about == "total"]
    skipped = [each for each in whole.skipped if each.path == path]
    return replace(whole, findings=tuple(findings), skipped=tuple(skipped), notes=())


def _after_edit(result: Result) -> Answer:
    if not (result.findings or result.skipped or _is_over_advised_limit(result)):
        return _SILENCE
    report = wording.report(result)
    # Not `result.blocked`: a malformed manifest may only be half written.
    if any(result.blocks(finding) for finding in result.findings):
        return Answer(for_agent=report, block_reason=wording.blockers(result))
    return Answer(for_agent=report)


def _is_over_advised_limit(result: Result) -> bool:
    """In advise mode, going over a limit is no finding."""
    if result.mode != "advise" or not result.budget:
        return False
    return any(total.used > total.limit for total in result.budget.values())


def _at_stop(result: Result) -> Answer:
    if result.blocked:
        report = wording.report(result)
        return Answer(block_reason=f"{report}\nThat is blocked. {wording.way_out(result)}")
    if result.findings or result.skipped or result.notes:
        # Telling the agent would make it go on, so what does not block goes to the user.
        return Answer(for_user=wording.report(result))
    return _SILENCE
