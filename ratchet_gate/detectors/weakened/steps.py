"""A hook or CI step that is gone or can no longer fail, and a coverage floor that is lowered."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence

from ratchet_gate import paths
from ratchet_gate.detectors.model import CheckHit, SettingsDetector
from ratchet_gate.detectors.weakened.settings import ADVICE, at_its_cause
from ratchet_gate.git.change import Change
from ratchet_gate.suite import files
from ratchet_gate.suite.commands import GATE, Command
from ratchet_gate.suite.settings import Setting, Tools, tools_of
from ratchet_gate.suite.steps import Check, checks_in
from ratchet_gate.text import listed, quoted

_NARROWING = re.compile(
    r"""(?<!\S) (?: --(?:extend-)?(?:ignore|exclude|deselect|disable)[\w-]*
                  | -k | -m(?=\ .not) | --no-cov\b(?!-) )
        [=\ ]? (?: "[^"]*" | '[^']*' | [^-\s]\S* )?""",
    re.VERBOSE,
)
_TIGHTENING = re.compile(r"--strict\b|--mode=strict|--fail-on=(?:likely|heuristic)")
_FLOOR = re.compile(r"fail-under[= ]([\d.]+)")
_MAY_RUN_CHECKS = re.compile(r"(?i)(make|just|jenkins)file|noxfile\.py|.*\.(sh|mk|ya?ml)")
_RUNS_HOOKS = (GATE, "pre-commit", "prek")
# The surest come first.
_PAIRINGS: Sequence[Callable[[Check], Hashable]] = (
    lambda check: (check.name, check.command, check.place.path),
    lambda check: (check.name, check.command.text, check.place.path),
    lambda check: (check.name, check.command.tool, check.place.path),
    lambda check: check.command,
    lambda check: check.command.text,
    lambda check: (check.command.tool, check.command.why_harmless),
    lambda check: check.command.tool,
)


def find(changed: Sequence[str], change: Change) -> Iterator[CheckHit]:
    before = tools_of(change.before)
    after = tools_of(change.after)
    olds = [check for path in changed for check in checks_in(path, before)]
    news = [check for path in changed for check in checks_in(path, after)]
    unread = {edit.old for edit in change.edits if edit.new in after.faults}
    olds = [
        each for each in olds if not each.command.why_harmless and each.place.path not in unread
    ]
    for old_folder, folder in () if unread else files.folders_to_compare(changed, change):
        old_floors = _floors(before, old_folder, olds)
        yield from _on_floor(old_floors, _floors(after, folder, news), folder, change)
    pairs = _paired(olds, news)
    added = [each for each in news if not each.command.why_harmless]
    for old, new in pairs:
        if old.command.tool:
            yield from _on_kept(old, new, added, change)
    for old in olds:
        if old.command.tool:
            yield _on_removed(old, _heir_of(old, added, pairs, change))


def _paired(olds: list[Check], news: list[Check]) -> list[tuple[Check, Check]]:
    """Takes the pairs out of both lists."""
    pairs = []
    for key in _PAIRINGS:
        for old in list(olds):
            new = next((each for each in news if key(each) == key(old)), None)
            if new:
                pairs.append((old, new))
                olds.remove(old)
                news.remove(new)
    return pairs


def _on_kept(old: Check, new: Check, added: list[Check], change: Change) -> Iterator[CheckHit]:
    limits = [quoted(each) for each in _limits(new) if each not in _limits(old)]
    dropped = [quoted(each) for each in _demands(old) if each not in _demands(new)]
    lost_files = sorted(_files_given(old, change) - _files_given(new, change))
    if why := new.command.why_harmless:
        may_run_it = any(each.command.tool in (*_RUNS_HOOKS, old.command.tool) for each in added)
        fact = f"can no longer fail anything, because of {quoted(why)}"
        yield _hit("heuristic" if may_run_it else "likely", new, "cannot fail", fact)
    elif limits:
        yield _hit("heuristic", new, " ".join(limits), f"now has {listed(limits)}")
    elif dropped:
        yield _hit("heuristic", new, " ".join(dropped), f"no longer has {listed(dropped)}")
    elif lost_files and not added:
        yield _hit("heuristic", new, lost_files[0], f"is no longer given {lost_files[0]}")


def _files_given(check: Check, change: Change) -> set[str]:
    """Of the Python that a change keeps. A command that names none is given all."""
    kept = change.before.files.keys() & change.after.python_files
    if check.command.tool == "pytest":
        kept = {path for path in kept if paths.is_test(path) and "test" in paths.name(path)}
    named = [word.removeprefix("./").rstrip("/") for word in check.command.text.split()[1:]]
    given = {path for path in kept if any(paths.is_within(path, each) for each in named)}
    return kept if "." in named or not given else given


