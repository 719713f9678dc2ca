"""Run the Python detectors on what a change touches."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial

from ratchet_gate.detectors import exists, shell_commands, stdlib, validation, wrapper, yagni
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.manifests import script_block
from ratchet_gate.manifests.model import Version
from ratchet_gate.policy.baseline import Entry
from ratchet_gate.policy.ignores import Ignore, ignores_in, may_hold_ignores
from ratchet_gate.python import syntax
from ratchet_gate.python.codebase import Codebase
from ratchet_gate.python.lineage import Lineage, Novelty
from ratchet_gate.python.outline import Statement
from ratchet_gate.python.resolver import Resolver
from ratchet_gate.result import Finding, Skipped, at_least
from ratchet_gate.scans.model import Job, Scan

_TAGS = frozenset({"exists", "native", "stdlib", "validation", "wrapper", "yagni"})
# Past this many functions, indexing every file costs less than a search for each.
_MANY_FUNCTIONS = 300

_Found = list[tuple[Statement, Finding]]


def add_code(job: Job, scan: Scan, entries: Sequence[Entry]) -> None:
    before, after = (Codebase(layout, scan_tests=job.config.scan_tests) for layout in (job.before, job.after))
    new_files = after.sources_among(job.change.old_paths)
    old_files = before.sources_among(edit.old for edit in job.change.edits if edit.old)
    judged = [path for path in new_files if job.is_wanted(path) and _is_valid(path, after)]
    lineage = Lineage(_units(old_files, before), _units(new_files, after), job.change.old_paths)

    @cache
    def ignores(path: str) -> list[Ignore]:
        return _ignores(path, after)

    def newness(unit: Statement) -> tuple[int, bool]:
        """Of equally new copies, one with a written reason is taken as the copy."""
        return lineage.novelty(unit), any(ignore.waives("exists", unit.line) for ignore in ignores(unit.path))

    subjects = [unit for unit in _units(judged, after) if unit in lineage.new_touched]
    found = _detect(subjects, after, _TAGS.difference(job.config.disable), newness)
    scan.findings += (findings := _without_old_debt(found, lineage, before))
    if job.only or not job.is_audit:
        scan.standing += _standing(findings, entries, after, newness)
    scan.ignores |= {path: ignores(path) for path in {*judged, *(finding.path for finding in scan.standing)}}
    scan.old_ignores += [ignore for path in old_files for ignore in _ignores(path, before)]
    scan.skipped += [Skipped(path, reason) for path, reason in after.skipped.items() if job.is_wanted(path)]


def _is_valid(path: str, codebase: Codebase) -> bool:
    try:
        syntax.require_valid(codebase.module(path))
    except UnreadableError as error:
        codebase.skipped[path] = str(error)
    return path not in codebase.skipped


def _units(files: Iterable[str], codebase: Codebase) -> list[Statement]:
    return [unit for path in files for unit in codebase.module(path).units]


def _ignores(path: str, codebase: Codebase) -> list[Ignore]:
    if not may_hold_ignores(codebase.layout.snapshot.read(path)):
        return []
    module = codebase.module(path)
    manifest_lines = script_block.lines_of(module.text)
    return ignores_in(comment for comment in module.comments() if comment.line not in manifest_lines)


def _lowest_python(codebase: Codebase, path: str) -> Version:
    from ratchet_gate.manifests.discovery import lowest_python  # slow to load, and seldom needed

    return lowest_python(codebase.layout, path)


def _detect(units: Sequence[Statement], codebase: Codebase, tags: Collection[str], newness: exists.Newness) -> _Found:
    detectors: dict[str, Callable[[Statement, Resolver], Iterator[Finding]]] = {
        "exists": partial(exists.find, newness=newness),
        "native": shell_commands.find,
        "stdlib": partial(stdlib.find, lowest_python=cache(partial(_lowest_python, codebase))),
        "validation": validation.find,
        "wrapper": wrapper.find,
        "yagni": yagni.find,
    }
    if "exists" in tags and sum(unit.keyword == "def" for unit in units) > _MANY_FUNCTIONS:
        codebase.sketch_files(codebase.sources)
    resolver, found = Resolver(codebase), []
    for tag in sorted(tags):
        for unit in units:
            try:
                found += [(unit, finding) for finding in detectors[tag](unit, resolver)]
            except (GateError, OSError):
                raise
            except Exception as error:  # one odd definition must not cost the whole check
                reason = error if isinstance(error, UnreadableError) else f"internal error {error!r}"
                codebase.skipped.setdefault(unit.path, f"`{unit.symbol}` was not checked for {tag}: {reason}")
    return found


def _without_old_debt(found: _Found, lineage: Lineage, before: Codebase) -> list[Finding]:
    """Drop each finding that the touched code had before the change. An old finding excuses one new one."""
    if not found:
        return []
    earlier = lineage.predecessors
    suspects = {earlier.get(unit) for unit, _ in found}

    def newness(unit: Statement) -> tuple[bool, bool]:
        """Of a pair, blame the copy that is blamed now."""
        return unit in suspects, unit in lineage.old_touched

    debts = _detect(list(lineage.old_touched), before, {finding.tag for _, finding in found}, newness)
    old_places = {unit.place: old.place for unit, old in earlier.items() if unit.name != old.name}
    paired = set(earlier.values())

    def is_renamed_with_its_evidence(unit: Statement, new: Finding, old_unit: Statement, old: Finding) -> bool:
        """As when a search and replace renames both `load` and its wrapper `_load`."""
        is_unpaired = unit not in earlier and old_unit not in paired
        return is_unpaired and any(old_places.get(place) in old.related for place in new.related)

    tests: list[Callable[[Statement, Finding, Statement, Finding], bool]] = [
        lambda unit, new, old_unit, old: earlier.get(unit) is old_unit and old.shape == new.shape,
        lambda unit, new, old_unit, old: earlier.get(unit) is old_unit and at_least(old.grade, new.grade),
        lambda unit, new, old_unit, old: old.shape == new.shape,
        is_renamed_with_its_evidence,
    ]
    for is_same in tests:
        for pair in list(found):
            if debt := next((d for d in debts if d[1].tag == pair[1].tag and is_same(*pair, *d)), None):
                debts.remove(debt)
                found.remove(pair)
    return [finding for unit, finding in found if lineage.novelty(unit) > Novelty.MOVED]


def _standing(
    findings: Sequence[Finding], entries: Sequence[Entry], codebase: Codebase, newness: exists.Newness
) -> list[Finding]:
    """Other findings that may own the baseline entries which these could take."""
    shapes = {(finding.tag, finding.shape) for finding in findings} & {(entry.tag, entry.shape) for entry in entries}
    files = {other.path for finding in findings if (finding.tag, finding.shape) in shapes for other in finding.related}
    for entry in entries:
        if (entry.tag, entry.shape) in shapes:
            name = entry.symbol.rpartition(".")[2]
            files |= {entry.path, *(module.path for module in codebase.modules_mentioning(name, sources_only=True))}
    found = _detect(
        _units(codebase.sources_among(sorted(files)), codebase), codebase, _TAGS.intersection(dict(shapes)), newness
    )
    return [finding for _, finding in found if finding not in findings]
