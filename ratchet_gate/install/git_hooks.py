"""The git hooks that call pre-commit or prek, and how they call it."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository

# A hook that a runner installs calls `hook-impl`; one written by hand calls `run`.
_CALL = re.compile(r"(?:hook-impl|(?:pre[-_]commit|prek) run)\b(.*)")
_SIGN_OF_PREK = re.compile(r"\bPREK=|\bprek\S* (?:hook-impl|run)\b")
_RECORDED_PROGRAM = re.compile(r"\b(?:INSTALL_PYTHON|PREK)=(.*)")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_END_OF_ARGUMENTS = re.compile(r"--|[();<>|&]+")


@dataclass(frozen=True)
class GitHook:
    script: str
    runner_name: str
    program: str  # what the runner recorded: prek itself, or the Python of pre-commit
    arguments: list[str]

    def values_of(self, *options: str) -> list[str]:
        values = []
        for previous, word in pairwise(["", *self.arguments]):
            option, _, value = word.partition("=")
            if previous in options:
                values.append(word)
            elif option in options and value:
                values.append(value)
        return values

    def selectors(self) -> list[str]:
        """The hooks to which the call is limited, if it is."""
        names = []
        for previous, word in pairwise(["", *self.arguments]):
            may_be_value = previous.startswith("-") and "=" not in previous
            if not may_be_value and not word.startswith(("-", "$")) and not word.isdigit():
                names.append(word)
        return names


def git_hooks(repository: Repository) -> dict[str, GitHook]:
    """Give them by their event, such as `pre-commit`."""
    hooks = {}
    for event, script in [*_in_files(repository), *_in_git_config(repository)]:
        code = _COMMENT_LINE.sub("", script).replace("\\\n", "")
        call = _CALL.search(code)
        if call:
            runner_name = "prek" if _SIGN_OF_PREK.search(code) else "pre-commit"
            hooks[event] = GitHook(script, runner_name, _recorded_program(code), _words(call[1]))
    return hooks


def _in_files(repository: Repository) -> Iterator[tuple[str, str]]:
    for file in repository.hooks_folder().glob("*"):
        is_live = not file.suffix  # unlike `pre-commit.sample` and `pre-commit.legacy`
        if is_live and file.is_file() and os.access(file, os.X_OK):
            yield file.name, os.fsdecode(file.read_bytes())


def _in_git_config(repository: Repository) -> Iterator[tuple[str, str]]:
    """From git 2.54 on, prek registers its hooks as settings."""
    listing = repository.line("config", "-z", "--get-regexp", r"^hook\.", may_find_nothing=True)
    settings = [setting.partition("\n") for setting in listing.split("\0")]
    last_values = {key: value for key, _, value in settings}
    for event in sorted({value for key, _, value in settings if key.endswith(".event")}):
        with suppress(GateError):  # an older git can neither list nor run them
            # It puts a word before the name of one that is turned off.
            for name in repository.line("hook", "list", "-z", event).split("\0"):
                if command := last_values.get(f"hook.{name}.command"):
                    yield event, f"#!/bin/sh\n{command}"


def _recorded_program(code: str) -> str:
    assignment = _RECORDED_PROGRAM.search(code)
    if not assignment:
        return ""
    return "".join(_words(assignment[1])[:1])


def _words(line: str) -> list[str]:
    """Split a line of shell, as far as the first command's arguments go."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = []
    with suppress(ValueError):  # a quote that was opened before this part of the line
        for word in lexer:
            if _END_OF_ARGUMENTS.fullmatch(word):
                break
            words.append(word)
    return words
