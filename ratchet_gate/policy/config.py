"""Read and validate the configuration, and choose the one that judges a change."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ratchet_gate import paths
from ratchet_gate.detectors import TAGS
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.result import GRADES
from ratchet_gate.text import decode

MODES = ("advise", "guard", "strict", "off")
_VERSION = 1
_OWN_FILE = ".ratchet/config.toml"
_PYPROJECT = "pyproject.toml"
_TABLE = re.compile(r"(?<=^\[)tool\.ratchet[\w-]*", re.MULTILINE)
_BUDGET_KEYS = ("new-files", "new-deps", "net-lines")


@dataclass(frozen=True)
class Config:
    mode: str = "guard"
    fail_on: str = "certain"
    exclude: Collection[str] = ()
    disable: Collection[str] = ()
    scan_tests: bool = False
    ignore_comments: bool = True
    base: str = ""
    budget: Mapping[str, int] = field(default_factory=dict)


class _NewerFormatError(GateError):
    """No change can be said to repair what this release cannot read."""


def config_for(change: Change) -> tuple[Config, list[str]]:
    """The configuration that the change started from, and notes on what the change does to it."""
    proposed, notes = _settings(change.after), list(_unread_settings(change))
    if change.scope == "all" or change.paths.isdisjoint({_OWN_FILE, _PYPROJECT}):
        return _config(proposed), notes
    current, judging, effect = {}, proposed, "As a first commit, it is judged by that."
    if change.before.tree != change.before.repository.empty_tree():
        try:
            current = judging = _settings(change.before)
            effect = "That applies from the next change on."
        except _NewerFormatError:
            raise
        except GateError:
            effect = "It repairs the configuration, so it is judged by that."
    is_merged_in = any(
        other.paths.isdisjoint({_OWN_FILE, _PYPROJECT}) for other in change.from_other_parents
    )
    for key in [] if is_merged_in else sorted(current.keys() | proposed.keys()):
        if current.get(key) != proposed.get(key):
            edit = (
                f"sets {key} = {json.dumps(proposed[key])}"
                if key in proposed
                else f"removes the setting {key}"
            )
            notes.append(f"This change {edit}. {effect}")
    return _config(judging), notes


def _unread_settings(change: Change) -> Iterator[str]:
    """Settings that their author will think are in force."""
    snapshot = change.after
    has_own_file = _OWN_FILE in snapshot.files
    if (
        not has_own_file
        and change.scope != "range"
        and (snapshot.repository.root / _OWN_FILE).exists()
    ):
        yield f"{_OWN_FILE} is not read: it is a link, or git does not track it."
    # A nested project's settings are named when they are written, and in audits.
    pyprojects = [_PYPROJECT, *(path for path in change.written if path.endswith(f"/{_PYPROJECT}"))]
    for path, data in snapshot.load(path for path in pyprojects if not paths.is_test(path)).items():
        if not (table := _TABLE.search(decode(data))):
            continue
        if has_own_file:
            yield f"[{table[0]}] in {path} is not read, because {_OWN_FILE} exists."
        elif (path, table[0]) != (_PYPROJECT, "tool.ratchet-gate"):
            yield f"[{table[0]}] in {path} is not read. Use [tool.ratchet-gate] in the root {_PYPROJECT}."


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise GateError(f"{name} is {value!r}, but must be one of: {', '.join(choices)}.")


def _config(settings: Mapping[str, Any]) -> Config:
    return Config(
        **{key.replace("-", "_"): value for key, value in settings.items() if key != "version"}
    )


def _settings(snapshot: Snapshot) -> dict[str, Any]:
    path = _OWN_FILE if _OWN_FILE in snapshot.files else _PYPROJECT
    text = decode(snapshot.read(path))
    if path == _PYPROJECT and "ratchet-gate" not in re.sub("#.*", "", text):
        return {}  # if it is malformed, that is a manifest's fault and no reason to refuse
    from ratchet_gate.manifests import toml  # slow to load, for a commit that needs little else

    try:
        settings = toml.values(text)
        if path == _PYPROJECT:
            tools = _table("tool", settings.get("tool", {}))
            settings = _table("tool.ratchet-gate", tools.get("ratchet-gate", {}))
        _validate(settings)
    except UnreadableError as error:
        raise GateError(f"Bad configuration: {path} {error}.") from None
    except GateError as error:
        raise type(error)(f"Bad configuration in {path}: {error}") from None
    return settings


def _validate(settings: Mapping[str, Any]) -> None:
    if (version := settings.get("version", _VERSION)) != _VERSION:
        raise _NewerFormatError(
            f"version is {version!r}, but this release reads {_VERSION}. Upgrade ratchet-gate."
        )
    _require_known(settings, ["version", *(name.replace("_", "-") for name in vars(Config()))])
    for key, value in settings.items():
        if key in ("mode", "fail-on"):
            require_choice(key, value, MODES if key == "mode" else GRADES)
        elif key == "base" and not isinstance(value, str):
            raise GateError(f"base is {value!r}, but must be the name of a branch.")
        elif key in ("scan-tests", "ignore-comments") and not isinstance(value, bool):
            raise GateError(f"{key} is {value!r}, but must be true or false.")
        elif key in ("exclude", "disable") and not (
            isinstance(value, list) and all(type(v) is str for v in value)
        ):
            raise GateError(f"{key} is {value!r}, but must be a list of strings.")
    for tag in settings.get("disable", ()):
        require_choice("an entry of disable", tag, TAGS)
    for glob in settings.get("exclude", ()):
        if glob.startswith("!"):
            raise GateError(f"exclude has {glob!r}, but a pattern cannot be negated.")
    budget = _table("budget", settings.get("budget", {}))
    _require_known(budget, _BUDGET_KEYS)
    for key, limit in budget.items():
        if type(limit) is not int or limit < 0:
            raise GateError(f"budget.{key} is {limit!r}, but must be a whole number, 0 or more.")


def _table(name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise GateError(f"{name} is {value!r}, but must be a table.")
    return value


def _require_known(table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            import difflib  # seldom needed

            close = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"The keys are: {', '.join(known)}."
            raise GateError(f"unknown key {key!r}. {hint}")
