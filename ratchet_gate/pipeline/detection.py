"""Run the Python detectors on one snapshot. Results name code by position, so that they can leave a worker."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial

from ratchet_gate.detectors import exists, shell_commands, stdlib, validation, wrapper, yagni
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.manifests.model import Version
from ratchet_gate.python.facts.codebase import Codebase, Index
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Position, Statement
from ratchet_gate.result import Finding

TAGS = frozenset({"exists", "native", "stdlib", "validation", "wrapper", "yagni"})
# Past this many functions, indexing every file costs less than a search for each.
_MANY_FUNCTIONS = 400

Found = list[tuple[Position, Finding]]


def detect(
    units: Collection[Statement], codebase: Codebase, tags: Collection[str], newness: exists.Newness
) -> Found:
    detectors: dict[str, Callable[[Statement, Resolver], Iterator[Finding]]] = {
        "exists": partial(exists.find, newness=newness),
        "native": shell_commands.find,
        "stdlib": partial(stdlib.find, lowest_python=cache(partial(_lowest_python, codebase))),
        "validation": validation.find,
        "wrapper": wrapper.find,
        "yagni": yagni.find,
    }
    if "exists" in tags and codebase.index is None and are_many(units):
        codebase.index = index_of(keys_in(codebase.sources_among(codebase.files), codebase))
    resolver, found = Resolver(codebase), []
    for tag in sorted(tags):
        for unit in units:
            try:
                found += [(unit.position, finding) for finding in detectors[tag](unit, resolver)]
            except (GateError, OSError):
                raise
            except Exception as error:  # one odd definition must not cost the whole check
                reason = (
                    str(error)
                    if isinstance(error, UnreadableError)
                    else f"internal error {error!r}"
                )
                codebase.faults.add(Fault(unit.path, reason, unit.symbol, tag))
    return found


def are_many(units: Iterable[Statement]) -> bool:
    return sum(unit.keyword == "def" for unit in units) > _MANY_FUNCTIONS


def keys_in(files: Iterable[str], codebase: Codebase) -> list[tuple[str, Position]]:
    units = (unit for path in files for unit in codebase.module(path).units)
    return [(key, unit.position) for unit in units for key in exists.index_keys(unit)]


def index_of(keys: Iterable[tuple[str, Position]]) -> Index:
    index = defaultdict(list)
    for key, position in keys:
        index[key].append(position)
    return {key: positions for key, positions in index.items() if len(positions) > 1}


def _lowest_python(codebase: Codebase, path: str) -> Version:
    from ratchet_gate.manifests.discovery import lowest_python  # slow to load, and seldom needed

    return lowest_python(codebase.layout, path)
