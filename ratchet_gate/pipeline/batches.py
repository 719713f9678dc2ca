"""Inspect a large change or a whole repository in two passes, on every core."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import accumulate, groupby
from typing import Any

from ratchet_gate.pipeline import process
from ratchet_gate.pipeline.detection import index_of
from ratchet_gate.pipeline.inspector import Inspection, Inspector
from ratchet_gate.python.facts.codebase import Index
from ratchet_gate.python.text.outline import Position

_BYTES_PER_WORKER = 1_500_000  # less does not pay for starting one
_BYTES_PER_BATCH = 100_000
_FUNCTIONS_PER_BATCH = 50


def inspect_in_batches(inspector: Inspector) -> Inspection:
    codebase, total = inspector.after, Inspection()
    files = codebase.files if "exists" in inspector.tags else inspector.judged
    sizes = {path: len(data) for path, data in codebase.sources_among(files).items()}

    def here(
        method: Callable[[Inspector, Any], Inspection], batches: Iterable[Any]
    ) -> Iterator[Inspection]:
        return map(partial(method, inspector), batches)

    if workers := min(process.most_processes() - 1, sum(sizes.values()) // _BYTES_PER_WORKER):
        from ratchet_gate.pipeline.workers import spread  # multiprocessing is slow to load

    make = partial(Inspector, inspector.job, inspector.edits)
    with spread(inspector, make, workers) if workers else nullcontext(here) as run:

        def gather(
            label: str, method: Callable[[Inspector, Any], Inspection], batches: Sequence[Any]
        ) -> None:
            results: Iterable[Inspection] = run(method, batches)
            for result in (
                process.with_progress(results, label, len(batches))
                if inspector.job.is_audit
                else results
            ):
                total.add(result)

        gather("Reading files", Inspector.survey, _by_size(sizes))
        index = index_of(sorted(total.keys, key=lambda pair: pair[1]))
        gather("Comparing functions", Inspector.compare, list(_by_key(total.subjects, index)))
    return total


def _by_size(sizes: Mapping[str, int]) -> list[list[str]]:
    numbered = zip(
        sizes, (end // _BYTES_PER_BATCH for end in accumulate(sizes.values())), strict=True
    )
    return [[path for path, _ in batch] for _, batch in groupby(numbered, lambda pair: pair[1])]


def _by_key(subjects: Collection[Position], index: Index) -> Iterator[tuple[list[Position], Index]]:
    """Functions that are alike go together, so that each is parsed once."""
    keys_of: dict[Position, list[str]] = {}
    for key, positions in index.items():
        for position in positions:
            if position in subjects:
                keys_of.setdefault(position, []).append(key)
    ordered = list(keys_of)
    for start in range(0, len(ordered), _FUNCTIONS_PER_BATCH):
        batch = ordered[start : start + _FUNCTIONS_PER_BATCH]
        yield batch, {key: index[key] for position in batch for key in keys_of[position]}