def _limits(check: Check) -> list[str]:
    """Each branch of an `exclude` is one."""
    found = _NARROWING.findall(check.command.text)
    for limit in check.limits:
        key, _, pattern = limit.partition(": ")
        if key == "exclude":
            branches = re.sub(r"\(\?x\)|[\s()^$]", "", pattern).split("|")
            found += [f"exclude: {each.rstrip('/')}" for each in branches]
        else:
            found.append(limit)
    return found


def _demands(check: Check) -> list[str]:
    return _TIGHTENING.findall(re.sub(" (?!-)", "=", check.command.text))


def _on_removed(old: Check, heir: str) -> CheckHit:
    hit = _hit("likely", old, "gone", "is gone, and no check is added in its place")
    if heir:
        hit = _hit("heuristic", old, "replaced", f"is gone, and {heir} may take its place")
    return hit._replace(is_removed=True)


def _heir_of(
    old: Check, added: list[Check], pairs: list[tuple[Check, Check]], change: Change
) -> str:
    """A new check, one that has moved there, another run of its tool, or an edited script."""
    heirs = list(added)
    for earlier, new in pairs:
        is_edited = new.command.tool == old.command.tool and new.command != earlier.command
        has_moved_in = earlier.place.path != new.place.path == old.place.path
        if (is_edited or has_moved_in) and not new.command.why_harmless:
            heirs.append(new)
    if old.command.tool == GATE:
        heirs = [each for each in heirs if each.command.tool in _RUNS_HOOKS]
    for path in change.after.files if not heirs else ():
        if files.holds_steps(path, change):
            checks = checks_in(path, tools_of(change.after))
            heirs += [each for each in checks if _gist(each.command) == _gist(old.command)]
    if old.command.tool == GATE and old.place.path not in files.HOOKS:  # anyone can skip a hook
        heirs = [each for each in heirs if each.place.path not in files.HOOKS]
    for heir in heirs:
        return f"{quoted(heir.command.text)} in {heir.place.path}"
    word = old.command.tool.encode(errors="replace")
    for path in change.written:
        if not _MAY_RUN_CHECKS.fullmatch(paths.name(path)) or files.holds_steps(path, change):
            continue
        if change.after.read(path).count(word) > change.old_content(path).count(word):
            return path
    return ""


def _gist(command: Command) -> Command:
    """Without its launcher, and without what stands for all files."""
    words = command.text.rpartition(command.tool or " ")[2].split()
    return command._replace(text=" ".join(each for each in words if each not in (".", "{posargs}")))


def _hit(grade: str, check: Check, loss: str, fact: str) -> CheckHit:
    kind = "hook" if check.place.path in files.HOOKS else "step"
    message = f"The {kind} that runs {quoted(check.command.text)} {fact}."
    return CheckHit(grade, check.place, check.name, loss, message, ADVICE)


def _floors(tools: Tools, folder: str, checks: Sequence[Check]) -> list[Setting] | None:
    """That of the settings, and the highest that a command gives."""
    of_pytest = tools.in_force("pytest", folder)
    of_coverage = tools.in_force("coverage", folder)
    if of_pytest is None or of_coverage is None:
        return None
    if "__cov_config" in of_pytest and not of_coverage:  # it names a file that is not read
        return None
    given = []
    for check in checks:
        for floor in () if check.command.why_harmless else _FLOOR.findall(check.command.text):
            given.append(Setting("--fail-under", floor, check.place))
    setting = of_pytest.get("__cov_fail_under") or of_coverage.get("report.fail_under")
    return [each for each in (setting, max(given, key=_number, default=None)) if each]


def _on_floor(
    olds: list[Setting] | None, news: list[Setting] | None, folder: str, change: Change
) -> Iterator[CheckHit]:
    """A floor may move between the settings and a command."""
    if not olds or news is None:
        return
    for end in (0, -1):
        was = _number(olds[end])
        now = _number(news[end]) if news else 0
        if now < was:
            setting = (news or olds)[end]
            symbol = setting.key.removeprefix("report.")
            message = f"The coverage floor is now {now:g}, and was {was:g}."
            hit = CheckHit("likely", setting.place, symbol, f"{now:g}", message, ADVICE)
            tool = "pytest" if symbol == "--cov-fail-under" else "coverage"
            in_force = (
                {} if symbol == "--fail-under" else tools_of(change.after).in_force(tool, folder)
            )
            yield hit if news else at_its_cause(hit, in_force or {}, change)
            return


def _number(floor: Setting) -> float:
    digits = re.search(r"\d+(\.\d+)?", "".join(floor.items()[-1:]))
    return float(digits[0]) if digits else 0


DETECTOR = SettingsDetector(tag="weakened", rule=find)
