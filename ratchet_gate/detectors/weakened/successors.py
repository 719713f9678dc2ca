"""What each function of the tests has become."""

import ast
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Statement, memoized, nodes, tokens
from ratchet_gate.suite import collection

_MOST = 0.6  # of a test's calls and values, which one that takes its place must have


class Successors:
    def __init__(self, change: Change, after: Facts) -> None:
        self._after = after
        self._new_paths = {edit.old: edit.new or "" for edit in change.edits}
        self._moved = {old: new for new, old in after.lineage.predecessors.items()}

    def path_of(self, old_path: str) -> str:
        """Empty if the file is deleted."""
        return self._new_paths.get(old_path, old_path)

    def module_of(self, old_path: str) -> Module | None:
        path = self.path_of(old_path)
        return self._after.codebase.module(path) if paths.is_python(path) else None

    def of(self, old: Statement) -> Statement | None:
        """It may be moved, renamed, or made a row of a new table."""
        module = self.module_of(old.path)
        in_place = _by_symbol(module).get(old.symbol, []) if module else []
        if in_place:
            return max(reversed(in_place), key=lambda new: new.text == old.text)
        if old in self._moved or old.kind == "class":
            return self._moved.get(old)
        alike = [new for new in self._new_tests if _takes_over(new, old) or new.name == old.name]
        return max(alike, key=lambda new: len(traits_of(old) & traits_of(new)), default=None)

    def is_merged(self, old: Statement) -> bool:
        """Into an older test, which has gained some of it."""
        for earlier, new in self._moved.items():
            gained = traits_of(new) - traits_of(earlier)
            if gained & traits_of(old) and _takes_over(new, old):
                return True
        return False

    @cached_property
    def _new_tests(self) -> list[Statement]:
        lineage = self._after.lineage
        touched = [unit for path in lineage.written for unit in lineage.touched(path)]
        new = [each for each in touched if each not in lineage.predecessors]
        return [each for each in new if collection.is_test(each, self._after)]


def lines_of(function: Statement) -> list[Statement]:
    """With those of the tables that it names."""
    lines = [line for line in function.lines() if not line.is_docstring]
    for name in {name for line in lines for name in line.own_uses if name.isupper()}:
        lines += [binding.line for binding in function.module.scope.bindings(name)]
    return lines


@memoized
def traits_of(function: Statement) -> set[str]:
    """What it calls, and its values."""
    found = set()
    for line in lines_of(function):
        code = line.node.test if isinstance(line.node, ast.Assert) else line.node
        called = map(nodes.called_name, nodes.walk(code))
        found |= {name for name in called if name and not name.startswith("assert")}
        found |= values_in(code)
    return found


def values_in(root: ast.AST) -> set[str]:
    return {
        "".join(map(str, tokens.parts_of(node)))
        for node in nodes.walk(root)
        if isinstance(node, ast.Constant)
    }


def _takes_over(new: Statement, old: Statement) -> bool:
    return len(traits_of(old) & traits_of(new)) >= _MOST * len(traits_of(old)) > 0


@memoized
def _by_symbol(module: Module) -> dict[str, list[Statement]]:
    found: dict[str, list[Statement]] = {}
    for unit in module.units:
        if unit.name:
            found.setdefault(unit.symbol, []).append(unit)
    return found
