"""Run code detectors on the units of one snapshot, and make findings of their hits."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.plan import DoubtError
from ratchet_gate.planning.safety import require_safe
from ratchet_gate.python.facts.codebase import Codebase, Index
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.model import Position, Statement
from ratchet_gate.python.model.justifications import as_vendored
from ratchet_gate.python.text.limits import TOO_DEEP
from ratchet_gate.result import Finding

# Past this many functions, indexing every file costs less than a search for each.
_MANY_FUNCTIONS = 400
_MANY_FILES = 1000  # past this, it takes more functions too


class Found(NamedTuple):
    """A finding, and its unit in a form that can leave a worker process."""

    position: Position
    finding: Finding


class Keyed(NamedTuple):
    """A unit's entry for the index. Sorting these gives the order of the index."""

    is_touched: bool
    position: Position
    keys: Collection[Hashable]


def run_detectors(
    detectors: Sequence[CodeDetector], units: Collection[Statement], facts: Facts
) -> list[Found]:
    codebase = facts.codebase
    if codebase.index is None and needs_index(detectors) and are_many(units, codebase):
        sources = codebase.sources_among(codebase.files)
        codebase.index = index_of(keys_in(sources, detectors, facts))
    found = []
    for detector in detectors:
        for unit in units:
            for hit in _hits(detector, unit, facts):
                found.append(Found(unit.position, finding_of(hit, detector.tag, unit)))
    return _without_hidden(found, detectors)


def _without_hidden(found: list[Found], detectors: Iterable[CodeDetector]) -> list[Found]:
    hidden_by = {detector.tag: detector.hidden_by for detector in detectors}
    hiding_tags = set().union(*hidden_by.values())
    tags_at = defaultdict(set)
    for _, finding in found:
        if finding.tag in hiding_tags:
            for line in range(finding.line, finding.end_line + 1):
                tags_at[finding.path, line].add(finding.tag)
    shown = []
    for each in found:
        finding = each.finding
        if tags_at[finding.path, finding.line].isdisjoint(hidden_by[finding.tag]):
            shown.append(each)
    return shown


def are_many(units: Iterable[Statement], codebase: Codebase) -> bool:
    functions = sum(unit.kind == "def" for unit in units)
    if functions <= _MANY_FUNCTIONS:
        return False
    files = len(codebase.texts.main_files(codebase.snapshot))
    return functions > _MANY_FUNCTIONS * files / _MANY_FILES


def needs_index(detectors: Iterable[CodeDetector]) -> bool:
    return any(detector.keys for detector in detectors)


def keys_in(files: Iterable[str], detectors: Sequence[CodeDetector], facts: Facts) -> list[Keyed]:
    key_functions = [detector.keys for detector in detectors if detector.keys]
    keyed = []
    for unit in facts.codebase.units_in(files):
        keys: list[Hashable] = []
        for keys_of in key_functions:
            keys += keys_of(unit)
        if keys:
            keyed.append(Keyed(facts.lineage.is_touched(unit), unit.position, keys))
    return keyed


def index_of(keyed: Sequence[Keyed]) -> Index:
    """Only the keys that units share."""
    counts: Counter[Hashable] = Counter()
    for unit in keyed:
        counts.update(unit.keys)
    index = defaultdict(list)
    for unit in sorted(keyed):
        for key in unit.keys:
            if counts[key] > 1:
                index[key].append(unit.position)
    return dict(index)


def _hits(detector: CodeDetector, unit: Statement, facts: Facts) -> Iterable[Hit]:
    """One odd definition must not cost the whole check, so it is named as skipped."""
    try:
        return [_with_safety(hit, facts) for hit in detector.rule(unit, facts)]
    except (GateError, OSError):
        raise
    except UnreadableError as error:
        reason = str(error)
    except RecursionError:
        reason = TOO_DEEP
    except Exception as error:
        if os.environ.get("RATCHET_DEBUG"):
            raise
        reason = f"internal error {error!r}"
    facts.codebase.faults.add(Fault(unit.path, reason, unit.symbol, detector.tag))
    return []


def _with_safety(hit: Hit, facts: Facts) -> Hit:
    """The hit as safe, or with a word on the risk that its advice runs."""
    if not hit.plan or hit.grade != "likely" or facts.is_past:
        return hit
    try:
        require_safe(hit.plan, facts)
    except DoubtError as risk:
        return hit._replace(advice=f"{hit.advice} But first {risk}.") if risk.args else hit
    return hit._replace(is_safe=True)


def finding_of(hit: Hit, tag: str, unit: Statement) -> Finding:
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
        original_symbol=hit.original_symbol,
        has_loose_shape=hit.has_loose_shape,
        hides=tuple(hit.hides),
        is_groundwork=hit.is_groundwork,
        justification=hit.justification or (as_vendored(unit.module) if hit.is_copy else None),
        plan=hit.plan,
        fix=("safe" if hit.is_safe else "unsafe") if hit.plan else None,
        excerpt=tuple(row for row in statement.excerpt() if row[0] in span),
    )
