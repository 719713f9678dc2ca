"""What LibCST does. It is slow to load, so no other module imports one of these at its top."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ratchet_gate.python.cst import digests as digests
else:

    def __getattr__(name):
        """So that a rule can write `cst.digests`, and load it only when it has a finding."""
        return import_module(f"{__name__}.{name}")
