"""Take out the imports that only deleted code needed."""

from collections.abc import Iterator
from contextlib import suppress

from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix.conflicts import Conflicts
from ratchet_gate.plan import DoubtError, Step
from ratchet_gate.planning import old_imports
from ratchet_gate.planning.safety import imports
from ratchet_gate.python.facts.exposure import computed
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.uses import may_quote
from ratchet_gate.python.model import Module, Role, Statement, definitions


def needless_imports(
    old: Module, new: Module, facts: Facts, conflicts: Conflicts, *, takes_risks: bool
) -> Iterator[Step]:
    """One that is in doubt stays."""
    if computed.reads_globals(new):
        return
    for line, names in left_without_use(old, new):
        names = [name for name in names if old_imports.can_go_unnoticed(line, name, facts)]
        names = [name for name in names if not conflicts.with_import(new.path, name)]
        if not takes_risks:
            names = [name for name in names if not _may_be_missed(line, name, names, facts)]
        if names:
            with suppress(DoubtError, UnreadableError):
                plan = old_imports.remove(line, names, facts)
                if not conflicts.with_plan(plan._replace(names=())):
                    yield from plan.steps


def left_without_use(old: Module, new: Module) -> Iterator[tuple[Statement, list[str]]]:
    """Imported names, by line. One that was unused before is not the fix's business."""
    for line in new.import_lines:
        names = [each.name for each in line.imports if each.name != "*"]
        lost = [name for name in names if _count_uses(name, old) > _count_uses(name, new)]
        yield line, [name for name in lost if _is_needless(name, line)]


def _may_be_missed(line: Statement, name: str, leaving: list[str], facts: Facts) -> bool:
    try:
        imports.require_not_missed(line, name, leaving, facts)
        imports.require_not_taken(line, name, facts)
    except (DoubtError, UnreadableError):
        return True
    return False


def _count_uses(name: str, module: Module) -> int:
    return sum(use.role is not Role.IMPORTED for use in module.uses(name))


def _is_needless(name: str, line: Statement) -> bool:
    if line.owner or old_imports.is_re_export(line, name):  # in a class, it is an attribute
        return False
    if line.enclosing and computed.reads_locals(line.enclosing):
        return False
    if any(use.role is not Role.IMPORTED for use in line.scope.uses(name)):
        return False
    if any(use.is_string and may_quote(use) for use in (line.enclosing or line.module).uses(name)):
        return False
    return not any(map(definitions.is_example, line.module.near(name)))
