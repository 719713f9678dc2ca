"""One run of a reviewer: a fresh process in an empty folder."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import scratch_folder

_MAX_OUTPUT_BYTES = 2_000_000
_MAX_QUOTED = 300  # characters, of what a failed reviewer printed last
_LEADS_TO_THE_REPOSITORY = ("PWD", "OLDPWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


@dataclass(frozen=True)
class Call:
    role: str
    process: "subprocess.Popen[bytes]"
    stdout: IO[bytes]
    stderr: IO[bytes]
    started: float
    timeout: float

    def poll(self) -> str | None:
        """The reviewer's output, or None while it runs."""
        code = self.process.poll()
        failure = f"No verdict: the {self.role} reviewer"
        if max(_size(self.stdout), _size(self.stderr)) > _MAX_OUTPUT_BYTES:
            raise GateError(f"{failure} printed over {_MAX_OUTPUT_BYTES:,} bytes.")
        if code is None:
            if time.monotonic() > self.started + self.timeout:
                raise GateError(f"{failure} timed out after {self.timeout:g} s (--timeout).")
            return None
        if code != 0:
            printed = _text(self.stderr) or _text(self.stdout)
            last_words = " ".join(printed.split())[-_MAX_QUOTED:]
            raise GateError(f"{failure}, run in an empty folder, exited with {code}. {last_words}")
        return _text(self.stdout)


@contextmanager
def start_call(command: Sequence[str], role: str, prompt: str, timeout: float) -> Iterator[Call]:
    """Start a reviewer. It and its children are ended when the block ends."""
    with (
        scratch_folder() as folder,
        # Files, unlike pipes, never fill or hang.
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(prompt.encode(errors="replace"))
        stdin.seek(0)
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=_environment(role),
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            yield Call(role, process, stdout, stderr, time.monotonic(), timeout)
        finally:
            _end_with_children(process)


def _environment(role: str) -> dict[str, str]:
    environment = dict(os.environ)
    for name in _LEADS_TO_THE_REPOSITORY:
        environment.pop(name, None)
    environment["RATCHET_ROLE"] = role
    return environment


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        # If no process is left, macOS gives a PermissionError.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
