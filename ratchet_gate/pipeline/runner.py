"""Run code detectors on the units of one snapshot, and make findings of their hits."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.manifests.model import Version
from ratchet_gate.python.facts.codebase import Codebase, Index
from ratchet_gate.python.facts.facts import Facts, Newness
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.facts.references import References
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.statement import Position, Statement
from ratchet_gate.result import Finding

# Past this many functions, indexing every file costs less than a search for each.
_MANY_FUNCTIONS = 400


class Found(NamedTuple):
    """A finding, and its unit in a form that can leave a worker process."""

    position: Position
    finding: Finding


def run_detectors(
    detectors: Sequence[CodeDetector],
    units: Collection[Statement],
    codebase: Codebase,
    newness: Newness,
) -> list[Found]:
    if codebase.index is None and needs_index(detectors) and are_many(units):
        sources = codebase.sources_among(codebase.files)
        codebase.index = index_of(keys_in(sources, codebase, detectors))
    facts = _facts_of(codebase, newness)
    found = []
    for detector in detectors:
        for unit in filter(detector.prefilter, units):
            for hit in _hits(detector, unit, facts):
                found.append(Found(unit.position, _finding(hit, detector.tag, unit)))
    return found


def are_many(units: Iterable[Statement]) -> bool:
    return sum(unit.keyword == "def" for unit in units) > _MANY_FUNCTIONS


def needs_index(detectors: Iterable[CodeDetector]) -> bool:
    return any(detector.keys for detector in detectors)


def keys_in(
    files: Iterable[str], codebase: Codebase, detectors: Sequence[CodeDetector]
) -> list[tuple[str, Position]]:
    key_functions = [detector.keys for detector in detectors if detector.keys]
    keys = []
    for unit in codebase.units_in(files):
        for keys_of in key_functions:
            for key in keys_of(unit):
                keys.append((key, unit.position))
    return keys


def index_of(keys: Iterable[tuple[str, Position]]) -> Index:
    """Only the keys that units share."""
    index = defaultdict(list)
    for key, position in keys:
        index[key].append(position)
    return {key: positions for key, positions in index.items() if len(positions) > 1}


def _facts_of(codebase: Codebase, newness: Newness) -> Facts:
    @cache
    def lowest_python(path: str) -> Version:
        from ratchet_gate.manifests import discovery  # slow to load, and seldom needed

        return discovery.lowest_python(codebase.sources, path)

    resolver = Resolver(codebase)
    return Facts(codebase, resolver, References(codebase, resolver), lowest_python, newness)


def _hits(detector: CodeDetector, unit: Statement, facts: Facts) -> Iterable[Hit]:
    """One odd definition must not cost the whole check, so it is named as skipped."""
    try:
        return list(detector.rule(unit, facts))
    except (GateError, OSError):
        raise
    except UnreadableError as error:
        reason = str(error)
    except Exception as error:
        if os.environ.get("RATCHET_DEBUG"):
            raise
        reason = f"internal error {error!r}"
    facts.codebase.faults.add(Fault(unit.path, reason, unit.symbol, detector.tag))
    return []


def _finding(hit: Hit, tag: str, unit: Statement) -> Finding:
    statement = hit.at or unit
    span = hit.span or statement.span
    return Finding(
        tag=tag,
        grade=hit.grade,
        path=unit.path,
        line=hit.line or span[0],
        end_line=span[-1],
        lines=len(span) if hit.saves is None else hit.saves,
        symbol=hit.symbol or unit.outermost.symbol,
        message=hit.message,
        advice=hit.advice,
        related=tuple(hit.related),
        shape=hit.shape,
        is_copy=hit.is_copy,
        excerpt=tuple(row for row in statement.excerpt() if row[0] in span),
    )
