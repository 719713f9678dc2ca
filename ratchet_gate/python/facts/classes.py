"""What a class is made of, and which classes belong with it."""

import ast
import re
from collections.abc import Iterator

from ratchet_gate.python.facts.codebase import IMPORT, Codebase
from ratchet_gate.python.facts.resolver import Certainty, Resolver, Target, certainty_of
from ratchet_gate.python.model import (
    Binding,
    Role,
    Statement,
    Use,
    definitions,
    memoized_by_word,
    nodes,
)

UNKNOWN = "?"
# These call no member of a subclass but by the names that Python's own operators use.
PASSIVE_BASES = {"abc.ABC", "abc.ABCMeta", "typing.Generic"}
# No class is registered anywhere for having one of these as its base or metaclass.
UNREGISTERING_BASES = re.compile(r"(builtins|abc|typing|enum|collections)\..*|pydantic\.BaseModel")
_BASES = re.compile(rb"class[ \t\\][^(:]*(\((?:#.*|[^#:]+|:(?![ \t\r]*[#\n]))*)")
_RENAMED = r"WORD[\s\\]+as\b"


class Classes:
    def __init__(self, codebase: Codebase, resolver: Resolver) -> None:
        self._codebase = codebase
        self._resolver = resolver

    def bases(self, definition: Statement) -> list[Target]:
        return [self._base(base, definition) for base in definitions.bases_of(definition)]

    def lineage(self, definition: Statement) -> list[Statement]:
        """The class itself, and those of its ancestors that the repository defines."""
        if Classes.lineage not in definition.memo:
            found = definition.memo[Classes.lineage] = [definition]
            for member in found:
                bases = [base for base in self.bases(member) if isinstance(base, Statement)]
                found += [base for base in bases if base.kind == "class" and base not in found]
        lineage: list[Statement] = definition.memo[Classes.lineage]
        return lineage

    def subclasses(self, definition: Statement) -> Iterator[Statement]:
        """At any depth, tests included."""
        found = [definition]
        seen = {definition}
        for base in found:
            for heir in self._heirs(base):
                if heir not in seen:
                    seen.add(heir)
                    found.append(heir)
                    yield heir

    def family(self, definition: Statement) -> list[Statement]:
        """All classes whose members an instance may have: subclasses, and their mixins too."""
        if Classes.family not in definition.memo:
            heirs = [definition, *self.subclasses(definition)]
            members = (member for heir in heirs for member in self.lineage(heir))
            definition.memo[Classes.family] = list(dict.fromkeys(members))
        family: list[Statement] = definition.memo[Classes.family]
        return family

    def is_in_family(self, other: Statement, definition: Statement) -> bool:
        """The answer outlives the modules, which spares parsing a large family again."""
        key = Classes.is_in_family, definition.position
        if key not in self._codebase.memo:
            self._codebase.memo[key] = {each.position for each in self.family(definition)}
        return other.position in self._codebase.memo[key]

    def methods_named(self, name: str) -> Iterator[Statement]:
        """In any class. To find these is much quicker than to find a large family."""
        for use in self._codebase.uses_like(r"def\s+WORD\b", name):
            if use.role is Role.DEFINED and use.line.owner:
                yield use.line

    def is_member_for(self, line: Statement, definition: Statement) -> bool:
        """Whether it stands in the class, in an ancestor or in a subclass."""
        owner = line.owner
        if not owner:
            return False
        return owner in self.lineage(definition) or definition in self.lineage(owner)

    def outside_bases(self, members: list[Statement]) -> set[str]:
        """The dotted names of their bases and metaclasses that the repository does not define."""
        found = set()
        for member in members:
            for base in self.bases(member):
                if not (isinstance(base, Statement) and base.kind == "class"):
                    found.add(base if isinstance(base, str) else UNKNOWN)
            for keyword in member.node.keywords:
                if keyword.arg == "metaclass":
                    metaclass = self._base(keyword.value, member)
                    found.add(metaclass if isinstance(metaclass, str) else UNKNOWN)
        return found

    def declarations(self, definition: Statement, name: str) -> list[Statement]:
        """The lines that give a class or its instances this attribute, the nearest class first."""
        return [line for each in self.lineage(definition) for line in _declarations(each, name)]

    def _base(self, node: ast.expr, heir: Statement) -> Target:
        """No class is its own base, though it may take the name of that."""
        names = nodes.dotted(node)
        meanings = self._resolver.meanings(names, heir.scope_of(node))
        base = next((each for each in meanings if each is not heir), None)
        return base.replace("typing_extensions", "typing") if isinstance(base, str) else base

    def _heirs(self, base: Statement) -> Iterator[Statement]:
        words = [base.name]
        for word in words:
            for path in self._files_that_may_inherit(word, base):
                lines = self._codebase.module(path).near(word)
                for line in [each for each in lines if each.kind in ("class", "import")]:
                    for use in line.own_uses.get(word, ()):
                        if use.role is Role.INHERITED and self._may_mean(use, base):
                            yield line
                        alias = getattr(use.node, "asname", None)
                        if alias and alias not in words and self._may_mean(use, base):
                            words.append(alias)

    def _files_that_may_inherit(self, word: str, base: Statement) -> Iterator[str]:
        """Or rename it. To get at the class, another file must import it or take an attribute."""
        codebase = self._codebase
        for path in codebase.files_mentioning(word):
            is_imported = codebase.has_in(IMPORT, word, path)
            if not codebase.has_in(_BASES, word, path):
                yield from codebase.matching(_RENAMED, word, [path] if is_imported else [])
            elif path == base.path or is_imported or codebase.has_in(IMPORT, "*", path):
                yield path
            else:
                yield from codebase.matching(r"\.\s*WORD", word, [path])

    def _may_mean(self, use: Use, base: Statement) -> bool:
        """A variable of its name may hold it."""
        targets = self._resolver.meanings_of(use)
        is_local = all(
            isinstance(each, Statement) and each.name and each.module is use.line.module
            for each in targets
        )
        if is_local or use.name != base.name:
            return base in targets
        if any(isinstance(each, Binding) or _is_assignment(each) for each in targets):
            return True
        return certainty_of(targets, base, base.name) >= Certainty.POSSIBLE


def _is_assignment(target: Target) -> bool:
    return isinstance(target, Statement) and not target.name


@memoized_by_word
def _declarations(holder: Statement, name: str) -> list[Statement]:
    found = []
    for line in holder.near(name):
        if line.enclosing is holder:
            is_declared = name in (line.name, definitions.declared_name(line))
        else:
            is_own = line.unit.owner is holder
            is_declared = is_own and name in definitions.assigned_attributes(line)
        if is_declared:
            found.append(line)
    return found
