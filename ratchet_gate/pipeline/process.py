"""What the command may do, and a library call may not: start workers, and draw on the terminal.

A worker imports the main program again, so a script that calls `check()` would run once more in
each.
"""

import os
import sys
from collections.abc import Iterable
from contextvars import ContextVar
from typing import TypeVar

from ratchet_gate.errors import GateError

T = TypeVar("T")

IS_COMMAND_LINE = ContextVar("IS_COMMAND_LINE", default=False)
IN_ONE_PROCESS = "Set RATCHET_JOBS=1 to check in one process."
WORKER_DIED = f"A worker process died, perhaps for lack of memory. {IN_ONE_PROCESS}"
_USUAL_PROCESSES = 4  # each holds its own search index, so more would take gigabytes
_MOST_PROCESSES = 61  # all that a process pool may have on Windows


def most_processes() -> int:
    if not IS_COMMAND_LINE.get():
        return 1
    jobs = os.environ.get("RATCHET_JOBS") or str(min(os.cpu_count() or 1, _USUAL_PROCESSES))
    if not jobs.isdecimal() or int(jobs) < 1:
        raise GateError(f"RATCHET_JOBS is {jobs!r}, but must be a whole number, 1 or more.")
    return min(int(jobs), _MOST_PROCESSES)


def with_progress(items: Iterable[T], label: str, total: int) -> Iterable[T]:
    """Gives the same items, and draws a progress bar as they are taken, if a person is watching."""
    if not IS_COMMAND_LINE.get() or not sys.stderr.isatty():
        return items
    from rich.console import Console  # slow to load
    from rich.progress import track

    return track(items, label, total, console=Console(stderr=True), transient=True)
