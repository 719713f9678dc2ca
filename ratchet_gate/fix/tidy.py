"""Take out the imports that only deleted code needed."""

import re
from collections.abc import Iterator
from contextlib import suppress

import libcst as cst

from ratchet_gate.detectors.planning import old_imports
from ratchet_gate.detectors.planning.steps import DoubtError
from ratchet_gate.detectors.safety import imports
from ratchet_gate.detectors.unused import computed
from ratchet_gate.detectors.unused.uses import may_quote
from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix.conflicts import Conflicts
from ratchet_gate.plan import Step
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import whole_word
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement


def needless_imports(
    old: Module, new: Module, facts: Facts, conflicts: Conflicts, *, takes_risks: bool
) -> Iterator[Step]:
    """One that is in doubt stays."""
    if computed.reads_own_names(new.code):
        return
    for line, names in left_without_use(old, new, facts):
        names = [name for name in names if old_imports.can_go_unnoticed(line, name, facts)]
        names = [name for name in names if not conflicts.with_import(new.path, name)]
        if not takes_risks:
            names = [name for name in names if not _may_be_missed(line, name, names, facts)]
        if names:
            with suppress(DoubtError, UnreadableError):
                plan = old_imports.remove(line, names, facts)
                if not conflicts.with_plan(plan._replace(names=())):
                    yield from plan.steps


def left_without_use(
    old: Module, new: Module, facts: Facts
) -> Iterator[tuple[Statement, list[str]]]:
    """Imported names, by line. One that was unused before is not the fix's business."""
    for line in new.mentioning("import"):
        names = []
        for name, _ in old_imports.aliases_on(line):
            has_lost_use = _count_uses(name, old, facts) > _count_uses(name, new, facts)
            if has_lost_use and _is_needless(name, line, facts):
                names.append(name)
        yield line, names


def _may_be_missed(line: Statement, name: str, leaving: list[str], facts: Facts) -> bool:
    try:
        imports.require_not_missed(line, name, leaving, facts)
        imports.require_not_taken(line, name, facts)
    except (DoubtError, UnreadableError):
        return True
    return False


def _count_uses(name: str, module: Module, facts: Facts) -> int:
    return sum(each.how is not How.IMPORTED for each in facts.references.in_module(module, name))


def _is_needless(name: str, line: Statement, facts: Facts) -> bool:
    module = line.module
    if line.owner:  # it is an attribute of the class
        return False
    for reference in facts.references.beside(line, name):
        is_attribute = len(reference.names) > 1
        is_prose = reference.how is How.QUOTED and _is_sentence(reference, name)
        if reference.how not in (How.IMPORTED, How.KEYWORD) and not (is_attribute or is_prose):
            return False
    for other in module.mentioning(name):
        if other.is_docstring and ">>>" in other.line_text:
            return False
    for _, comment in module.comments_between(0, len(module.text)):
        if "type:" in comment and re.search(whole_word(name), comment):
            return False
    return not old_imports.is_re_export(line, name)


def _is_sentence(string: Reference, name: str) -> bool:
    """As against a quoted annotation."""
    is_type = any(isinstance(node, cst.Annotation) for node in string.around())
    return not is_type and not may_quote(string, name)
