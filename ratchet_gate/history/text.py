"""The text of `report`."""

from collections.abc import Sequence

from ratchet_gate.history.ledger import Row
from ratchet_gate.history.reminders import Reminders
from ratchet_gate.policy.marks import Mark
from ratchet_gate.result import Place
from ratchet_gate.text import count, printable

_TABLE_LINE = "{:8}  {:10}  {:>6}  {:>7}  {:>9}  {:>8}  {:>8}  {}"
_HEADINGS = ("commit", "date", "added", "removed", "new files", "findings", "lines", "new deps")
_SHORT_ID = 8
_DAY = len("YYYY-MM-DD")
_SPARK_WIDTH = 60
_SPARK_LEVELS = "▁▂▃▄▅▆▇█"
_ASCII_SPARK_LEVELS = "_.-:=+*#"


def render(
    rows: Sequence[Row], newest_mark: Mark | None, reminders: Reminders, *, ascii_only: bool
) -> str:
    levels = _ASCII_SPARK_LEVELS if ascii_only else _SPARK_LEVELS
    limitations = [(place, _with_advice(text)) for place, text in reminders.limitations]
    lines = [
        *_table(rows),
        "",
        *_trend(rows, newest_mark, levels),
        "",
        *_reminders("Ignore comments", reminders.ignores),
        "",
        *_reminders("Known limitations (`# ratchet:` comments)", limitations),
    ]
    return "\n".join(printable(line) for line in lines)


def _table(rows: Sequence[Row]) -> list[str]:
    lines = [_TABLE_LINE.format(*_HEADINGS)]
    for row in rows:
        line = _TABLE_LINE.format(
            row.commit[:_SHORT_ID],
            row.date[:_DAY],
            row.added,
            row.removed,
            row.new_files,
            row.findings,
            row.repo_lines,
            _last_column(row),
        )
        lines.append(line.rstrip())
    return lines


def _last_column(row: Row) -> str:
    remarks = list(row.new_deps)
    for name in row.waived_deps:
        remarks.append(f"{name} (waived)")
    if row.skipped:
        remarks.append(f"{count(row.skipped, 'file')} skipped")
    return ", ".join(remarks)


def _trend(rows: Sequence[Row], mark: Mark | None, levels: str) -> list[str]:
    first = rows[0]
    last = rows[-1]
    spark = _sparkline([row.repo_lines for row in rows], levels)
    files = count(last.repo_files, "file")
    lines = [f"Source lines  {first.repo_lines} {spark} {last.repo_lines}, in {files}"]
    if mark:
        more_lines = last.repo_lines - mark.repo_lines
        more_files = last.repo_files - mark.repo_files
        growth = f"{more_lines:+} lines, {more_files:+} files"
        lines.append(f"Since the mark of {mark.date[:_DAY]} ({mark.reason}): {growth}")
    return lines


def _sparkline(sizes: Sequence[int], levels: str) -> str:
    """If there are more sizes than columns, each column shows the last of its share."""
    lowest = min(sizes)
    spread = max(max(sizes) - lowest, 1)
    width = min(len(sizes), _SPARK_WIDTH)
    spark = ""
    for column in range(1, width + 1):
        size = sizes[column * len(sizes) // width - 1]
        level = (size - lowest) * (len(levels) - 1) // spread
        spark += levels[level]
    return spark


def _with_advice(limitation: str) -> str:
    _, _, when = limitation.partition(",")
    if when.strip():
        return limitation
    return f"{limitation}  <- say after a comma when to replace the code"


def _reminders(title: str, comments: Sequence[tuple[Place, str]]) -> list[str]:
    lines = [f"  {place.path}:{place.line}  {text}" for place, text in comments]
    return [f"{title}: {len(lines) or 'none'}", *lines]
