"""What a test is about, and whether the change has removed that."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Binding, Module, Role, Statement, Use


class Subjects:
    def __init__(self, change: Change, before: Facts, after: Facts) -> None:
        self._change = change
        self._before = before
        self._after = after

    def of(self, test: Statement) -> str:
        """The definition that its name speaks of, or else the last that it calls."""
        called = [use for use in _uses_on(test.descendants()) if use.role is Role.CALLED]
        names = [each.name for each in map(self._definition_of, reversed(called)) if each]
        return max(names, key=lambda name: name.lower() in test.name.lower(), default="")

    def is_gone(self, lines: Iterable[Statement]) -> bool:
        """Whether these lines name something that the source or the repository no longer has."""
        for use in _uses_on(lines):
            if use.name in self._deleted_files and (use.is_string or use.role is Role.IMPORTED):
                return True
            definition = self._definition_of(use)
            if definition and definition.path in self._change.paths:
                name = definition.name or definition.assigned_name
                if not any(_defines(module, name) for module in self._new_sources):
                    return True
            elif not use.is_bare and self._is_dropped(use):
                return True
        return False

    def _definition_of(self, use: Use) -> Statement | None:
        found = self._before.resolver.meanings_of(use)[0] if use.names else None
        return found if isinstance(found, Statement) and not paths.is_test(found.path) else None

    def _is_dropped(self, use: Use) -> bool:
        """An attribute, a keyword, or a word in a string, which the changed source had."""
        if any(module.uses(use.name) for module in self._new_sources):
            return False
        olds = [each for module in self._old_sources for each in module.uses(use.name)]
        if any(each.role in (Role.DEFINED, Role.PARAMETER) for each in olds) and not use.is_string:
            return True
        return bool(olds) and self._is_unused(use.name)

    def _is_unused(self, word: str) -> bool:
        return all(map(paths.is_test, self._after.codebase.files_mentioning(word)))

    @cached_property
    def _old_sources(self) -> list[Module]:
        return self._modules(self._before)

    @cached_property
    def _new_sources(self) -> list[Module]:
        return self._modules(self._after)

    def _modules(self, facts: Facts) -> list[Module]:
        changed = [path for path in sorted(self._change.paths) if not paths.is_test(path)]
        return list(map(facts.codebase.module, facts.codebase.snapshot.python_among(changed)))

    @cached_property
    def _deleted_files(self) -> set[str]:
        deleted = [edit.old for edit in self._change.edits if edit.old and not edit.new]
        return {paths.module_name(path) for path in deleted if not paths.is_test(path)}


def _uses_on(lines: Iterable[Statement]) -> Iterator[Use]:
    return (use for line in lines for uses in line.own_uses.values() for use in uses)


def _defines(module: Module, name: str) -> bool:
    return any(isinstance(use, Binding) for use in module.uses(name))
