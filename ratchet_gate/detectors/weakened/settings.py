"""A setting of a tool that lets more through than it did."""

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.detectors.model import CheckHit, SettingsDetector
from ratchet_gate.git.change import Change
from ratchet_gate.suite import files
from ratchet_gate.suite.settings import FILE, Setting, Settings, tools_of
from ratchet_gate.text import listed, quoted

_MOST_NAMED = 5
ADVICE = "Put it back as it was, and mend what it then finds, unless that is meant."
_Grouped = dict[tuple[str, ...], list[Setting]]
_RULE_CODE = re.compile(r"([A-Z]+)\d*")


def _covers(broad: str, item: str) -> bool:
    """As `E5` does `E501`, and `docs` does `docs/api.py`."""
    codes = _RULE_CODE.fullmatch(broad), _RULE_CODE.fullmatch(item)
    if codes[0] and codes[1]:
        is_of_family = codes[0][1] == codes[1][1] or broad == "PL"
        return broad == "ALL" or (is_of_family and item.startswith(broad))
    broad, item = (each.removeprefix("./").rstrip("/") for each in (broad, item))
    return broad in (item, ".") or fnmatchcase(item, broad) or item.startswith(f"{broad}/")


def _beyond(items: Sequence[str], others: Sequence[str]) -> str:
    found = [each for each in items if not any(_covers(other, each) for other in others)]
    return listed(list(map(quoted, found)), _MOST_NAMED)


# Each of these says how the new values are looser than the old, or gives "".


def _grows(old: Sequence[str], new: Sequence[str]) -> str:
    added = _beyond(new, old)
    return added and f"now has {added}"


def _shrinks(old: Sequence[str], new: Sequence[str]) -> str:
    lost = _beyond(old, new)
    return lost and f"no longer has {lost}"


def _narrows(old: Sequence[str], new: Sequence[str]) -> str:
    """An empty list takes everything."""
    if not old:
        return f"now has only {_beyond(new, ())}" if new and "." not in new else ""
    return _shrinks(old, new) if new else ""


def _drops_environments(old: Sequence[str], new: Sequence[str]) -> str:
    """`py{312,313}` stands for two, so this goes by the parts of names."""
    was, now = (re.findall(r"[\w.]+", " ".join(each).replace("{", "-")) for each in (old, new))
    versions = [part.removeprefix("py") for part in now]
    lost = [part for part in was if part.removeprefix("py") not in ["", *versions]]
    return _shrinks(lost, ()) if new else ""


def _silences(old: Sequence[str], new: Sequence[str]) -> str:
    """Of filters for warnings, which count only where a warning is an error."""
    errors = [each for each in old if each.startswith("error")]
    ignored = [each for each in new if not each.startswith("error")]
    return _shrinks(errors, new) or _grows(old, ignored)


def _falls(levels: str) -> Callable[[Sequence[str], Sequence[str]], str]:
    """`levels` go from loose to strict. Those that are one are joined by `=`."""
    ranks = {word: rank for rank, words in enumerate(levels.split()) for word in words.split("=")}

    def compare(old: Sequence[str], new: Sequence[str]) -> str:
        was, now = ("".join(each[-1:]).lower() for each in (old, new))
        is_lower = was in ranks and now in ranks and ranks[now] < ranks[was]
        return f"is now {now}, and was {was}" if is_lower else ""

    return compare


_TURNS_OFF = _falls("false=no=off=0 true=yes=on=1")
_TURNS_ON = _falls("true=yes=on=1 false=no=off=0")


class _Row(NamedTuple):
    tool: str
    keys: str  # a pattern. All that have the same groups make one list; a module is the first
    compare: Callable[[Sequence[str], Sequence[str]], str]
    default: str = ""
    implied_by: str = ""  # the key that gives the default
    within: str = ""  # the keys that list what was checked; nothing else can be lost
    grade: str = "heuristic"


