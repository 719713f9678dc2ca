"""The `text` format, for people: one line when all is well."""

from ratchet_gate.formats.verdict import heading, tally, waivers, with_disabled
from ratchet_gate.result import Result
from ratchet_gate.text import count


def render(result: Result, *, show_waived: bool = False) -> str:
    if result.mode == "off":
        return "ratchet-gate: mode is off, so nothing was checked."
    lists_waivers = show_waived and bool(result.waived)
    if result.findings or result.skipped or result.notes or result.fixed or lists_waivers:
        # rich is slow to load, and most commits are clean.
        from ratchet_gate.formats.terminal import full_report

        return full_report(result, show_waived=show_waived)
    totals = tally(result) + waivers(result)
    if result.resolved:
        totals.append(f"{count(len(result.resolved), 'finding')} resolved")
    details = ", ".join(totals) or "no findings"
    return f"ratchet-gate: {with_disabled(heading(result), result.disabled)}: passed ({details})"
