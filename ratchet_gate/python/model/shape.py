"""The shape of code: all but its layout, comments, docstrings, annotations and local names."""

import ast
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from keyword import iskeyword
from typing import Any, NamedTuple

from ratchet_gate.python.model import definitions, nodes, tokens
from ratchet_gate.python.model.memo import memoized
from ratchet_gate.python.model.statement import Statement
from ratchet_gate.python.model.uses import Binding, Role
from ratchet_gate.python.text.lexer import NAME_CHARACTER

_WORD_IN_STRING = re.compile(rf"[^\W\d]{NAME_CHARACTER}+")
_BINDS_VARIABLE = (Role.DEFINED, Role.PARAMETER, Role.ASSIGNED)
_NO_STATEMENTS = ("else", "except", "finally", "case")
_END = object()


class Shape(NamedTuple):
    key: str  # equal for code of one shape
    size: int  # in tokens
    statements: int
    uses_receiver: bool  # `self` or `cls`
    free_names: frozenset[str]
    spelt: tuple[str, ...]  # the keywords and names that every copy must have, in order
    words: frozenset[str]  # the names among those, and the words in its strings


@memoized
def body_shape(function: Statement) -> Shape:
    roots = [tokens.Literal("async")] if function.is_async else []
    variables = variables_in(function.descendants())
    return _shape([*roots, *function.body], labels_of(function), variables)


def labels_of(function: Statement) -> dict[str, str]:
    """What stands in a shape for the names that a function's header binds."""
    labels = {}
    if not function.owner:
        labels[function.name] = "itself"  # a renamed copy calls itself by its new name
    for number, parameter in enumerate(definitions.parameters_of(function)):
        labels[parameter.name] = f"{parameter.star}{number}"
    receiver = definitions.receiver_of(function)
    if receiver:
        labels[receiver] = "self"
    return labels


def signature_key(function: Statement) -> str:
    return plain_shape([*function.decorators, function.node.args]).key


@memoized
def content_key(unit: Statement) -> str:
    """Equal for two versions of a definition or line that differ in nothing but their own name."""
    if unit.kind == "def":
        return signature_key(unit) + body_shape(unit).key
    if unit.kind == "class":
        return _shape([unit], {unit.name: "itself"}, ()).key
    return line_key(unit)


@memoized
def line_key(line: Statement) -> str:
    return plain_shape([line.node]).key


def plain_shape(roots: Sequence[tokens.Part | Statement]) -> Shape:
    """A shape in which every name is spelt out."""
    return _shape(roots, {}, ())


def same(one: ast.AST | None, other: ast.AST | None) -> bool:
    """Whether two expressions are equal but for their layout."""
    if one is None or other is None or type(one) is not type(other):
        return False
    return plain_shape([one]).key == plain_shape([other]).key


@memoized
def variables_of(unit: Statement) -> Collection[str]:
    """Those of a function, of all that are around it and of all that are inside those."""
    function = unit.outermost
    if function is not unit:
        return variables_of(function)
    return variables_in(function.lines()) if function.kind == "def" else ()


def variables_in(lines: Sequence[Statement]) -> set[str]:
    """What a row of lines binds, other than by imports and in classes. Stored digests need this."""
    bound = set()
    declared_global = set()
    class_stop = 0
    for line in lines:
        if line.number < class_stop:
            continue
        if line.kind == "class":
            class_stop = line.stop
        elif line.kind == "global":
            declared_global.update(line.node.names)
        for use in chain(*line.own_uses.values()) if type(line.node) is not nodes.TypeAlias else ():
            is_binding = isinstance(use, Binding) and use.role in _BINDS_VARIABLE
            if is_binding and use.scope.kind != "types":
                bound.add(use.name)
    return bound - declared_global


def _shape(
    roots: Iterable[tokens.Part | Statement], labels: Mapping[str, str], variables: Collection[str]
) -> Shape:
    """A name in `labels` is spelt as its label. `variables` are numbered as they are met."""
    spelling = []
    numbered = dict(labels)
    free_names = set()
    spelt = []
    words = set()
    size = 0
    statements = 0
    stack: list[Any] = [*roots][::-1]
    while stack:
        part = stack.pop()
        if type(part) is ast.Name:
            if part.id in variables and part.id not in numbered:
                numbered[part.id] = f"{len(numbered) - len(labels)}v"
            if part.id in numbered:
                spelling.append(f"${numbered[part.id]}")
            else:
                spelling.append(part.id)
                free_names.add(part.id)
                spelt.append(part.id)
            size += 1
        elif isinstance(part, str):
            spelling.append(part)
            size += 1
            if type(part) is tokens.Word:
                spelt += part.split(".")
                words.update(part.split("."))
            elif type(part) is str and iskeyword(part):
                spelt.append(part)
        elif part is _END:
            spelling.append("\n")
        elif isinstance(part, Statement):
            if not nodes.does_nothing(part.node):
                statements += part.kind not in _NO_STATEMENTS
                spelling.append("\tel" if part.kind == "elif" else "\t")
                stack += [_END, *reversed(part.body), part.node]
        else:
            spelling.append("\t")
            stack.append(_END)
            stack += reversed(tokens.parts_of(part))
            if type(part) is ast.Constant or type(part) in nodes.TEMPLATES:
                words.update(_WORD_IN_STRING.findall(nodes.text_around_fields(part, " ")))
    return Shape(
        key=" ".join(spelling),
        size=size,
        statements=statements,
        uses_receiver="$self" in spelling,
        free_names=frozenset(free_names),
        spelt=tuple(spelt),
        words=frozenset(words | free_names),
    )
