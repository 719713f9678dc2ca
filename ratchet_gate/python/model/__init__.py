"""One file of Python: its statements, scopes, bindings and uses. It is built on `ast`."""

from ratchet_gate.python.model.memo import memoized, memoized_by_word
from ratchet_gate.python.model.module import Module
from ratchet_gate.python.model.scopes import Scope
from ratchet_gate.python.model.statement import Position, Statement
from ratchet_gate.python.model.uses import Binding, Import, Role, Use

__all__ = [
    "Binding",
    "Import",
    "Module",
    "Position",
    "Role",
    "Scope",
    "Statement",
    "Use",
    "memoized",
    "memoized_by_word",
]