_MODULE = r"(?:(.+)\.)?"
_OF_RUFF = r"(?:lint\.)?(?:extend_)?"
_OF_STRICT = (
    "disallow_(?:any_generics|subclassing_any|untyped_\\w+|incomplete_defs)|check_untyped_defs"
    "|warn_(?:redundant_casts|unused_ignores|return_any)|no_implicit_reexport|strict_equality|extra_checks"
)
_ROWS = (
    _Row("pytest", "filterwarnings|_W", _silences),
    _Row("pytest", "()(xfail_strict|strict_xfail|strict|__strict_markers)", _TURNS_OFF, "false"),
    _Row("pytest", "__no_cov", _TURNS_ON, "false"),
    _Row("coverage", r"(?:run|report)\.omit", _grows),
    _Row("coverage", r"(?:run|report)\.include|run\.source(?:_pkgs|_dirs)?", _narrows),
    _Row(
        "coverage",
        r"report\.(?:exclude|partial)_(?:lines|also|branches)",
        _grows,
        "pragma: no cover",
    ),
    _Row("coverage", r"run\.branch", _TURNS_OFF, "false"),
    _Row("coverage", r"report\.ignore_errors", _TURNS_ON, "false"),
    _Row("ruff", f"{_OF_RUFF}select", _shrinks, "F"),
    _Row("ruff", f"{_OF_RUFF}ignore", _grows, within=f"{_OF_RUFF}select"),
    _Row("ruff", rf"{_OF_RUFF}per_file_ignores\.(.+)", _grows, within=f"{_OF_RUFF}select"),
    _Row("ruff", f"{_OF_RUFF}exclude", _grows),
    _Row("ruff", "include", _narrows),
    _Row("mypy", f"{_MODULE}({_OF_STRICT})", _TURNS_OFF, "false", implied_by="strict"),
    _Row("mypy", f"{_MODULE}(strict|warn_unreachable|disallow_any_(?!gen).*)", _TURNS_OFF, "false"),
    _Row("mypy", f"{_MODULE}(strict_optional|warn_no_return)", _TURNS_OFF, "true"),
    _Row(
        "mypy",
        f"{_MODULE}(ignore_errors|ignore_missing_imports|allow_.*|implicit_optional)",
        _TURNS_ON,
        "false",
    ),
    _Row("mypy", f"{_MODULE}(disable_error_code|exclude)", _grows),
    _Row("mypy", f"{_MODULE}(enable_error_code)", _shrinks),
    _Row("mypy", f"{_MODULE}(follow_imports)", _falls("skip silent normal=error"), "normal"),
    _Row("mypy", "files|packages", _narrows),
    _Row(
        "pyright",
        "typeCheckingMode",
        _falls("off basic standard strict recommended all"),
        "standard",
    ),
    _Row("pyright", r"()(report\w+)", _falls("none=false information warning error=true"), "error"),
    _Row("pyright", "strict", _shrinks),
    _Row("pyright", "include", _narrows),
    _Row("pyright", "exclude|ignore", _grows),
    _Row("tox", r"(?:tox\.)?env_?list", _drops_environments),
    _Row("tox", f"{_MODULE}(ignore_outcome)", _TURNS_ON, "false", grade="likely"),
    _Row("tox", "skip_missing_interpreters", _TURNS_ON, "false"),
)


def find(changed: Sequence[str], change: Change) -> Iterator[CheckHit]:
    for tool, names in files.SETTINGS.items():
        own = [path for path in changed if paths.name(path) in names]
        for old_folder, folder in files.folders_to_compare(own, change):
            old = tools_of(change.before).in_force(tool, old_folder)
            new = tools_of(change.after).in_force(tool, folder)
            if old is None or new is None or not (old or (new and _was_named(tool, change))):
                continue
            for row in _ROWS:
                if row.tool == tool:
                    yield from _compared(row, old, new, change)


def at_its_cause(hit: CheckHit, new: Settings, change: Change) -> CheckHit:
    """Of a setting that is no longer in force: it is deleted, or another file hides it."""
    old_path = hit.place.path
    if FILE not in new or new[FILE].value == old_path or old_path not in change.after.files:
        return hit._replace(is_removed=True)
    message = f"{hit.message} This file is read in place of {old_path}."
    advice = f"Bring the setting over from {old_path}, unless that is meant."
    return hit._replace(place=new[FILE].place, message=message, advice=advice)


def _was_named(tool: str, change: Change) -> bool:
    """If not, its first settings take nothing away."""
    setting_up = [path for path in change.before.files if files.sets_up_checks(path, change)]
    return any(tool.encode() in data for _, data in change.before.stream(setting_up))


def _compared(row: _Row, old: Settings, new: Settings, change: Change) -> Iterator[CheckHit]:
    olds = _grouped(row.keys, old)
    news = _grouped(row.keys, new)
    for groups in olds | news:
        values = _values(row, groups, news, new)
        values = [each for each in values if _was_checked(each, row, old)]
        if fact := row.compare(_values(row, groups, olds, old), values):
            setting = (news.get(groups) or olds[groups])[-1]
            message = f"{row.tool}'s `{setting.key}` {fact}."
            hit = CheckHit(row.grade, setting.place, setting.key, " ".join(values), message, ADVICE)
            yield hit if groups in news else at_its_cause(hit, new, change)


def _was_checked(item: str, row: _Row, old: Settings) -> bool:
    """A list that only extends the tool's own leaves that unknown."""
    lists = _grouped(row.within, old).get((), []) if row.within else []
    if all("extend" in each.key for each in lists):
        return True
    checked = [each for setting in lists for each in setting.items()]
    return any(_covers(each, item) or _covers(item, each) for each in checked)


def _grouped(keys: str, settings: Settings) -> _Grouped:
    found: _Grouped = {}
    for key, setting in settings.items():
        if match := re.fullmatch(keys, key):
            found.setdefault(match.groups(""), []).append(setting)
    return found


def _values(row: _Row, groups: tuple[str, ...], grouped: _Grouped, settings: Settings) -> list[str]:
    """A module or file that has none of its own has those of what holds it."""
    wider = [each for each in grouped if each and each[1:] == groups[1:]]
    wider = [each for each in wider if not each[0] or _covers(each[0], groups[0])]
    found = grouped.get(groups) or grouped.get(max(wider, default=groups), [])
    if not found and row.implied_by in settings:
        found = [settings[row.implied_by]]
    items = [item for setting in found for item in setting.items()]
    keeps_default = row.default and all("extend" in setting.key for setting in found)
    return [row.default, *items] if keeps_default else items


DETECTOR = SettingsDetector(tag="weakened", rule=find)
