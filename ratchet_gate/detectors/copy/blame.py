"""Which of two equal places is the copy, and whether they could share their code."""

from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.detectors.model import Hit
from ratchet_gate.planning import routes
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement

SEPARATE_PROJECTS = (
    "The two are in separate projects. If they must stay in step, move the code to a package that "
    "both depend on. If not, say so in an ignore comment."
)


class Site(NamedTuple):
    """One of the places where a piece of code stands."""

    unit: Statement
    line: int
    is_new: bool  # whether the change adds most of it


def rank(site: Site, facts: Facts) -> tuple[object, ...]:
    """The lowest is the original. Equal functions rank as for `exists`, so that the two agree."""
    unit = site.unit
    return (
        paths.is_test(unit.path),
        site.is_new,
        facts.newness(unit, "copy", site.line),
        facts.newness(unit, "exists", unit.line),
        facts.distance_from_core(unit),
        unit.owner is not None,
        unit.is_private,
        unit.path,
        site.line,
    )


def is_copy_of(site: Site, other: Site, facts: Facts) -> bool:
    if not site.is_new and not facts.wants_old:
        return False
    return rank(site, facts) > rank(other, facts)


def as_copy(hit: Hit, unit: Statement, original: Statement) -> Hit:
    """For a piece of a unit, whose extent depends on the original too."""
    return hit._replace(
        symbol=unit.symbol, is_copy=True, original_symbol=original.symbol, has_loose_shape=True
    )


def is_in_reach(unit: Statement, other: Statement, facts: Facts) -> bool:
    """Whether the other is in its project, or in a library on which that depends."""
    return unit.module is other.module or facts.can_reach(unit.path, other.path)


def are_backends(unit: Statement, other: Statement) -> bool:
    """Files of one name mostly do one job, each for its own database, language or platform."""
    return unit.path != other.path and paths.name(unit.path) == paths.name(other.path)


def stand_apart(unit: Statement, other: Statement, facts: Facts) -> bool:
    """A script or backend that stands alone is worth some repetition."""
    if unit.path == other.path:
        return False
    return are_backends(unit, other) or _is_in_script(unit, facts) or _is_in_script(other, facts)


def _is_in_script(unit: Statement, facts: Facts) -> bool:
    """Whether its file has a `__main__` guard, and stands in no package."""
    if facts.codebase.locations.is_package(paths.parent(unit.path)):
        return False
    return any(use.is_string and not use.line.enclosing for use in unit.module.uses("__main__"))


def way_to(definition: Statement, name: str, unit: Statement, facts: Facts) -> str | None:
    """Words to follow a module-level name in advice. None if it is out of reach."""
    if definition.module is unit.module:
        return "" if unit.kind == "def" or definition.number < unit.number else None
    if name.startswith("_") or routes.obstacle(unit, definition.module, facts):
        return None
    return f" (import it from `{routes.full_name(unit.module, definition.module, facts)}`)"


def in_shared_home(one: Statement, other: Statement, facts: Facts) -> str:
    """Words to follow what the advice has them share. Empty if they are in one file."""
    if one.module is other.module:
        return ""
    return f", in {routes.shared_home(one.module, other.module, facts)}"


def where(span: range, other: Statement, unit: Statement) -> str:
    """Names some lines of `other`, for someone who is reading `unit`."""
    numbers = f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0])
    if other.module is not unit.module:
        return f"{other.path}:{numbers}"
    return f"lines {numbers}" if len(span) > 1 else f"line {numbers}"
