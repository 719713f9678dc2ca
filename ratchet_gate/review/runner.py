"""Ask a reviewer in several roles at the same time."""

import os
import shlex
import shutil
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ratchet_gate.errors import GateError
from ratchet_gate.review.answers import BadAnswerError
from ratchet_gate.review.call import Call, start_call

Answer = TypeVar("Answer")

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Reviewer:
    command: str
    timeout: float

    def ask(
        self,
        prompts: Mapping[str, str],
        parse: Callable[[str, str], Answer],
        under_review: Collection[Path],
    ) -> dict[str, Answer]:
        """Each role's answer, as `parse` makes it from the role and the output.

        A bad answer is asked for once more. Any other fault ends all the calls.
        """
        words = self._words(under_review)
        answers = {}
        retried = set()
        with ExitStack() as stack:

            def start(role: str, prompt: str) -> Call:
                return stack.enter_context(start_call(words, role, prompt, self.timeout))

            running = {role: start(role, prompt) for role, prompt in prompts.items()}
            while running:
                time.sleep(_POLL_SECONDS)
                for role, call in list(running.items()):
                    output = call.poll()
                    if output is None:
                        continue
                    output = output.replace(prompts[role].strip(), "")  # some echo their prompt
                    try:
                        answers[role] = parse(role, output)
                        del running[role]
                    except BadAnswerError as fault:
                        if role in retried:
                            raise _second_fault(role, fault) from None
                        retried.add(role)
                        running[role] = start(role, _second_prompt(prompts[role], fault))
        return {role: answers[role] for role in prompts}  # not in the order that they finished

    def _words(self, under_review: Collection[Path]) -> list[str]:
        """The command as a list, with the full path of its program."""
        lexer = shlex.shlex(self.command, posix=True)
        lexer.whitespace_split = True
        lexer.commenters = ""
        lexer.escape = lexer.escape.replace(os.sep, "")  # on Windows, it divides paths
        try:
            program, *arguments = lexer
        except ValueError as error:
            raise GateError(
                f"The reviewer's command cannot be split into words: {error}."
            ) from None
        found = shutil.which(program)
        if not found:
            raise GateError(f"The reviewer `{program}` is not on PATH, or cannot be run.")
        words = [str(Path(found).absolute()), *arguments]
        for word in words:
            if Path(word).is_absolute() and Path(os.path.realpath(word)) in under_review:
                raise GateError(
                    f"The reviewer cannot use {word}, which is in the repository under review."
                )
        return words


def _second_prompt(prompt: str, fault: BadAnswerError) -> str:
    return f"{prompt}\nYour last answer was refused. {fault} Answer again, in full.\n"


def _second_fault(role: str, fault: BadAnswerError) -> GateError:
    return GateError(f"No verdict: the {role} reviewer answered badly twice. {fault}")
