"""The outlines of a snapshot's files: made when they are needed, and dropped when memory fills."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import decode_source
from typing import Any

from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.git.change import Snapshot
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.facts.spellings import Spellings
from ratchet_gate.python.text.outline import Module

_MOST_OBJECTS = 2_500_000  # in one process; each takes about 80 bytes
_FEWEST_NEW_OBJECTS = 900_000  # between two clearings, however many cannot be cleared
_MOST_KEPT = 4_000_000  # characters; their bare outlines take ten times as many bytes


class Outlines:
    def __init__(self, snapshot: Snapshot, faults: set[Fault]) -> None:
        self._snapshot = snapshot
        self._faults = faults
        self._spellings = Spellings(snapshot)
        self._modules: dict[str, Module] = {}  # the last to be asked for stands last
        self._objects_when_full = _MOST_OBJECTS
        self.memo: dict[object, Any] = {}  # for results that hold statements

    def of(self, path: str) -> Module:
        """A file that cannot be read is recorded as a fault, and is empty."""
        module = self._modules.pop(path, None) or self._read(path)
        self._modules[path] = module
        return module

    @contextmanager
    def briefly(self, path: str) -> Iterator[Module]:
        """For one look at very many files. No statement of it may be used after the block."""
        if path in self._modules:
            yield self._modules[path]
            return
        module = self._read(path)
        yield module
        module.dismantle()

    def clear_if_full(self) -> bool:
        """Afterwards, no statement that was taken before may be used."""
        if sys.getallocatedblocks() < self._objects_when_full:
            return False
        self.memo.clear()
        size = 0
        for path, module in reversed(list(self._modules.items())):
            size += len(module.text)
            if size <= _MOST_KEPT:
                module.forget_results()  # they may hold statements of a file that is dropped
            else:
                self._modules.pop(path).dismantle()
        gc.collect(0)  # the command turns collection off
        self._objects_when_full = max(_MOST_OBJECTS, sys.getallocatedblocks() + _FEWEST_NEW_OBJECTS)
        return True

    def _read(self, path: str) -> Module:
        try:
            return self._outline(path, self._snapshot.read(path))
        except UnreadableError as error:
            self._faults.add(Fault(path, str(error)))
            return Module(path, "")

    def _outline(self, path: str, data: bytes) -> Module:
        require_readable_size(data)
        if b"\0" in data:
            raise UnreadableError("holds NUL bytes; Python source cannot be UTF-16 or binary")
        try:
            return Module(path, self._spellings.unify(decode_source(data)))
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise UnreadableError(f"cannot be decoded: {error}") from None
        except RecursionError:
            raise UnreadableError("nested too deeply to parse") from None
