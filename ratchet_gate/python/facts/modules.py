"""The parsed files of a snapshot: read when they are needed, and dropped when memory fills."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import decode_source
from typing import Any
from weakref import WeakValueDictionary

from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.git.change import Snapshot
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.facts.normal_forms import NormalForms
from ratchet_gate.python.model import Module

_MOST_OBJECTS = 4_000_000  # in one process; each takes about 90 bytes
_FEWEST_NEW_OBJECTS = 1_200_000  # between two clearings, however many cannot be cleared
_BETWEEN_COUNTS = 100_000  # characters; to count the objects takes a millisecond
_MOST_NEWLY_READ = 10_000_000  # characters
_MOST_KEPT = 2_500_000  # characters; their trees take thirty times as many bytes


class Modules:
    def __init__(self, snapshot: Snapshot, faults: set[Fault]) -> None:
        self._snapshot = snapshot
        self._faults = faults
        self._normal_forms = NormalForms(snapshot)
        self._modules: dict[str, Module] = {}  # the last to be asked for stands last
        self._alive: WeakValueDictionary[str, Module] = WeakValueDictionary()
        self._newly_read = 0  # characters, since memory was last freed
        self._next_count = 0
        self._is_readable: dict[str, bool] = {}
        self._kept_trees: list[object] = []  # a tree is not parsed again while it lives
        self._objects_when_full = _MOST_OBJECTS
        self.memo: dict[object, Any] = {}  # for results that hold statements

    def __contains__(self, path: str) -> bool:
        """Whether it is parsed already."""
        return path in self._modules

    def of(self, path: str) -> Module:
        module = self._modules.pop(path, None) or self._alive.get(path)
        if not module:
            self._let_go_if_overfull()
            module = self._alive[path] = self._read(path)
            self._newly_read += len(module.text)
        self._modules[path] = module
        return module

    def is_readable(self, path: str) -> bool:
        if path not in self._is_readable:
            self._read(path).dismantle()
        return self._is_readable[path]

    @contextmanager
    def briefly(self, path: str) -> Iterator[Module]:
        """For one look at very many files. No statement of it may be used after the block."""
        module = self._alive.get(path) or self._read(path)
        yield module
        if module is not self._alive.get(path):
            module.dismantle()

    def clear_if_full(self) -> bool:
        """Afterwards, no statement that was taken before may be used."""
        if self._newly_read < self._next_count:
            return False
        self._next_count = self._newly_read + _BETWEEN_COUNTS
        if sys.getallocatedblocks() < self._objects_when_full:
            return False
        self.memo.clear()
        self._kept_trees = []
        size = 0
        for module in dict.fromkeys([*reversed(self._modules.values()), *self._alive.values()]):
            size += len(module.text)
            if size <= _MOST_KEPT:
                self._kept_trees.append(module.tree)
            module.dismantle()
        self._modules.clear()
        self._alive.clear()
        self._newly_read = self._next_count = 0
        self._objects_when_full = max(_MOST_OBJECTS, sys.getallocatedblocks() + _FEWEST_NEW_OBJECTS)
        return True

    def _let_go_if_overfull(self) -> None:
        """One search can read more than fits. What it still refers to lives on."""
        if self._newly_read > _MOST_NEWLY_READ:
            self._modules.clear()
            self._newly_read = self._next_count = 0
            gc.collect()

    def _read(self, path: str) -> Module:
        try:
            module = Module(path, self._text_of(self._snapshot.read(path)))
        except UnreadableError as error:
            module = Module(path, "", fault=str(error))
        self._is_readable[path] = not module.fault
        if module.fault:
            self._faults.add(Fault(path, module.fault, is_in_evidence=True))
        return module

    def _text_of(self, data: bytes) -> str:
        require_readable_size(data)
        if b"\0" in data:
            raise UnreadableError("holds NUL bytes; Python source cannot be UTF-16 or binary")
        try:
            return self._normal_forms.unify(decode_source(data))
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise UnreadableError(f"cannot be decoded: {error}") from None
        except RecursionError:
            raise UnreadableError("nested too deeply to parse") from None
