"""The text of `report`."""

from collections.abc import Iterator, Sequence

from ratchet_gate.history.ledger import Row
from ratchet_gate.history.reminders import Promise
from ratchet_gate.policy.marks import Mark
from ratchet_gate.text import count, printable

_SPARK_WIDTH = 60
_KINDS = {"Ignore comments": False, "Shortcuts": True}


def render(
    rows: Sequence[Row], newest_mark: Mark | None, promises: Sequence[Promise], *, ascii_only: bool
) -> str:
    sections = [
        [*_table(rows)],
        [*_trend(rows, newest_mark, "_.-:=+*#" if ascii_only else "▁▂▃▄▅▆▇█")],
    ]
    sections += [
        [*_promises(title, [p for p in promises if p.is_shortcut == kind])]
        for title, kind in _KINDS.items()
    ]
    return "\n\n".join("\n".join(map(printable, section)) for section in sections)


def _table(rows: Sequence[Row]) -> Iterator[str]:
    layout = "{:8}  {:10}  {:>6}  {:>7}  {:>9}  {:>8}  {:>8}  {}"
    yield layout.format(
        "commit", "date", "added", "removed", "new files", "findings", "lines", "new deps"
    )
    for row in rows:
        numbers = row.added, row.removed, row.new_files, row.findings, row.repo_lines
        remarks = [*row.new_deps, *(f"{name} (waived)" for name in row.waived_deps)]
        if row.skipped:
            remarks.append(f"{count(row.skipped, 'file')} skipped")
        yield layout.format(row.commit[:8], row.date[:10], *numbers, ", ".join(remarks)).rstrip()


def _trend(rows: Sequence[Row], mark: Mark | None, levels: str) -> Iterator[str]:
    sizes, last = [row.repo_lines for row in rows], rows[-1]
    low, high, width = min(sizes), max(sizes), min(len(sizes), _SPARK_WIDTH)
    sampled = (sizes[(column + 1) * len(sizes) // width - 1] for column in range(width))
    spark = "".join(
        levels[(size - low) * (len(levels) - 1) // max(high - low, 1)] for size in sampled
    )
    yield f"Source lines  {sizes[0]} {spark} {last.repo_lines}, in {count(last.repo_files, 'file')}"
    if mark:
        distance = f"{last.repo_lines - mark.repo_lines:+} lines, {last.repo_files - mark.repo_files:+} files"
        yield f"Since the mark of {mark.date[:10]} ({mark.reason}): {distance}"


def _promises(title: str, promises: Sequence[Promise]) -> Iterator[str]:
    yield f"{title}: {len(promises) or 'none'}"
    for promise in promises:
        warning = "  <- no trigger: say after a comma when to replace it" * promise.lacks_trigger
        yield f"  {promise.place.path}:{promise.place.line}  {promise.text}{warning}"
