"""Count what a change adds, and hold it to its limits."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.policy.marks import Mark
from ratchet_gate.result import Finding, Total, digest
from ratchet_gate.sources import Sources

_LIMITS = {
    "advise": {"new_files": 8, "new_deps": 3, "net_lines": 400},
    "guard": {"new_files": 3, "new_deps": 1, "net_lines": 150},
    "strict": {"new_files": 1, "new_deps": 0, "net_lines": 60},
}
_NOUNS = {"new_files": "new file", "new_deps": "new dependency", "net_lines": "net line"}
_ADVICE = {
    "new_files": "Put the code into files that exist, or split the change.",
    "new_deps": "Do without a dependency, or say why it is needed.",
    "net_lines": "Cut what the task does not need, delete what it replaces, or split the change.",
}
_BINARY_PROBE = 8000  # git calls a file binary if it has a NUL byte this near its start


@dataclass(frozen=True)
class Share:
    """What one place adds to a total."""

    path: str
    line: int
    amount: int


@dataclass(frozen=True)
class _Versions:
    path: str
    is_added: bool
    old: list[bytes]
    new: list[bytes]


def shares_of(
    change: Change,
    before: Sources,
    after: Sources,
    is_wanted: Callable[[str], bool],
    findings: Sequence[Finding],
) -> dict[str, list[Share]]:
    every = list(_source_versions(change, before, after))
    files = [file for file in every if is_wanted(file.path)]
    added = sorted(
        (file for file in _new_files(every) if is_wanted(file.path)),
        key=lambda file: -len(file.new),
    )
    return {
        "new_files": [Share(file.path, 1, 1) for file in added],
        "new_deps": [
            Share(finding.path, finding.line, 1) for finding in new_dependencies(findings)
        ],
        "net_lines": [
            Share(file.path, _first_changed_line(file), _net_lines(file, change)) for file in files
        ],
    }


def new_dependencies(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.tag == "dep"]


def limits_for(
    mode: str, own_limits: Mapping[str, int], marks: Sequence[Mark] = ()
) -> dict[str, int]:
    limits = _LIMITS[mode] | {key.replace("-", "_"): limit for key, limit in own_limits.items()}
    limits["new_files"] += sum(mark.files for mark in marks)
    limits["net_lines"] += sum(mark.lines for mark in marks)
    return limits


def totals(shares: Mapping[str, list[Share]], limits: Mapping[str, int]) -> dict[str, Total]:
    return {
        key: Total(sum(share.amount for share in shares[key]), limit)
        for key, limit in limits.items()
    }


def added_and_removed(change: Change, before: Sources, after: Sources) -> tuple[int, int]:
    """The two sides of the net lines. A line that only moves within its file is on neither."""
    versions = [
        (Counter(file.old), Counter(file.new)) for file in _source_versions(change, before, after)
    ]
    return sum((new - old).total() for old, new in versions), sum(
        (old - new).total() for old, new in versions
    )


def size_of(sources: Sources) -> tuple[int, int]:
    """The source lines and files of a whole snapshot."""
    sizes = {
        path: len(_lines(data)) for path, data in sources.among(sources.snapshot.files).items()
    }
    return sum(sizes.values()), sum(_is_a_file(path, size) for path, size in sizes.items())


def _is_a_file(path: str, lines: int) -> bool:
    return bool(lines) or paths.name(path) != "__init__.py"


def overruns(shares: Mapping[str, list[Share]], budget: Mapping[str, Total]) -> Iterator[Finding]:
    for key, total in budget.items():
        if total.used > total.limit:
            by_path: Counter[str] = Counter()
            for share in shares[key]:
                by_path[share.path] += share.amount
            [(path, amount)] = by_path.most_common(1)
            noun = _NOUNS[key] if total.used == 1 else _NOUNS[key].replace("cy", "cie") + "s"
            largest = "This is the largest." if key == "new_files" else f"This file adds {amount}."
            yield Finding(
                tag="budget",
                grade="certain",
                path=path,
                line=min(share.line for share in shares[key] if share.path == path),
                symbol=key,
                message=f"The change adds {total.used} {noun}; the limit is {total.limit}."
                + (f" {largest}" if len(by_path) > 1 else ""),
                advice=_ADVICE[key],
                shape=digest(key),
                about="total",
            )


def _source_versions(change: Change, before: Sources, after: Sources) -> Iterator[_Versions]:
    """A free file counts as absent, so moving it into source is new code. The reverse move buys no room."""
    old_sources = before.among(edit.old for edit in change.edits if edit.old)
    new_sources = after.among(change.written)
    for edit in change.edits:
        path = edit.new or edit.old or ""
        is_from_other_parent = any(path not in other.paths for other in change.from_other_parents)
        if not is_from_other_parent and (
            edit.new in new_sources if edit.new else edit.old in old_sources
        ):
            old, new = old_sources.get(edit.old or "", b""), new_sources.get(edit.new or "", b"")
            is_added = edit.old not in old_sources and not any(change.merged_versions(path))
            yield _Versions(path, is_added, _lines(old), _lines(new))


def _lines(data: bytes) -> list[bytes]:
    data = data.removeprefix(b"\xef\xbb\xbf")
    return [] if b"\0" in data[:_BINARY_PROBE] or not data.strip() else data.splitlines()


def _net_lines(file: _Versions, change: Change) -> int:
    if not (merged := list(change.merged_versions(file.path))):
        return len(file.new) - len(file.old)
    # A merge adds only lines beyond what its parents bring, and removes only lines that all of them had.
    new, brought, in_all = Counter(file.new), Counter(file.old), Counter(file.old)
    for common, theirs in merged:
        brought = brought + Counter(_lines(theirs)) - Counter(_lines(common))
        in_all &= Counter(_lines(theirs))
    return (new - brought).total() - ((in_all & brought) - new).total()


def _new_files(files: Sequence[_Versions]) -> Iterator[_Versions]:
    """Added files, but for those made mostly of lines that the change removes elsewhere."""
    removed: Counter[bytes] = Counter()
    for file in files:
        removed.update(_content(file.old) - _content(file.new))
    for file in files:
        if file.is_added and _is_a_file(file.path, len(file.new)):
            content = _content(file.new)
            moved = content & removed
            if 2 * moved.total() > content.total():
                removed.subtract(moved)
            else:
                yield file


def _content(lines: list[bytes]) -> Counter[bytes]:
    return Counter(filter(None, map(bytes.strip, lines)))


def _first_changed_line(file: _Versions) -> int:
    pairs = enumerate(zip(file.old, file.new, strict=False), 1)
    return next(
        (number for number, (old, new) in pairs if old != new),
        min(len(file.old), len(file.new)) + 1,
    )
