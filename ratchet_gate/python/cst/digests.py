"""The hashes that baselines store. Not one of them can ever change.

Nor can what a detector passes here for its `shape`: a function's body, the statements or entries
of a copy, a guard's clause, or the names of a class's members. Where a name or a pattern says it
all, as for a package or an unused constant, the detector hashes that with `result.digest`.
"""

import ast
from collections.abc import Collection, Iterable, Mapping, Sequence

import libcst as cst

from ratchet_gate.python.cst import fragments, tokens
from ratchet_gate.python.model import Statement, memoized, shape
from ratchet_gate.result import digest


@memoized
def of_body(function: Statement) -> str:
    node = cst.ensure_type(fragments.parse_block(function), cst.FunctionDef)
    roots: list[tokens.Part] = ["async"] if node.asynchronous else []
    roots += tokens.statements_of(node.body)
    return _digest(roots, shape.labels_of(function), shape.variables_in(function.descendants()))


def of_line(line: Statement) -> str:
    """This one and the next two number the variables of the outermost function."""
    return _digest([fragments.parse_line(line)], {}, shape.variables_of(line.unit))


def of_block(line: Statement) -> str:
    """A definition, a `for` or an `if` comes with its block."""
    if line.kind not in ("def", "class", "for", "if") or (line.kind == "for" and line.is_async):
        return of_line(line)
    return _digest([fragments.parse_block(line)], {}, shape.variables_of(line.unit))


def of_expression(node: ast.AST, line: Statement) -> str:
    return _digest([fragments.parse_expression(node, line)], {}, shape.variables_of(line.unit))


def of_text(node: ast.AST, line: Statement) -> str:
    """Of the value of a string, or of a sum of strings."""
    parts = tokens.flatten([fragments.parse_expression(node, line)])
    strings = [part for part in parts if isinstance(part, tokens.STRINGS)]
    return digest("".join(str(text) for each in strings for text in tokens.content_of(each)))


def of_members(definition: Statement) -> str:
    """Of the names of a class's methods and inner classes. If it has none, of its own."""
    node = cst.ensure_type(fragments.parse_block(definition), cst.ClassDef)
    kinds = (cst.FunctionDef, cst.ClassDef)
    parts = tokens.flatten([node.body], leaves=kinds)
    names = {part.name.value for part in parts if isinstance(part, kinds)}
    return digest(*sorted(names or [definition.name]))


def of_entries(table: ast.AST, numbers: Iterable[int], line: Statement) -> str:
    """Of some arguments of a call or entries of a display. A string is its own only entry."""
    node = fragments.parse_expression(table, line)
    entries: Sequence[cst.CSTNode] = getattr(node, "elements", [node])
    if isinstance(node, cst.Call):  # in the order that `ast` has
        entries = sorted(node.args, key=lambda each: bool(each.keyword) or each.star == "**")
    return digest(*sorted(_digest([entries[number]], {}, ()) for number in numbers))


def of_skeleton(lines: Iterable[Statement]) -> str:
    """Without any name, text or number but those of attributes and keywords."""
    return digest(*(word for line in lines for word in _skeleton(line)))


@memoized
def _skeleton(line: Statement) -> list[str]:
    spelling = []
    for part in tokens.flatten([_without_placeholders(line)]):
        if isinstance(part, tokens.Word):
            spelling.append(part.value)
        elif isinstance(part, str) and not part.startswith(("text ", "number ")):
            spelling.append(part)
    return spelling


def _without_placeholders(line: Statement) -> cst.CSTNode:
    node = fragments.parse_line(line)
    match line.kind, node:
        case _, cst.SimpleStatementLine([statement]):
            return statement
        case "match", _:
            return node
        case "elif" | "else", cst.If(orelse=cst.CSTNode() as clause):
            node = clause
        case "except", cst.Try(handlers=[clause]) | cst.TryStar(handlers=[clause]):
            node = clause
        case "finally", cst.Try(finalbody=cst.Finally() as clause):
            node = clause
        case "case", cst.Match(cases=[clause]):
            node = clause
    return node.with_changes(body=cst.SimpleStatementSuite([]))


def _digest(
    roots: Sequence[tokens.Part], labels: Mapping[str, str], variables: Collection[str]
) -> str:
    """A name in `labels` is spelt as its label. `variables` are numbered as they are met."""
    spelling = []
    numbered = dict(labels)
    for part in tokens.flatten(roots):
        if isinstance(part, str):
            spelling.append(part)
        elif isinstance(part, tokens.Word):
            spelling.append(f"word {part.value}")
        elif type(part) is cst.Name:
            if part.value in variables and part.value not in numbered:
                numbered[part.value] = f"{len(numbered) - len(labels)}v"
            is_local = part.value in numbered
            spelling.append(f"local {numbered[part.value]}" if is_local else f"free {part.value}")
    return digest(*spelling)
