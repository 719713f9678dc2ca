"""The definitions whose uses can be asked for, and whose code a line is."""

import ast
from dataclasses import dataclass, field
from typing import Any, Literal

from ratchet_gate.python.model import Statement, definitions, memoized, memoized_by_word, nodes
from ratchet_gate.python.model.effects import is_inert

Kind = Literal["function", "class", "constant", "registry", "method", "attribute"]
_REGISTRIES = ("Router", "Blueprint", "Registry", "RouteTableDef")


@dataclass(eq=False)
class Subject:
    kind: Kind
    name: str
    line: Statement
    owner: Statement | None = None  # the class that it is a member of
    memo: dict[object, Any] = field(default_factory=dict)

    @property
    def symbol(self) -> str:
        return f"{self.owner.symbol}.{self.name}" if self.owner else self.line.symbol

    @property
    def is_local(self) -> bool:
        return bool(self.line.enclosing) and not self.owner

    @property
    def is_private(self) -> bool:
        return self.name.startswith("_") or self.is_local


@memoized
def defined_by(definition: Statement) -> Subject:
    """Of a function or class, even if its name is bound again."""
    kind: Kind = "method" if definition.owner else "function"
    if definition.kind == "class":
        kind = "class"
    return Subject(kind, definition.name, definition, definition.owner)


def subjects_in(unit: Statement) -> list[Subject]:
    """What a unit defines. A method may also give its object attributes."""
    lines = unit.own_lines() if unit.owner else [unit]
    return [subject for subject in map(subject_on, lines) if subject]


def subject_on(line: Statement) -> Subject | None:
    """None for a name that has alternatives or is bound again, since any of them may be meant."""
    may_define = line.name or type(line.node) in (ast.Assign, ast.AnnAssign)
    return _subject_on(line) if may_define else None


@memoized
def _subject_on(line: Statement) -> Subject | None:
    if line.unit is not line and not line.name:
        return _attribute_on(line)
    name = line.name or definitions.declared_name(line)
    if not name or line.parent is not line.enclosing:
        return None
    if not _is_only_binding(name, line):
        return None
    if line.name:
        return defined_by(line)
    if _is_registry(line) and not line.enclosing:
        return Subject("registry", name, line)
    if not _only_stores(line):
        return None
    if line.owner:
        is_stored = not line.names_any("InitVar", "KW_ONLY")
        return Subject("attribute", name, line, line.owner) if is_stored else None
    # A framework or a server looks for such names as `app` and `urlpatterns`.
    is_constant = name.startswith("_") or not name.islower()
    return Subject("constant", name, line) if is_constant and not name.startswith("__") else None


def _is_registry(line: Statement) -> bool:
    """Whether it makes what routes or handlers are added to, and is of no use until mounted."""
    return nodes.called_name(definitions.value_of(line)).endswith(_REGISTRIES)


def _is_only_binding(name: str, line: Statement) -> bool:
    scope = line.scope
    near = (line.enclosing or line.module).near(name)
    is_alone = all(each is line or each.enclosing is not line.enclosing for each in near)
    if is_alone and "__" not in name:  # as most are; this spares reading the line
        return True
    bindings = [each for each in scope.bindings(name) if each.scope is scope]
    return scope.home_of(name) is scope and all(each.line is line for each in bindings)


def holder_of(line: Statement) -> Subject | None:
    """The definition without which a line would not be needed. None if it runs in any case."""
    statement = line if line.name else line.enclosing or line
    for each in [statement, *statement.ancestors()]:
        if subject := subject_on(each):
            return subject
    return None


def _attribute_on(line: Statement) -> Subject | None:
    """The first line of a class that sets an attribute, unless the class itself declares it."""
    owner = line.unit.owner
    names = definitions.assigned_attributes(line)
    if owner and len(names) == 1 and _first_setter(owner, names[0]) is line:
        return Subject("attribute", names[0], line, owner)
    return None


@memoized_by_word
def _first_setter(owner: Statement, name: str) -> Statement | None:
    setters = []
    for line in owner.near(name):
        if line.enclosing is owner and name in (line.name, definitions.declared_name(line)):
            return None
        if name in definitions.assigned_attributes(line):
            setters.append(line)
    return setters[0] if setters and all(map(_only_stores, setters)) else None


def _only_stores(line: Statement) -> bool:
    """The result of any other call may be kept just so that it stays alive."""
    match line.node:
        case ast.Assign([target], value):
            return bool(nodes.dotted(target)) and is_inert(value)
        case ast.AnnAssign(value=value):
            return is_inert(value) if value else bool(line.owner)
    return False
