"""A hook or CI step that is gone or can no longer fail, and a coverage floor that is lowered."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence

from ratchet_gate import paths
from ratchet_gate.detectors.model import CheckHit, SettingsDetector
from ratchet_gate.detectors.weakened.settings import ADVICE, is_kept
from ratchet_gate.git.change import Change
from ratchet_gate.suite import files
from ratchet_gate.suite.commands import GATE
from ratchet_gate.suite.settings import Setting, Tools, tools_of
from ratchet_gate.suite.steps import Check, checks_in
from ratchet_gate.text import listed, quoted

_NARROWING = re.compile(
    r"""(?<!\S) (?: --(?:extend-)?(?:ignore|exclude|deselect|disable)[\w-]* | -k | -m(?=\ .not) )
        [=\ ]? (?: "[^"]*" | '[^']*' | [^-\s]\S* )?""",
    re.VERBOSE,
)
_TIGHTENING = re.compile(r"--strict\b|--mode=strict|--fail-on=(?:likely|heuristic)")
_FLOOR = re.compile(r"fail-under[= ]([\d.]+)")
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
    folders = ["" if files.holds_steps(path) else paths.parent(path) for path in changed]
    for folder in dict.fromkeys(folders):
        if is_kept(folder, change) and not unread:
            yield from _on_floor(_floors(before, folder, olds), _floors(after, folder, news))
    pairs = _paired(olds, news)
    for old, new in pairs:
        if old.command.tool:
            yield from _on_kept(old, new)
    for old in olds:
        if old.command.tool:
            yield _on_removed(old, news, pairs)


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


def _on_kept(old: Check, new: Check) -> Iterator[CheckHit]:
    added = [quoted(each) for each in _limits(new) if each not in _limits(old)]
    dropped = [quoted(each) for each in _demands(old) if each not in _demands(new)]
    if why := new.command.why_harmless:
        yield _hit("likely", new, "cannot fail", f"can no longer fail, because of {quoted(why)}")
    elif added:
        yield _hit("heuristic", new, " ".join(added), f"now has {listed(added)}")
    elif dropped:
        yield _hit("heuristic", new, " ".join(dropped), f"no longer has {listed(dropped)}")


def _limits(check: Check) -> list[str]:
    """Each branch of an `exclude` is one."""
    found = _NARROWING.findall(check.command.text)
    for limit in check.limits:
        key, _, pattern = limit.partition(": ")
        branches = re.sub(r"\(\?x\)|[\s()^$]", "", pattern).split("|")
        found += [f"{key}: {each}" for each in branches] if key == "exclude" else [limit]
    return found


def _demands(check: Check) -> list[str]:
    return _TIGHTENING.findall(re.sub(" (?!-)", "=", check.command.text))


def _on_removed(old: Check, added: list[Check], pairs: list[tuple[Check, Check]]) -> CheckHit:
    """Another run of its tool takes its place if that is edited, or is just the same."""
    heirs = list(added)
    for earlier, new in pairs:
        may_cover_it = new.command.text != earlier.command.text or new.command == old.command
        if new.command.tool == old.command.tool and may_cover_it:
            heirs.append(new)
    heirs = [each for each in heirs if not each.command.why_harmless]
    if old.command.tool == GATE:
        heirs = [each for each in heirs if each.command.tool in _RUNS_HOOKS]
    if heirs:
        fact = f"is gone, and {quoted(heirs[0].command.text)} runs in {heirs[0].place.path}"
        hit = _hit("heuristic", old, "replaced", fact)
    else:
        hit = _hit("likely", old, "gone", "is gone, and no check is added in its place")
    return hit._replace(is_removed=True)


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
    given = []
    for check in checks:
        for floor in _FLOOR.findall(check.command.text):
            given.append(Setting("--fail-under", floor, check.place))
    setting = of_pytest.get("__cov_fail_under") or of_coverage.get("report.fail_under")
    return [each for each in (setting, max(given, key=_number, default=None)) if each]


def _on_floor(olds: list[Setting] | None, news: list[Setting] | None) -> Iterator[CheckHit]:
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
            yield CheckHit("likely", setting.place, symbol, f"{now:g}", message, ADVICE, not news)
            return


def _number(floor: Setting) -> float:
    digits = re.search(r"\d+(\.\d+)?", "".join(floor.items()[-1:]))
    return float(digits[0]) if digits else 0


DETECTOR = SettingsDetector(tag="weakened", rule=find)
