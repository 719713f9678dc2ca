"""Share a small job with a second process. A fork starts at once, with all that is parsed."""

import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from typing import IO, NoReturn, TypeVar

from ratchet_gate.errors import GateError
from ratchet_gate.pipeline import process

T = TypeVar("T")


def side_by_side(tasks: Sequence[Callable[[], T]]) -> list[T]:
    """This process does the first task, and a fork the second. Whichever is free does the next."""
    # Windows has no fork. On macOS, or beside a thread, one is not safe.
    if sys.platform != "linux" or threading.active_count() > 1 or process.most_processes() == 1:
        return [task() for task in tasks]
    reader, writer = os.pipe()  # of the tasks' numbers; only one process can read each
    os.write(writer, bytes(range(2, len(tasks))))
    os.close(writer)

    def work_from(first: int) -> dict[int, T]:
        results = {first: tasks[first]()}
        while taken := queue.read(1):
            results[taken[0]] = tasks[taken[0]]()
        return results

    with os.fdopen(reader, "rb", buffering=0) as queue:
        own, other = _in_two_processes(lambda: work_from(0), lambda: work_from(1))
    results = own | other
    return [results[number] for number in range(len(tasks))]


def _in_two_processes(own: Callable[[], T], other: Callable[[], T]) -> tuple[T, T]:
    with tempfile.TemporaryFile() as answer:
        try:
            child = os.fork()
        except OSError:  # such as a limit on processes
            return own(), other()
        if not child:
            _answer(other, answer)
        try:
            own_result = own()
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        finally:
            os.kill(child, signal.SIGTERM)
            _, status = os.waitpid(child, 0)
        if status:
            raise GateError(process.WORKER_DIED)
        answer.seek(0)
        other_result = pickle.load(answer)
    if isinstance(other_result, Exception):
        raise other_result
    return own_result, other_result


def _answer(work: Callable[[], object], answer: IO[bytes]) -> NoReturn:
    """It never returns, since the cleaning up is the parent's to do."""
    try:
        try:
            result = work()
        except Exception as error:
            result = error
        pickle.dump(result, answer)
        answer.flush()
        os._exit(0)
    finally:
        os._exit(1)
