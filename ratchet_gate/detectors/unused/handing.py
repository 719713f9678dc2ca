"""Objects that get into the hands of outside code, which may use any member of theirs."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.unused import flow
from ratchet_gate.python.cst import strings
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement

_SERIALISES = re.compile(
    r"\b(asdict|astuple|__dict__|__slots__|__getstate__)\b|\b(vars|fields)\s*\("
)
_SELF_ALONE = re.compile(r"\bself\b(?!\s*\.)")
_DATA_METHODS = re.compile(r"\b(order|frozen|unsafe_hash)\s*=\s*True")


@memoized
def may_be_serialised(definition: Statement, facts: Facts) -> bool:
    """Or be compared field by field. A class that holds it may be serialised with it."""
    if any(_DATA_METHODS.search(line.code) for line in definition.decorators):
        return True
    for reference in _in_source(definition, facts):
        line = reference.line
        is_field = line.owner and not line.keyword
        is_loaded = reference.how is How.CALLED and "**" in line.code
        if is_field or is_loaded or line.module.has_match(_SERIALISES):
            return True
    return definition.module.has_match(_SERIALISES)


@memoized
def is_handed_out(definition: Statement, facts: Facts) -> bool:
    """Whether the class or one of its objects is. That does not hold for what tests do with it."""
    if not facts.codebase.is_source(definition.path):
        return False
    if "__call__" in definition.members:  # its objects are made to be passed as callbacks
        return True
    if any(facts.codebase.elsewhere.settings_with(definition.name)):
        return True
    lines = [line for line in definition.descendants() if _SELF_ALONE.search(line.code)]
    for reference in facts.references.on_lines(lines, "self"):
        is_whole = reference.how is How.READ and not isinstance(reference.parent, cst.Return)
        if is_whole and flow.is_passed_out(reference.node, reference.line, facts):
            return True
    return any(_hands_out(reference, facts) for reference in _in_source(definition, facts))


def _in_source(definition: Statement, facts: Facts) -> Iterator[Reference]:
    return facts.references.to(definition, lambda line: facts.codebase.is_source(line.path))


def _hands_out(reference: Reference, facts: Facts) -> bool:
    line = reference.line
    if reference.how is How.QUOTED:  # as a path in settings
        return "." in (strings.text_of(reference.node) or "").replace(":", ".")
    if any(isinstance(node, cst.Annotation) for node in reference.around()):
        return bool(line.decorators)  # a framework may fill in or serialise what is declared there
    if reference.how is How.CALLED:
        return flow.may_leave(reference.parent, line, facts)
    if reference.how is not How.READ or isinstance(reference.parent, cst.Attribute):
        return False
    calls = [node for node in reference.around() if isinstance(node, cst.Call)]
    is_only_tested = bool(calls) and flow.is_harmless_builtin(calls[0].func)
    return not is_only_tested and line.first_word not in ("except", "raise", "case")
