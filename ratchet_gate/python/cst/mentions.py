"""Every name on a logical line, and how it is used there."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

import libcst as cst

from ratchet_gate.python.cst import bindings, fragments, strings, syntax
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.statement import Statement

_WORD = re.compile(f"{NAME_CHARACTER}+")


class How(IntEnum):
    DEFINED = auto()  # as a function, class or parameter
    IMPORTED = auto()
    EXPORTED = auto()  # listed in `__all__`
    DECLARED = auto()  # by `global` or `nonlocal`
    ASSIGNED = auto()  # or deleted
    INHERITED = auto()
    CALLED = auto()  # as a decorator too
    KEYWORD = auto()  # the name of an argument
    QUOTED = auto()  # a word in a string
    READ = auto()


# How a name is used that stands in this field of this kind of node. Anywhere else it is read.
_HOW_BY_FIELD = dict.fromkeys(syntax.BINDING_FIELDS.items(), How.ASSIGNED)
_HOW_BY_FIELD |= {
    (cst.Del, "target"): How.ASSIGNED,
    (cst.FunctionDef, "name"): How.DEFINED,
    (cst.ClassDef, "name"): How.DEFINED,
    (cst.Param, "name"): How.DEFINED,
    (cst.NameItem, "name"): How.DECLARED,
    (cst.ClassDef, "bases"): How.INHERITED,
    (cst.Call, "func"): How.CALLED,
    (cst.Decorator, "decorator"): How.CALLED,
    (cst.Arg, "keyword"): How.KEYWORD,
}
# The fields through which a use reaches the names inside, as in `a, b = c` and `class A(B[T])`.
_PASSED_ON = {
    (How.ASSIGNED, cst.Tuple, "elements"),
    (How.ASSIGNED, cst.List, "elements"),
    (How.ASSIGNED, cst.Element, "value"),
    (How.ASSIGNED, cst.StarredElement, "value"),
    (How.INHERITED, cst.Arg, "value"),
    (How.INHERITED, cst.Subscript, "value"),
}
_MAY_FILL_ALL = (cst.Assign, cst.AugAssign, cst.AnnAssign, cst.Expr)


class Reference(NamedTuple):
    line: Statement
    node: cst.CSTNode  # a name, an attribute with all that it hangs on, or a string
    how: How

    @property
    def names(self) -> tuple[str, ...]:
        """As it is written: `a.b.c` as three names. Empty for `a().b`, and for a string."""
        return syntax.dotted(self.node)

    def around(self) -> Iterator[cst.CSTNode]:
        """The nodes of its line that hold it, from the inside out."""
        parents = parents_in(self.line)
        node = self.node
        while node in parents:
            node = parents[node]
            yield node

    @property
    def parent(self) -> cst.CSTNode:
        return parents_in(self.line)[self.node]


@memoized
def references_on(line: Statement) -> dict[str, list[Reference]]:
    """For each word of a line, the places where it stands. Docstrings are left out."""
    found: dict[str, list[Reference]] = defaultdict(list)
    stack = [(fragments.parse_line(line), How.READ)]
    while stack:
        node, how = stack.pop()
        if type(node) is cst.Name:
            found[node.value].append(Reference(line, node, how))
        elif type(node) is cst.Attribute:
            found[node.attr.value].append(Reference(line, node, how))
            stack.append((node.value, how if how is How.IMPORTED else How.READ))
        elif type(node) in strings.STRINGS:
            quoted = Reference(line, node, how if how is How.EXPORTED else How.QUOTED)
            for word in set(_WORD.findall(strings.text_around_fields(node, " "))):
                found[word].append(quoted)
            for part in strings.content_of(node):
                if not isinstance(part, str):
                    stack.append((part, How.READ))
        else:
            stack += _children(node, how)
    return dict(found)


def is_variable(name: str, unit: Statement) -> bool:
    """Whether a function, or one around it, binds a name other than by an import."""
    function = unit.outermost
    return function.keyword == "def" and _binds(function, name)


@memoized_by_word
def _binds(function: Statement, name: str) -> bool:
    for line in function.mentioning(name):
        if not function.holds(line):
            continue
        if line.first_word == "global":
            return False
        if line.keyword or "lambda" in line.code or bindings.may_bind(line, name):
            for reference in references_on(line).get(name, ()):
                if reference.how in (How.ASSIGNED, How.DEFINED) and reference.names == (name,):
                    return True
    return False


@memoized
def parents_in(line: Statement) -> dict[cst.CSTNode, cst.CSTNode]:
    parents = {}
    for node in syntax.walk(fragments.parse_line(line)):
        for child in syntax.children(node):
            parents[child] = node
    return parents


def _children(node: cst.CSTNode, how: How) -> Iterator[tuple[cst.CSTNode, How]]:
    """Each child of a node, and how a name in its place is used."""
    kind = type(node)
    if kind is cst.Expr and syntax.does_nothing(node):
        return
    if kind in syntax.IMPORTS:
        how = How.IMPORTED
    elif kind in _MAY_FILL_ALL and _fills_all(node):
        how = How.EXPORTED
    for field, inner_how in _how_in_fields(kind, how):
        for child in syntax.values_of(node, field):
            if not isinstance(child, str):
                yield child, inner_how


@cache
def _how_in_fields(kind: type[cst.CSTNode], how: How) -> list[tuple[str, How]]:
    found = []
    for field in syntax.fields_of(kind):
        if how in (How.IMPORTED, How.EXPORTED) or (how, kind, field) in _PASSED_ON:
            found.append((field, how))
        else:
            found.append((field, _HOW_BY_FIELD.get((kind, field), How.READ)))
    return found


def _fills_all(node: cst.CSTNode) -> bool:
    match node:
        case cst.Assign([cst.AssignTarget(name), *_]) | cst.AugAssign(name) | cst.AnnAssign(name):
            return syntax.dotted(name) == ("__all__",)
        case cst.Expr(cst.Call(cst.Attribute(cst.Name("__all__")))):
            return True
    return False
