"""Which of two equal places is the copy, and whether they could share their code."""

from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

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
        unit.owner is not None,
        unit.is_private,
        unit.path,
        site.line,
    )


def is_copy_of(site: Site, other: Site, facts: Facts) -> bool:
    if not site.is_new and not facts.wants_old:
        return False
    return rank(site, facts) > rank(other, facts)


def are_in_one_project(unit: Statement, other: Statement, facts: Facts) -> bool:
    if unit.module is other.module:
        return True
    sources = facts.codebase.sources
    return sources.project(unit.path) == sources.project(other.path)


def are_backends(unit: Statement, other: Statement) -> bool:
    """Files of one name mostly do one job, each for its own database, language or platform."""
    return unit.path != other.path and paths.name(unit.path) == paths.name(other.path)


def can_import(unit: Statement, definition: Statement, name: str) -> bool:
    """Whether a module-level name is in reach, with no cycle that the two files show."""
    if definition.module is unit.module:
        return unit.keyword == "def" or definition.start < unit.start
    module_names = definition.path.removesuffix(".py").split("/")
    if name.startswith("_") or not all(map(str.isidentifier, module_names)):
        return False
    own_name = paths.name(unit.path.removesuffix("/__init__.py")).removesuffix(".py")
    return not any(imports_of(line) for line in definition.module.mentioning(own_name))


def where(span: range, other: Statement, unit: Statement) -> str:
    """Names some lines of `other`, for someone who is reading `unit`."""
    numbers = f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0])
    if other.module is not unit.module:
        return f"{other.path}:{numbers}"
    return f"lines {numbers}" if len(span) > 1 else f"line {numbers}"
