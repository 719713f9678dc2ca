"""The shape of code: all but its layout, comments, docstrings, annotations and local names.

Baselines store these digests, so they can never change.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import libcst as cst

from ratchet_gate.python.cst import definitions, fragments, strings, syntax, tokens
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import digest

_WORD_IN_STRING = re.compile(rf"[^\W\d]{NAME_CHARACTER}+")
_STATEMENTS = (cst.BaseSmallStatement, cst.BaseCompoundStatement)


class Shape(NamedTuple):
    digest: str
    size: int  # close to the number of tokens
    statements: int
    uses_receiver: bool  # `self` or `cls`
    free_names: frozenset[str]
    identifiers: frozenset[str]  # what every copy must spell the same
    words: frozenset[str]  # the identifiers, and the words in strings


@memoized
def body_shape(function: Statement) -> Shape:
    node = definitions.function_of(function)
    labels = {}
    if not function.owner:
        labels[function.name] = "itself"  # a renamed copy calls itself by its new name
    for number, param in enumerate(definitions.parameters_of(function)):
        labels[param.name.value] = f"{param.star}{number}"
    receiver = definitions.receiver_of(function)
    if receiver:
        labels[receiver] = "self"
    roots: list[tokens.Part] = ["async"] if node.asynchronous else []
    roots += syntax.statements_of(node.body)
    return _shape(roots, labels, _variables_bound_in([node.body]))


def signature_digest(function: Statement) -> str:
    node = definitions.function_of(function)
    return plain_shape([*node.decorators, node.params]).digest


@memoized
def content_digest(unit: Statement) -> str:
    """Equal for two versions of a definition or line that differ in nothing but their own name."""
    node = fragments.parse(unit)
    if unit.keyword == "def":
        return digest(signature_digest(unit), body_shape(unit).digest)
    if unit.keyword == "class":
        return _shape([node], {unit.name: "itself"}, ()).digest
    return plain_shape([node]).digest


def fragment_digest(node: cst.CSTNode, unit: Statement) -> str:
    """Of a part of a unit, with the variables of its outermost function numbered."""
    variables: Collection[str] = ()
    if unit.keyword == "def":
        variables = {name for name in syntax.names_in(node) if _is_bound_in(unit.outermost, name)}
    return _shape([node], {}, variables).digest


def skeleton_digest(nodes: Sequence[cst.CSTNode]) -> str:
    """Without any name, text or number but those of attributes and keywords."""
    spelling = []
    for part in tokens.flatten(nodes):
        if isinstance(part, tokens.Word):
            spelling.append(part.value)
        elif isinstance(part, str) and not part.startswith(("text ", "number ")):
            spelling.append(part)
    return digest(*spelling)


def plain_shape(nodes: Iterable[cst.CSTNode]) -> Shape:
    """A shape in which every name is spelt out."""
    return _shape(list(nodes), {}, ())


def same(one: cst.CSTNode | None, other: cst.CSTNode | None) -> bool:
    """Whether two expressions are equal but for their layout."""
    if one is None or other is None or type(one) is not type(other):
        return False
    return plain_shape([one]) == plain_shape([other])


def _shape(
    roots: Sequence[tokens.Part], labels: Mapping[str, str], variables: Collection[str]
) -> Shape:
    """A name in `labels` is spelt as its label. `variables` are numbered as they are met."""
    spelling = []
    numbered = dict(labels)
    free_names = set()
    identifiers = set()
    words = set()
    size = 0
    statements = 0
    for part in tokens.flatten(roots):
        if isinstance(part, str):
            spelling.append(part)
        elif isinstance(part, tokens.Word):
            spelling.append(f"word {part.value}")
            identifiers.add(part.value)
            size += 1
        elif type(part) is cst.Name:
            if part.value in variables and part.value not in numbered:
                numbered[part.value] = f"{len(numbered) - len(labels)}v"
            if part.value in numbered:
                spelling.append(f"local {numbered[part.value]}")
            else:
                spelling.append(f"free {part.value}")
                free_names.add(part.value)
            size += 1
        else:
            size += tokens.own_size(part)
            if syntax.is_one_of(type(part), _STATEMENTS):
                statements += 1
            elif type(part) in strings.STRINGS:
                words.update(_WORD_IN_STRING.findall(strings.text_around_fields(part, " ")))
    identifiers |= free_names
    return Shape(
        digest=digest(*spelling),
        size=size,
        statements=statements,
        uses_receiver="local self" in spelling,
        free_names=frozenset(free_names),
        identifiers=frozenset(identifiers),
        words=frozenset(words | identifiers),
    )


def _variables_bound_in(trees: Iterable[cst.CSTNode]) -> set[str]:
    """In nested functions too. The members of a nested class are no variables."""
    bound: set[str] = set()
    declared_global: set[str] = set()
    for tree in trees:
        for node in syntax.walk(tree, leaves=(cst.ClassDef, cst.ImportAlias)):
            if type(node) is cst.Global:
                declared_global.update(item.name.value for item in node.names)
            bound.update(syntax.names_bound_by(node))
    return bound - declared_global


@memoized_by_word
def _is_bound_in(function: Statement, name: str) -> bool:
    return name in _variables_bound_in(_lines_naming(name, function))


def _lines_naming(name: str, function: Statement) -> Iterator[cst.CSTNode]:
    """The lines of a function that may bind a name. The whole of it may be very long."""
    for line in function.mentioning(name):
        if line.code.startswith("@"):
            yield from definitions.header_of(line).decorators
        elif not _is_in_nested_class(line, function):
            yield fragments.parse_line(line)


def _is_in_nested_class(line: Statement, function: Statement) -> bool:
    scope = line.scope
    while scope and function.holds(scope):
        if scope.keyword == "class":
            return True
        scope = scope.scope
    return False
