"""The `github` format: workflow commands that become annotations."""

from collections import Counter
from collections.abc import Iterator

from ratchet_gate.formats.verdict import heading, verdict
from ratchet_gate.result import GRADES, Finding, Result
from ratchet_gate.text import count, printable

_PER_LEVEL = 10  # GitHub drops any more from one step
_MAX_MESSAGE = 4096


def render(result: Result) -> str:
    return "\n".join(_lines(result))


def error(message: str) -> str:
    return f"::error title=ratchet-gate::{_data(message)}"


def _lines(result: Result) -> Iterator[str]:
    levels: Counter[str] = Counter()
    for skipped in filter(result.blocks, result.skipped):
        levels["error"] += 1
        if levels["error"] <= _PER_LEVEL:
            yield f"::error file={_property(skipped.path)}::{_data(printable(skipped.reason)[:_MAX_MESSAGE])}"
    for finding in sorted(result.findings, key=lambda finding: GRADES.index(finding.grade)):
        level = (
            "error"
            if result.blocks(finding)
            else "notice"
            if finding.grade == "heuristic"
            else "warning"
        )
        levels[level] += 1
        if levels[level] <= _PER_LEVEL:
            yield _annotation(level, finding)
    if left_out := sum(max(number - _PER_LEVEL, 0) for number in levels.values()):
        yield _log(
            f"{count(left_out, 'more finding')} left out: GitHub shows {_PER_LEVEL} annotations of each level."
        )
    yield from (_log(f"skipped {skipped.path}: {skipped.reason}") for skipped in result.skipped)
    yield from map(_log, result.notes)
    yield _log(f"{heading(result)}. {''.join(verdict(result))}")


def _annotation(level: str, finding: Finding) -> str:
    title = f"{finding.tag} ({finding.grade}): {printable(finding.symbol)}"
    see = "".join(f" See {place.path}:{place.line}." for place in finding.related[:1])
    message = printable(f"{finding.message}{see} {finding.advice}")[:_MAX_MESSAGE]
    return f"::{level} file={_property(finding.path)},line={finding.line},title={_property(title)}::{_data(message)}"


def _log(text: str) -> str:
    """A line that the runner cannot take for a command: it reads `::` at the start, and `##[` anywhere."""
    return "ratchet-gate: " + printable(text).replace("##[", "## [")


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return printable(_data(text)).replace(":", "%3A").replace(",", "%2C")
