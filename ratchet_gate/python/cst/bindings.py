"""What a name is bound to within one module."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_BINDING_KEYWORD = re.compile(r"\b(import|for|as|case)\b")


class Import(NamedTuple):
    """`from ..a import b as c` binds the name "c" at level 2 to the target ("a", "b")."""

    name: str  # "*" for a star import
    level: int
    target: tuple[str, ...]


@memoized
def imports_of(line: Statement) -> list[Import]:
    if "import" not in line.code:
        return []
    found: list[Import] = []
    for node in syntax.walk(fragments.parse_line(line), leaves=syntax.IMPORTS):
        if isinstance(node, cst.Import | cst.LazyImport):
            found += _imported_modules(node)
        elif isinstance(node, cst.ImportFrom | cst.LazyImportFrom):
            found += _imported_names(node)
    return found


def whole_imports_of(line: Statement) -> list[Import]:
    """Like `imports_of`, but the target of `import a.b` is all that it loads."""
    if "import" not in line.code:
        return []
    found: list[Import] = []
    for node in syntax.walk(fragments.parse_line(line), leaves=syntax.IMPORTS):
        if isinstance(node, cst.Import):
            found += [Import("", 0, syntax.dotted(alias.name)) for alias in node.names]
        elif isinstance(node, cst.ImportFrom):
            found += _imported_names(node)
    return found


@memoized
def star_imports(module: Module) -> list[Import]:
    found = []
    for line in module.mentioning("import"):
        if "*" in line.code:
            found += [imported for imported in imports_of(line) if imported.name == "*"]
    return found


def binding(module: Module, scope: Statement | None, name: str) -> Statement | Import | None:
    """The definition, assignment or import that binds a name in a scope.

    The last one wins. Among alternatives under `if` or `try`, the first is the usual one.
    """
    found: Statement | Import | None = None
    for line in lines_in_scope(module, scope, name):
        if found is None or line.parent is scope:
            found = _bound_by(line, name) or found
    return found


def lines_in_scope(module: Module, scope: Statement | None, word: str) -> list[Statement]:
    """Those that hold a word and stand directly in a function, class or module."""
    return _lines_by_scope(module, word).get(scope, [])


@memoized_by_word
def _lines_by_scope(module: Module, word: str) -> dict[Statement | None, list[Statement]]:
    lines: dict[Statement | None, list[Statement]] = {}
    for line in module.mentioning(word):
        lines.setdefault(line.scope, []).append(line)
    return lines


def binds(line: Statement, name: str) -> bool:
    return _bound_by(line, name) is not None


@memoized
def assigned_attributes(line: Statement) -> list[str]:
    """`a` and `b` of `self.a = self.b = 1`, and of `self.a, self.b = pair`."""
    if "self" not in line.code.rpartition("=")[0]:
        return []
    targets: list[cst.CSTNode] = []
    for node in syntax.walk(fragments.parse_line(line), leaves=(cst.BaseExpression,)):
        if isinstance(node, cst.AssignTarget | cst.AnnAssign):
            targets += syntax.walk(node.target, leaves=(cst.Attribute, cst.Subscript))
    dotted = map(syntax.dotted, targets)
    return [names[1] for names in dotted if len(names) == 2 and names[0] == "self"]


def may_bind(line: Statement, name: str) -> bool:
    """By its text, which spares parsing each line that only reads the name."""
    before_last_equals_sign = line.code.rpartition("=")[0]
    return name in before_last_equals_sign or bool(_BINDING_KEYWORD.search(line.code))


def _imported_modules(node: cst.Import | cst.LazyImport) -> Iterator[Import]:
    for alias in node.names:
        target = syntax.dotted(alias.name)
        if alias.evaluated_alias:
            yield Import(alias.evaluated_alias, 0, target)
        else:  # `import a.b` binds `a`
            yield Import(target[0], 0, target[:1])


def _imported_names(node: cst.ImportFrom | cst.LazyImportFrom) -> Iterator[Import]:
    level = len(node.relative)
    source = syntax.dotted(node.module)
    if isinstance(node.names, cst.ImportStar):
        yield Import("*", level, source)
        return
    for alias in node.names:
        name = alias.evaluated_name
        yield Import(alias.evaluated_alias or name, level, (*source, name))


def _bound_by(line: Statement, name: str) -> Statement | Import | None:
    if line.keyword:
        return line if line.name == name else None
    if line.code.startswith("@") or not may_bind(line, name):
        return None
    for imported in imports_of(line):
        if imported.name == name:
            return imported
    tree = fragments.parse_line(line)
    for node in syntax.walk(tree, leaves=(cst.BaseExpression, cst.ImportAlias)):
        if name in syntax.names_bound_by(node) and not syntax.does_nothing(node):
            return line
    return None
