"""Ask a reviewer in several roles at the same time."""

import asyncio
import os
import shlex
import shutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ratchet_gate.errors import GateError
from ratchet_gate.review.answers import BadAnswerError
from ratchet_gate.review.call import output_of

Answer = TypeVar("Answer")

_COMPLAINT = "\nYour last answer was refused. {fault} Answer again, in full.\n"
_BAD_TWICE = "No verdict: the {role} reviewer answered badly twice. {fault}"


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

        async def answer(role: str, complaint: str = "") -> Answer:
            output = await output_of(words, role, prompts[role] + complaint, self.timeout)
            output = output.replace(prompts[role].strip(), "")  # some echo their prompt
            try:
                return parse(role, output)
            except BadAnswerError as fault:
                if complaint:
                    raise GateError(_BAD_TWICE.format(role=role, fault=fault)) from None
                return await answer(role, _COMPLAINT.format(fault=fault))

        async def all_answers() -> list[Answer]:
            return await asyncio.gather(*map(answer, prompts))

        return dict(zip(prompts, asyncio.run(all_answers()), strict=True))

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
