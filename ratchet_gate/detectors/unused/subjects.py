"""What can be unused, and whose code a line is."""

from dataclasses import dataclass, field
from typing import Any, Literal

import libcst as cst

from ratchet_gate.python.cst import definitions, fragments, syntax
from ratchet_gate.python.cst.bindings import (
    assigned_attributes,
    imports_of,
    lines_in_scope,
    may_bind,
)
from ratchet_gate.python.cst.effects import is_inert
from ratchet_gate.python.cst.mentions import How, references_on
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.statement import Statement

Kind = Literal["function", "class", "constant", "method", "attribute"]


@dataclass(eq=False)
class Subject:
    kind: Kind
    name: str
    line: Statement
    owner: Statement | None = None  # the class that it is a member of
    memo: dict[object, Any] = field(default_factory=dict)

    @property
    def symbol(self) -> str:
        if self.owner:
            return f"{self.owner.symbol}.{self.name}"
        return self.line.symbol

    @property
    def is_private(self) -> bool:
        """A nested function is out of reach from outside too."""
        return self.name.startswith("_") or (bool(self.line.scope) and not self.owner)

    def holds(self, line: Statement) -> bool:
        own = self.line
        return line.module is own.module and own.text_start <= line.start < own.end


def subjects_in(unit: Statement) -> list[Subject]:
    """What a unit defines. A method may also give its object attributes."""
    lines = unit.own_lines() if unit.owner else [unit]
    return [subject for subject in map(subject_on, lines) if subject]


@memoized
def subject_on(line: Statement) -> Subject | None:
    """None for a name that has alternatives or is bound again, since any of them may be meant."""
    if line.unit.keyword == "def" and not line.keyword:
        return _attribute_on(line)
    name = line.name or definitions.declared_name(line)
    if not name or line.parent is not line.scope or _is_bound_again(name, line):
        return None
    if line.keyword == "def":
        return Subject("method" if line.owner else "function", name, line, line.owner)
    if line.keyword == "class":
        return Subject("class", name, line, line.owner)
    if not _only_stores(line):
        return None
    if line.owner:
        is_stored = "InitVar" not in line.code and "KW_ONLY" not in line.code
        return Subject("attribute", name, line, line.owner) if is_stored else None
    # A framework or a server looks for such names as `app` and `urlpatterns`.
    is_constant = name.startswith("_") or not name.islower()
    if is_constant and not name.startswith("__"):
        return Subject("constant", name, line)
    return None


def holder_of(line: Statement) -> Subject | None:
    """The definition without which a line would not be needed. None if it runs in any case."""
    while line.code.startswith("@") and line.following:
        line = line.following
    statement: Statement | None = line
    if line.scope and not line.keyword:
        statement = line.scope
    while statement:
        subject = subject_on(statement)
        if subject:
            return subject
        statement = statement.scope
    return None


def _attribute_on(line: Statement) -> Subject | None:
    """The first line of a class that sets an attribute, unless the class itself declares it."""
    owner = line.unit.owner
    names = assigned_attributes(line) if owner else []
    if not owner or len(names) != 1:
        return None
    [name] = names
    if _first_setter(owner, name) is line:
        return Subject("attribute", name, line, owner)
    return None


@memoized_by_word
def _first_setter(owner: Statement, name: str) -> Statement | None:
    setters = []
    for line in owner.mentioning(name):
        if line.scope is owner and name in (line.name, definitions.declared_name(line)):
            return None
        if name in assigned_attributes(line):
            setters.append(line)
    return setters[0] if all(map(_only_stores, setters)) else None


def _only_stores(line: Statement) -> bool:
    """The result of any other call may be kept just so that it stays alive."""
    match fragments.parse_line(line):
        case cst.SimpleStatementLine([cst.Assign([cst.AssignTarget(target)], value)]):
            return bool(syntax.dotted(target)) and is_inert(value)
        case cst.SimpleStatementLine([cst.AnnAssign(value=value)]):
            return is_inert(value) if value else bool(line.owner)
    return False


def _is_bound_again(name: str, line: Statement) -> bool:
    for other in lines_in_scope(line.module, line.scope, name):
        if other is line:
            continue
        if other.name == name or any(each.name == name for each in imports_of(other)):
            return True
        if not other.keyword and may_bind(other, name):
            for reference in references_on(other).get(name, ()):
                if reference.how is How.ASSIGNED and reference.names == (name,):
                    return True
    return False
