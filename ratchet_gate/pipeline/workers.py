"""Spread a large job over processes. Each calls the methods of its own copy of one object."""

import atexit
import gc
import multiprocessing
import os
import pickle
import signal
import sysconfig
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import scratch_folder
from ratchet_gate.pipeline.process import IN_ONE_PROCESS, WORKER_DIED

Method = Callable[[Any, Any], Any]  # takes the object and one argument
Task = tuple[Method, Any]

_QUEUED_PER_WORKER = 4  # enough to keep it busy while this process does a batch of its own
_workers_copy: object = None  # set only in a worker


@contextmanager
def spread(held: object, make: Callable[[], object], count: int) -> Iterator["Pool"]:
    """This process calls methods on `held`, and each of `count` workers on what `make()` gives."""
    if not count:
        yield Pool(held)
        return
    with scratch_folder() as folder:
        # If `make` were sent down a pipe, each worker would wait for the one before.
        make_file = folder / "make.pickle"
        make_file.write_bytes(pickle.dumps(make))
        executor = _start_executor(count, make_file)
        try:
            yield Pool(held, executor, count)
        except BrokenExecutor:
            raise GateError(WORKER_DIED) from None
        finally:
            executor.shutdown(cancel_futures=True)


@dataclass
class Pool:
    """The workers, if any, and this process, which works alongside them."""

    own_copy: object
    executor: ProcessPoolExecutor | None = None
    workers: int = 0
    # What the workers do first, though `map` does not wait for it. So each keeps to its files.
    background: deque[Task] = field(default_factory=deque)
    _queued: dict[Future[Any], bool] = field(default_factory=dict)  # and whether in the background

    def map(self, tasks: Iterable[Task]) -> Iterator[Any]:
        """Gives the results in any order, and among them those of the background so far."""
        waiting = deque(tasks)
        while waiting or not all(self._queued.values()):
            self._fill_queue(waiting)
            if waiting:
                # This process takes from the far end, so that each keeps to its own files.
                method, argument = waiting.pop()
                yield method(self.own_copy, argument)
            timeout = 0 if waiting or all(self._queued.values()) else None
            for future in wait(self._queued, timeout, return_when=FIRST_COMPLETED).done:
                del self._queued[future]
                yield future.result()

    def finish(self) -> Iterator[Any]:
        rest, self.background = self.background, deque()
        self._queued = dict.fromkeys(self._queued, False)
        return self.map(rest)

    def _fill_queue(self, waiting: deque[Task]) -> None:
        """Fewer are queued towards the end, or this process would have to wait for them."""
        while self.executor:
            source = self.background or waiting
            if len(self._queued) >= self.workers * min(len(source), _QUEUED_PER_WORKER):
                return
            with _safe_start():  # a submission may start a worker
                future = self.executor.submit(_call, *source.popleft())
            self._queued[future] = source is self.background


def _start_executor(count: int, make_file: Path) -> ProcessPoolExecutor:
    try:
        with _safe_start():
            return ProcessPoolExecutor(
                max_workers=count,
                mp_context=multiprocessing.get_context("spawn"),
                initializer=_set_up_worker,
                initargs=(make_file,),
            )
    except (OSError, NotImplementedError) as error:
        raise GateError(
            f"Worker processes cannot be started here ({error}). {IN_ONE_PROCESS}"
        ) from None


@contextmanager
def _safe_start() -> Iterator[None]:
    """Sets what a worker that starts in this block inherits.

    A new Python imports from its working directory, which must not be the code under check. It must
    also ignore Ctrl-C, which is the parent's to handle.
    """
    directory = Path.cwd()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        os.chdir(sysconfig.get_path("stdlib"))
        yield
    finally:
        os.chdir(directory)
        signal.signal(signal.SIGINT, handler)


def _set_up_worker(make_file: Path) -> None:
    global _workers_copy
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows, this is not inherited
    threading.Thread(target=_end_with_parent, daemon=True).start()
    make = pickle.loads(make_file.read_bytes())
    _workers_copy = make()
    atexit.register(gc.freeze)  # spares a last collection, which the parent would wait for


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _call(method: Method, argument: object) -> Any:
    return method(_workers_copy, argument)
