"""Judge a change by the team's own rules."""

from collections.abc import Iterator, Sequence

from ratchet_gate.detectors.rule import TAG, Rule, code, files
from ratchet_gate.detectors.rule.matches import Match, matches_in, without_old
from ratchet_gate.errors import MissingExtraError
from ratchet_gate.git.renames import edits_of_links
from ratchet_gate.pipeline.job import Detected, Job
from ratchet_gate.policy.baseline import Entry
from ratchet_gate.policy.config import OWN_FILE, PYPROJECT
from ratchet_gate.policy.ignores import ignores_of_any_file
from ratchet_gate.result import Finding, Skipped, digest
from ratchet_gate.text import listed, quoted

_TO_ADD = (
    "Run `pip install ast-grep-py` where the gate is installed. For the commit hook, add "
    '`additional_dependencies: [".[rules]"]` to its entry, or run `ratchet-gate init -n 0`.'
)


def detect_by_rules(job: Job, baseline: Sequence[Entry]) -> Detected:
    detected = Detected()
    rules = list(job.config.rules)
    if job.config.code_rules and not code.is_installed():
        fault = f"The extra `rules` is missing, so {listed(job.config.code_rules)} cannot run."
        if not job.does_without_extra:
            raise MissingExtraError(f"{fault} {_TO_ADD}")
        settings = OWN_FILE if OWN_FILE in job.change.after.files else PYPROJECT
        detected.skipped.append(Skipped(settings, f"{fault} {_TO_ADD}", concerns_all=True))
        rules = [rule for rule in rules if rule.kind != "code"]
    _search([rule for rule in rules if rule.pattern], job, baseline, detected)
    on_files = [rule for rule in rules if not rule.pattern]
    if on_files and not job.is_audit:
        detected.findings += _on_files(on_files, job)
    return detected


def _on_files(rules: list[Rule], job: Job) -> Iterator[Finding]:
    change = job.change
    edits = change.edits + edits_of_links(job.repository, change.before.tree, change.after.tree)
    for rule in rules:
        for path, deed in files.breaches(rule, edits, change):
            if job.is_wanted(path) and not (rule.kind == "also" and job.focus):
                content = change.after.files.get(path, "") if rule.kind == "frozen" else ""
                shape = digest(rule.id, "" if rule.kind == "also" else path, content)
                message = f"This file is {deed}, which breaks the rule {rule.id}."
                yield _finding(rule, path, range(1, 2), message, shape)


def _search(rules: list[Rule], job: Job, baseline: Sequence[Entry], detected: Detected) -> None:
    change = job.change
    wanted = set(filter(job.judges_code_in, change.written))
    if job.is_audit:  # an entry for a file outside the paths must not go to one inside
        wanted |= {entry.path for entry in baseline if entry.tag == TAG} & change.written.keys()
    skipped: set[Skipped] = set()
    found = matches_in(rules, wanted, job.after, skipped)
    detected.skipped += [each for each in skipped if job.is_wanted(each.path)]
    for path in {match.path for match in found}:
        detected.ignores[path] = ignores_of_any_file(path, change.after.read(path))
        old_path = change.written[path] or path
        detected.old_ignores[old_path] = ignores_of_any_file(path, change.old_content(path))
    if found and not job.is_audit:
        broken = [rule for rule in rules if any(match.rule is rule for match in found)]
        olds = matches_in(broken, change.paths & change.before.files.keys(), job.before, set())
        found = without_old(found, olds, change.written)
    for match in found:
        to = detected.findings if job.is_wanted(match.path) else detected.unreported
        to.append(_on_match(match))


def _on_match(match: Match) -> Finding:
    rule = match.rule
    message = f"{quoted(match.code)} breaks the rule {rule.id}."
    excerpt = tuple((row, match.rows[row - 1]) for row in match.span)
    return _finding(rule, match.path, match.span, message, digest(rule.id, match.shape), excerpt)


def _finding(
    rule: Rule,
    path: str,
    span: range,
    message: str,
    shape: str,
    excerpt: tuple[tuple[int, str], ...] = (),
) -> Finding:
    return Finding(
        tag=TAG,
        grade="certain",
        path=path,
        line=span[0],
        end_line=span[-1],
        symbol=rule.id,
        message=message,
        advice=rule.why,
        shape=shape,
        excerpt=excerpt,
        about="code" if excerpt else "file",
        only_warns=rule.warn,
    )
