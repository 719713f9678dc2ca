"""The `github` format: workflow commands that become annotations."""

from collections import Counter
from collections.abc import Iterator

from ratchet_gate.formats import links
from ratchet_gate.formats.findings import message_with_place, severity, strongest_first
from ratchet_gate.formats.verdict import heading, on_disabled, on_undo, verdict
from ratchet_gate.result import Result
from ratchet_gate.text import count, printable

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_PER_LEVEL = 10  # GitHub drops any more from one step
_MAX_MESSAGE = 4096


def render(result: Result) -> str:
    lines = []
    if result.disabled:
        lines.append(_log(on_disabled(result.disabled)))
    lines += _commands(result)
    for skipped in result.skipped:
        lines.append(_log(f"skipped {skipped.path}: {skipped.reason}"))
    for note in (*result.notes, *on_undo(result)):
        lines.append(_log(note))
    word, rest = verdict(result)
    lines.append(_log(f"{heading(result)}. {word}{rest}"))
    return "\n".join(lines)


def error(message: str) -> str:
    return f"::error title=ratchet-gate::{_escape_data(message)}"


def _commands(result: Result) -> list[str]:
    """A command for each annotation that GitHub would show, and a line that counts the rest."""
    lines = []
    shown: Counter[str] = Counter()
    left_out = 0
    for level, properties, message in _annotations(result):
        if shown[level] == _PER_LEVEL:
            left_out += 1
            continue
        shown[level] += 1
        data = _escape_data(printable(message)[:_MAX_MESSAGE])
        lines.append(f"::{level} {properties}::{data}")
    if left_out:
        more = count(left_out, "more finding")
        lines.append(_log(f"{more} left out: GitHub shows {_PER_LEVEL} annotations of each level."))
    return lines


def _annotations(result: Result) -> Iterator[tuple[str, str, str]]:
    """The level, the properties and the message of each."""
    for skipped in result.skipped:
        if result.blocks(skipped):
            yield "error", f"file={_escape_property(skipped.path)}", skipped.reason
    for finding in strongest_first(result.findings):
        file = _escape_property(finding.path)
        title = _escape_property(f"{finding.tag} ({finding.grade}): {printable(finding.symbol)}")
        lines = f"line={finding.line}"
        if finding.end_line > finding.line:
            lines += f",endLine={finding.end_line}"
        message = message_with_place(finding, links.to_original(finding, result))
        level = _LEVELS[severity(finding, result)]
        yield level, f"file={file},{lines},title={title}", f"{message} {finding.advice}"


def _log(text: str) -> str:
    """A line that is no command to the runner, which reads `::` at the start and `##[` anywhere."""
    return "ratchet-gate: " + printable(text).replace("##[", "## [")


def _escape_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return printable(_escape_data(text)).replace(":", "%3A").replace(",", "%2C")
