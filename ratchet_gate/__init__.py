"""Judge what a change adds to a git repository. These names are the whole public API."""

from ratchet_gate.engine import check
from ratchet_gate.errors import GateError
from ratchet_gate.result import Finding, Place, Result, Skipped, Total, Waived

__all__ = ["Finding", "GateError", "Place", "Result", "Skipped", "Total", "Waived", "check"]
