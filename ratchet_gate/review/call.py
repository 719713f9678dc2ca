"""One run of a reviewer: a fresh process in an empty folder.

Its whole process group is ended with it. A child that has left that group is not.
"""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import scratch_folder

_POLL_SECONDS = 0.05
_MAX_OUTPUT_BYTES = 2_000_000
_MAX_QUOTED = 300  # characters, of what a failed reviewer printed last
_LEADS_TO_THE_REPOSITORY = ("PWD", "OLDPWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


async def output_of(command: Sequence[str], role: str, prompt: str, timeout: float) -> str:
    """However this ends, the reviewer and its children are ended too."""
    failure = f"No verdict: the {role} reviewer"
    environment = {
        name: value for name, value in os.environ.items() if name not in _LEADS_TO_THE_REPOSITORY
    }
    with (
        scratch_folder() as folder,
        # Files, unlike pipes, never fill or hang.
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(prompt.encode(errors="replace"))
        stdin.seek(0)
        deadline = time.monotonic() + timeout
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment | {"RATCHET_ROLE": role},
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            while process.poll() is None and not _is_too_long(stdout, stderr):
                if time.monotonic() > deadline:
                    raise GateError(f"{failure} timed out after {timeout:g} s (--timeout).")
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            _end_with_children(process)
        if _is_too_long(stdout, stderr):
            raise GateError(f"{failure} printed over {_MAX_OUTPUT_BYTES:,} bytes.")
        if code := process.returncode:
            printed = _text(stderr) or _text(stdout)
            last_words = " ".join(printed.split())[-_MAX_QUOTED:]
            raise GateError(f"{failure}, run in an empty folder, exited with {code}. {last_words}")
        return _text(stdout)


def _is_too_long(*files: IO[bytes]) -> bool:
    return any(os.fstat(file.fileno()).st_size > _MAX_OUTPUT_BYTES for file in files)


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
