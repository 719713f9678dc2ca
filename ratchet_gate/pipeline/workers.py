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
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import scratch_folder
from ratchet_gate.pipeline.process import IN_ONE_PROCESS, WORKER_DIED

Method = Callable[[Any, Any], Any]  # takes the object and one argument
Map = Callable[[Method, Iterable[Any]], Iterator[Any]]

_QUEUED_PER_WORKER = 4  # enough to keep it busy while this process does a batch of its own
_workers_copy: object = None  # set only in a worker


@contextmanager
def spread(held: object, make: Callable[[], object], count: int) -> Iterator[Map]:
    """Gives `map(method, arguments)`, whose results come in any order.

    This process calls the method on `held`, and each of `count` workers on what `make()` returns.
    """
    with scratch_folder() as folder:
        # If `make` were sent down a pipe, each worker would wait for the one before.
        make_file = folder / "make.pickle"
        make_file.write_bytes(pickle.dumps(make))
        executor = _start_executor(count, make_file)
        pool = _Pool(executor, held, count)
        try:
            yield pool.map
        except BrokenExecutor:
            raise GateError(WORKER_DIED) from None
        finally:
            executor.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class _Pool:
    """The workers, and this process, which works alongside them."""

    executor: ProcessPoolExecutor
    own_copy: object
    workers: int

    def map(self, method: Method, arguments: Iterable[Any]) -> Iterator[Any]:
        waiting = deque(arguments)
        queued: set[Future[Any]] = set()
        while waiting or queued:
            # Fewer are queued towards the end, or this process would have to wait for them.
            while len(queued) < self.workers * min(len(waiting), _QUEUED_PER_WORKER):
                with _safe_start():  # a submission may start a worker
                    future = self.executor.submit(_call, method, waiting.popleft())
                queued.add(future)
            if waiting:
                # This process takes from the far end, so that each keeps to its own files.
                yield method(self.own_copy, waiting.pop())
            timeout = 0 if waiting else None  # block only when there is nothing else to do
            done, queued = wait(queued, timeout, return_when=FIRST_COMPLETED)
            for future in done:
                yield future.result()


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
