"""Run the detectors on a large change or a whole repository, in two steps, on every core."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from ratchet_gate.detectors import COMPARING_TAGS
from ratchet_gate.pipeline import process
from ratchet_gate.pipeline.code_change import CodeChange, StepResult
from ratchet_gate.pipeline.runner import index_of
from ratchet_gate.pipeline.workers import spread
from ratchet_gate.python.facts.codebase import Index
from ratchet_gate.python.model import Position

_BYTES_PER_WORKER = 1_500_000  # less does not pay for starting one
_BYTES_PER_BATCH = 100_000
_UNITS_PER_BATCH = 50

_Batch = tuple[Sequence[Position], Index]


def detect_in_batches(code: CodeChange) -> StepResult:
    evidence = code.after.files if code.detectors(COMPARING_TAGS) else []
    files = [*evidence, *code.judged_files]
    sizes = {path: len(data) for path, data in code.after.sources_among(files).items()}
    workers = min(process.most_processes() - 1, sum(sizes.values()) // _BYTES_PER_WORKER)
    batches = _by_size(sizes)
    total = StepResult()

    def gather(label: str, results: Iterable[StepResult], count: int) -> None:
        if code.job.is_audit:
            results = process.with_progress(results, label, count)
        for result in results:
            total.add(result)

    with spread(code, partial(CodeChange, code.job, code.edits, code.of_tests), workers) as pool:
        # The other detectors need the tests too. If the workers alone do, few are parsed twice.
        pool.background.extend((CodeChange.detect_without_index, batch) for batch in batches)
        reading = [(CodeChange.gather_keys, batch) for batch in batches]
        gather("Reading files", pool.map(reading), len(reading))
        alike = _by_key(total.touched, index_of(total.keys))
        total.keys.clear()  # they are the largest part of what this process holds
        comparing = [(CodeChange.detect_with_index, batch) for batch in alike]
        gather("Comparing functions", pool.map(comparing), len(comparing))
        left = len(pool.background)
        gather("Following uses", pool.finish(), left)
    return total


def _by_size(sizes: Mapping[str, int]) -> list[list[str]]:
    batches = defaultdict(list)
    total = 0
    for path, size in sizes.items():
        total += size
        batches[total // _BYTES_PER_BATCH].append(path)
    return list(batches.values())


def _by_key(touched: Collection[Position], index: Index) -> list[_Batch]:
    """Units that are alike go together, so that each is parsed once."""
    keys_of = defaultdict(list)
    for key, positions in index.items():
        for position in positions:
            if position in touched:
                keys_of[position].append(key)
    batches: list[_Batch] = []
    batch: list[Position] = []
    own_index = {}
    size = _UNITS_PER_BATCH
    for position, keys in keys_of.items():
        batch.append(position)
        for key in keys:
            own_index[key] = index[key]
            size = max(size, len(index[key]))  # or many batches would each read a large group whole
        if len(batch) >= size:
            batches.append((batch, own_index))
            batch = []
            own_index = {}
            size = _UNITS_PER_BATCH
    if batch:
        batches.append((batch, own_index))
    return batches
