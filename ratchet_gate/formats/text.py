"""The `text` format, for people: one line when all is well."""

from ratchet_gate.formats.verdict import heading, tally, waivers
from ratchet_gate.result import Result


def render(result: Result) -> str:
    if result.mode == "off":
        return "ratchet-gate: mode is off, so nothing was checked."
    if result.findings or result.skipped or result.notes:
        # rich is slow to load, and most commits are clean.
        from ratchet_gate.formats.terminal import full_report

        return full_report(result)
    details = ", ".join(tally(result) + waivers(result)) or "no findings"
    return f"ratchet-gate: {heading(result)}: passed ({details})"
