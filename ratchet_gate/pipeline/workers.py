"""Spread a large job over processes. Each holds its own copy of one object, and calls its methods."""

import atexit
import gc
import multiprocessing
import os
import pickle
import signal
import sysconfig
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ratchet_gate.errors import GateError

Map = Callable[[Callable[[Any, Any], Any], Iterable[Any]], Iterator[Any]]

_CURE = "Set RATCHET_JOBS=1 to check in one process."
_QUEUED_PER_WORKER = 4  # enough to keep it busy while this process does a batch of its own
_held: object = None


@contextmanager
def spread(held: object, make: Callable[[], object], count: int) -> Iterator[Map]:
    """Gives `map(method, arguments)`, whose results come in any order.

    This process calls the method on `held`, and each of `count` workers on what `make()` returns.
    """
    with tempfile.TemporaryDirectory(prefix="ratchet-gate-") as folder:
        recipe = Path(
            folder, "recipe"
        )  # sent down a pipe, it would make each worker wait for the one before
        recipe.write_bytes(pickle.dumps(make))
        try:
            with _safe_start():
                pool = ProcessPoolExecutor(
                    count, multiprocessing.get_context("spawn"), _set_up, (recipe,)
                )
        except (OSError, NotImplementedError) as error:
            raise GateError(f"Worker processes cannot be started here ({error}). {_CURE}") from None

        def pool_map(method: Callable[[Any, Any], Any], arguments: Iterable[Any]) -> Iterator[Any]:
            waiting, running = deque(arguments), set[Future[Any]]()
            while waiting or running:
                while waiting and len(running) < count * _QUEUED_PER_WORKER:
                    with _safe_start():
                        running.add(pool.submit(_call, method, waiting.popleft()))
                if waiting:
                    yield method(
                        held, waiting.pop()
                    )  # from the far end, so that each keeps to its own files
                done, running = wait(running, 0 if waiting else None, FIRST_COMPLETED)
                yield from (future.result() for future in done)

        try:
            yield pool_map
        except BrokenExecutor:
            raise GateError(f"A worker process died, perhaps for lack of memory. {_CURE}") from None
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _safe_start() -> Iterator[None]:
    """A new Python imports from its working directory, which must not be the code under check.

    It also inherits deafness to Ctrl-C, which is the parent's to handle.
    """
    home, handler = Path.cwd(), signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        os.chdir(sysconfig.get_path("stdlib"))
        yield
    finally:
        os.chdir(home)
        signal.signal(signal.SIGINT, handler)


def _set_up(recipe: Path) -> None:
    global _held
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass that on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _held = pickle.loads(recipe.read_bytes())()
    atexit.register(gc.freeze)  # spares a last collection, which the parent would wait for


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(method: Callable[[Any, Any], Any], argument: object) -> Any:
    return method(_held, argument)
