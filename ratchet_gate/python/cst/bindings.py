"""What a name is bound to within one module."""

from dataclasses import dataclass

import libcst as cst

from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.shape import names_bound_by
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.text.outline import Module, Statement


@dataclass(frozen=True)
class Import:
    """`from ..a import b as c` binds the name "c" at level 2 to the target ("a", "b")."""

    name: str  # "*" for a star import
    level: int
    target: tuple[str, ...]


@syntax.memoized
def imports_of(line: Statement) -> list[Import]:
    if "import" not in line.code:
        return []
    found = []
    for node in syntax.walk(syntax.parse_line(line)):
        if isinstance(node, cst.Import | cst.LazyImport):
            for alias in node.names:
                target = syntax.dotted(alias.name)
                found.append(
                    Import(
                        alias.evaluated_alias or target[0],
                        0,
                        target if alias.asname else target[:1],
                    )
                )
        elif isinstance(node, cst.ImportFrom | cst.LazyImportFrom):
            level, source = len(node.relative), syntax.dotted(node.module)
            if isinstance(node.names, cst.ImportStar):
                found.append(Import("*", level, source))
            else:
                for alias in node.names:
                    name = alias.evaluated_name
                    found.append(Import(alias.evaluated_alias or name, level, (*source, name)))
    return found


def star_imports(module: Module) -> list[Import]:
    lines = (line for line in module.mentioning("import") if "*" in line.code)
    return [found for line in lines for found in imports_of(line) if found.name == "*"]


def binding(module: Module, scope: Statement | None, name: str) -> Statement | Import | None:
    """The definition, assignment or import that binds a name in a scope.

    The last one wins. Among alternatives under `if` or `try`, the first is the usual one.
    """
    found: Statement | Import | None = None
    for line in module.mentioning(name):
        if line.scope is scope and (found is None or line.parent is scope):
            found = _bound_by(line, name) or found
    return found


def _bound_by(line: Statement, name: str) -> Statement | Import | None:
    if line.keyword:
        return line if line.name == name else None
    if not narrow.may_bind(line, name):
        return None
    for imported in imports_of(line):
        if imported.name == name:
            return imported
    nodes = syntax.walk(syntax.parse_line(line), leaves=(cst.BaseExpression, cst.ImportAlias))
    binders = (
        node
        for node in nodes
        if not isinstance(node, cst.ClassDef) and not syntax.does_nothing(node)
    )
    return line if any(name in names_bound_by(node) for node in binders) else None


def assignment_of(line: Statement) -> tuple[cst.BaseExpression, cst.BaseExpression] | None:
    """The target and value of a line that is one plain assignment."""
    match syntax.parse_line(line):
        case cst.SimpleStatementLine(body=[cst.Assign(targets=[target], value=value)]):
            return target.target, value
        case cst.SimpleStatementLine(
            body=[cst.AnnAssign(target=name, value=cst.BaseExpression() as value)]
        ):
            return name, value
    return None
