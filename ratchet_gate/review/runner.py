"""Run reviewers at the same time, each a fresh process in an empty folder."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ratchet_gate.errors import GateError
from ratchet_gate.review.answers import BadAnswerError

T = TypeVar("T")

_MAX_OUTPUT_BYTES = 2_000_000
_POLL_SECONDS = 0.05
_LEADS_TO_THE_REPOSITORY = ("PWD", "OLDPWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


@dataclass(frozen=True)
class Reviewer:
    command: str
    timeout: float

    def ask(
        self,
        prompts: Mapping[str, str],
        parse: Callable[[str, str], T],
        under_review: Collection[Path],
    ) -> dict[str, T]:
        """Each role's answer. A bad one is asked for once more; any other fault ends them all."""
        words, answers, retried = self._words(under_review), {}, set()
        with ExitStack() as stack:
            running = {
                role: stack.enter_context(self._call(words, role, prompts[role]))
                for role in prompts
            }
            while running:
                time.sleep(_POLL_SECONDS)
                for role, poll in list(running.items()):
                    if (output := poll()) is None:
                        continue
                    try:
                        answers[role] = parse(
                            role, output.replace(prompts[role].strip(), "")
                        )  # some echo their prompt
                        del running[role]
                    except BadAnswerError as fault:
                        if role in retried:
                            raise GateError(
                                f"No verdict: the {role} reviewer answered badly twice. {fault}"
                            ) from None
                        retried.add(role)
                        again = f"{prompts[role]}\nYour last answer was refused. {fault} Answer again, in full.\n"
                        running[role] = stack.enter_context(self._call(words, role, again))
        return {role: answers[role] for role in prompts}

    def _words(self, under_review: Collection[Path]) -> list[str]:
        try:
            program, *arguments = shlex.split(self.command)
        except ValueError as error:
            raise GateError(
                f"The reviewer's command cannot be split into words: {error}."
            ) from None
        if not (found := shutil.which(program)):
            raise GateError(f"The reviewer `{program}` is not on PATH, or cannot be run.")
        words = [str(Path(found).absolute()), *arguments]
        if own := [
            word
            for word in words
            if Path(word).is_absolute() and Path(os.path.realpath(word)) in under_review
        ]:
            raise GateError(
                f"The reviewer cannot use {own[0]}, which is in the repository under review."
            )
        return words

    @contextmanager
    def _call(self, words: list[str], role: str, prompt: str) -> Iterator[Callable[[], str | None]]:
        """Gives a function that returns the output once there is one. Files, unlike pipes, never fill or hang."""
        env = {
            name: value
            for name, value in os.environ.items()
            if name not in _LEADS_TO_THE_REPOSITORY
        }
        with ExitStack() as stack:
            folder = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="ratchet-gate-", ignore_cleanup_errors=True)
            )
            given, output, errors = (
                stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)
            )
            given.write(prompt.encode(errors="replace"))
            given.seek(0)
            process = subprocess.Popen(
                words,
                cwd=folder,
                env=env | {"RATCHET_ROLE": role},
                stdin=given,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
            stack.callback(_end_with_children, process)
            deadline = time.monotonic() + self.timeout

            def poll() -> str | None:
                code = process.poll()
                if (
                    max(os.fstat(file.fileno()).st_size for file in (output, errors))
                    > _MAX_OUTPUT_BYTES
                ):
                    raise GateError(
                        f"No verdict: the {role} reviewer printed over {_MAX_OUTPUT_BYTES:,} bytes."
                    )
                if code is None and time.monotonic() > deadline:
                    raise GateError(
                        f"No verdict: the {role} reviewer timed out after {self.timeout:g} s (--timeout)."
                    )
                if code is None:
                    return None
                output.seek(0)
                errors.seek(0)
                if code:
                    said = " ".join(
                        (errors.read() or output.read()).decode(errors="replace").split()
                    )[-300:]
                    raise GateError(
                        f"No verdict: the {role} reviewer, run in an empty folder, exited with {code}. {said}"
                    )
                return output.read().decode(errors="replace")

            yield poll


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(
            ProcessLookupError, PermissionError
        ):  # macOS gives the latter if none is left
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
