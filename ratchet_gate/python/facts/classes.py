"""What a class is made of, and which classes belong with it."""

import builtins

from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.cst.bindings import assigned_attributes
from ratchet_gate.python.facts.references import References
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.memo import memoized_by_word
from ratchet_gate.python.text.statement import Statement

UNKNOWN = "?"


class Classes:
    def __init__(self, resolver: Resolver, references: References) -> None:
        self._resolver = resolver
        self._references = references

    def line_of(self, definition: Statement) -> list[Statement]:
        """The class itself, and those of its ancestors that the repository defines."""
        ancestors = self._resolver.own_ancestors(definition)
        return [definition, *[each for each in ancestors if each.keyword == "class"]]

    def family(self, definition: Statement) -> list[Statement]:
        """All classes whose members an instance may have: subclasses, and their mixins too."""
        if Classes.family not in definition.memo:
            found = dict.fromkeys(self.line_of(definition))
            for subclass in self._references.subclasses(definition):
                found |= dict.fromkeys(self.line_of(subclass))
            definition.memo[Classes.family] = list(found)
        family: list[Statement] = definition.memo[Classes.family]
        return family

    def outside_bases(self, members: list[Statement]) -> set[str]:
        """The dotted names of their bases and metaclasses that the repository does not define."""
        found = set()
        for member in members:
            for names in definitions.base_names(member):
                found.add(self._outside_name(names, member))
            for keyword in definitions.header_of(member).keywords:
                if syntax.last_name(keyword.keyword) == "metaclass":
                    found.add(self._outside_name(syntax.dotted(keyword.value), member) or UNKNOWN)
        return found - {""}

    def declarations(self, definition: Statement, name: str) -> list[Statement]:
        """The lines that give a class or its instances this attribute, the nearest class first."""
        found = []
        for holder in self.line_of(definition):
            found += _declarations_in(holder, name)
        return found

    def _outside_name(self, names: tuple[str, ...], at: Statement) -> str:
        """Empty for a class of the repository."""
        target = self._resolver.resolve(names, at)
        if isinstance(target, Statement):
            return "" if target.keyword == "class" else UNKNOWN
        if target:
            return target.replace("typing_extensions", "typing")
        if len(names) == 1 and hasattr(builtins, names[0]):
            return f"builtins.{names[0]}"
        return UNKNOWN


@memoized_by_word
def _declarations_in(holder: Statement, name: str) -> list[Statement]:
    return [line for line in holder.mentioning(name) if _declares(line, name, holder)]


def _declares(line: Statement, name: str, holder: Statement) -> bool:
    if line.scope is holder:
        return name in (line.name, definitions.declared_name(line))
    return line.unit.owner is holder and name in assigned_attributes(line)
