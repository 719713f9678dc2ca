"""The checks that hooks, CI and tox run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ratchet_gate import paths
from ratchet_gate.manifests import toml
from ratchet_gate.result import Place
from ratchet_gate.suite import files
from ratchet_gate.suite.commands import GATE, Command, commands_in, tool_of
from ratchet_gate.suite.settings import Tools

_NEVER = re.compile(r"(?i)(\$\{\{)?\s*(false|0)\s*(&&[^|]*)?(\}\})?")
_ALWAYS = re.compile(r"(?i)(\$\{\{)?\s*true\s*(\}\})?")
_NO_FILE = re.compile(r"exclude: \^?(\.[*+]?)?(\\\.py)?\$?(?<!\^\$)|files: (\^\$|\$\^|\(\?!\))")
_MOST_BASES = 4  # of a job that extends others, in width and in depth
_Table = Mapping[str, Any]


class Check(NamedTuple):
    name: str
    place: Place
    command: Command
    limits: Sequence[str] = ()  # on the files that a hook is given, and on when it runs


def checks_in(path: str, tools: Tools) -> list[Check]:
    if files.holds_settings(path):
        return list(_of_tox(path, tools))
    read = _of_github if path.startswith(".github/") else _of_gitlab
    if path in files.HOOKS:
        read = _of_hooks
    documents = _tables(tools.read(path, _documents))
    return [check for document in documents for check in read(document, path)]


def _documents(path: str, text: str) -> list[Any]:
    if path.endswith(".toml"):
        return [toml.values(text)]
    from ratchet_gate.manifests import yaml  # slow to load

    return yaml.values(text)


def _of_hooks(top: _Table, path: str) -> Iterator[Check]:
    for hook in (hook for repo in _tables(top.get("repos")) for hook in _tables(repo.get("hooks"))):
        name = _text(hook.get("id"))
        holders = () if hook.get("always_run") or name.startswith(GATE) else (hook, top)
        keys = ("exclude", "files")
        limits = [f"{key}: {_text(each[key])}" for each in holders for key in keys if key in each]
        why = next(filter(_NO_FILE.fullmatch, limits), "")
        stages = _texts(hook.get("stages", top.get("default_stages")))
        if stages == ["manual"]:
            why = "stages: [manual]"
        elif stages and {"commit", "pre-commit"}.isdisjoint(stages):
            limits.append(f"stages: [{', '.join(stages)}]")
        script = " ".join([_text(hook.get("entry")) or name, *_texts(hook.get("args"))])
        for command in _commands(script, why):
            tool = command.tool or tool_of([name]) or ""
            yield Check(name, _place(hook, path), command._replace(tool=tool), limits)


def _of_github(top: _Table, path: str) -> Iterator[Check]:
    events = [*_table(top.get("on")), *_texts(top.get("on"))]
    for job in _tables([*_table(top.get("jobs")).values(), top.get("runs")]):
        steps = _tables(job.get("steps", [job]))
        conditions = " ".join(_text(step.get("if")) for step in steps)
        for step in steps:
            why = "on: workflow_dispatch" if events == ["workflow_dispatch"] else ""
            is_watched = f"steps.{_text(step.get('id'))}." in conditions
            limits = []
            for holder in (job, step):
                going_on = _text(holder.get("continue-on-error"))
                if _ALWAYS.fullmatch(going_on) and not is_watched:
                    why = "continue-on-error"
                elif going_on.startswith("$") and "matrix." not in going_on:
                    limits.append("continue-on-error")
                if _NEVER.fullmatch(_text(holder.get("if"))):
                    why = "if: false"
                if skipped := _text(_table(holder.get("env")).get("SKIP")):
                    limits.append(f"SKIP: {skipped}")
            for command in _commands(_text(step.get("run")) or _as_script(step), why):
                name = _text(step.get("name")) or command.text
                yield Check(name, _place(step, path), command, limits)


def _as_script(step: _Table) -> str:
    """An action, as the command that it runs."""
    action = _text(step.get("uses")).partition("@")[0].replace("pre-commit/action", "pre-commit")
    if action.startswith("./") or "/.github/workflows/" in action:
        return f"./{action.removeprefix('./')}/"  # whose own steps are compared where they stand
    given = _table(step.get("with"))
    options = [f"--{key}={_text(given[key])}" for key in ("mode", "fail-on") if key in given]
    own = " ".join([action, _text(given.get("args")), *options])
    return "\n".join([own, _text(given.get("run")), _text(given.get("command"))])


def _of_gitlab(top: _Table, path: str) -> Iterator[Check]:
    jobs = _tables([*top.values()])
    extended = {base for job in jobs for base in _texts(job.get("extends"))}
    referred_to = {word for job in jobs for word in _texts(job.get("script"))}
    includes = top.get("include", [])
    for each in includes if isinstance(includes, list) else [includes]:
        source = " ".join(_texts([each, *_table(each).values()]))
        yield Check(source, Place(path, 1), Command("", f"include: {source}", ""))
    for name, own in top.items():
        job = _with_bases(_table(own), top, _MOST_BASES)
        ways = [job | dict(rule) for rule in _tables(job.get("rules"))] or [job]
        reasons = [_why_it_passes(way) for way in ways]
        why = reasons[-1] if all(reasons) else ""
        is_hidden = _text(name).startswith(".")
        if is_hidden and path == files.GITLAB and name not in referred_to:
            why = f"{name}:"
        if not (is_hidden and name in extended):
            for command in _commands("\n".join(_texts(job.get("script"))), why):
                yield Check(_text(name), _place(own, path), command)


def _why_it_passes(job: _Table) -> str:
    if job.get("when") in ("manual", "never"):
        return f"when: {job['when']}"
    return "allow_failure" if _text(job.get("allow_failure")).lower() in ("true", "yes") else ""


def _with_bases(job: _Table, top: _Table, depth: int) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for name in _texts(job.get("extends"))[:depth]:
        merged |= _with_bases(_table(top.get(name)), top, depth - 1)
    return merged | dict(job)


def _of_tox(path: str, tools: Tools) -> Iterator[Check]:
    for key, setting in (tools.in_force("tox", paths.parent(path)) or {}).items():
        if key.rpartition(".")[2] == "commands" and setting.place.path == path:
            rows = setting.value
            for row in rows if isinstance(rows, list) else _text(rows).split("\n"):
                line = " ".join(_texts(row)).strip()
                why = line if line.startswith("-") else ""
                for command in _commands(line.removeprefix("-"), why):
                    yield Check(command.text, setting.place, command)


def _commands(script: str, why_harmless: str) -> Iterator[Command]:
    for command in commands_in(script):
        yield command._replace(why_harmless=why_harmless or command.why_harmless)


def _place(table: Any, path: str) -> Place:
    return Place(path, table.lc.line + 1 if hasattr(table, "lc") else 1)


# A value of the wrong kind counts as absent.


def _table(value: Any) -> _Table:
    return value if isinstance(value, Mapping) else {}


def _tables(value: Any) -> list[_Table]:
    return [each for each in value if isinstance(each, Mapping)] if isinstance(value, list) else []


def _text(value: Any) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def _texts(value: Any) -> list[str]:
    """An alias may stand for a list within a list."""
    rows = value if isinstance(value, list) else [value]
    flat = [each for row in rows for each in (row if isinstance(row, list) else [row])]
    return list(filter(None, map(_text, flat)))
