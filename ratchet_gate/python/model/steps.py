"""A function as a list of steps, each with a key that pasting and renaming leave as it is.

These keys are the one measure of likeness by which code is searched for.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from keyword import kwlist
from typing import Any, NamedTuple

from ratchet_gate.python.model import nodes, tokens
from ratchet_gate.python.model.memo import memoized
from ratchet_gate.python.model.statement import Statement
from ratchet_gate.python.text.lexer import mask

NESTED_FUNCTION = ("def",)  # the key of one; its own steps are those of another unit

_KEYWORDS = "|".join(filter(str.islower, kwlist))
_TELLING = re.compile(rf"""\b(?:{_KEYWORDS})(?![^\W\d])|[-+*/%&|^~<>=!@]=?|[\[{{"]""")
_STRINGS = re.compile(r'"["\s]*')  # that stand side by side, in masked code
_EXPONENT = re.compile(r"[eE](?<=[\d.][eE])[+-](?=\d)")
_LITERAL_TYPES = (str, bytes, int, float, complex)
_CLASS_OR_CONSTANT = re.compile(r"_*[A-Z].")
# The calls that are left out: output, and the declaration of a command's options.
_ASIDE = re.compile(
    r"p?print|.*\.(print|s?echo|add_argument)"
    r"|.*log\w*\.(debug|info|warning|warn|error|exception|critical|log)",
    re.IGNORECASE,
)


@dataclass(eq=False, slots=True)
class Step:
    """One simple statement, or the header of a block."""

    line: Statement
    number: int  # among those of its function
    depth: int  # how many blocks it stands in
    key: tuple[str, ...]
    is_header: bool


class Gist(NamedTuple):
    """A line without its variables."""

    key: tuple[str, ...]  # its keywords, operators, attributes and functions, and `"` for a string
    literals: list[ast.expr]  # its strings, numbers and constants, in order
    items: int  # how many arguments and entries it has


@memoized
def steps_of(function: Statement) -> list[Step]:
    steps: list[Step] = []
    if function.kind == "def":
        _add_block(steps, function.body, depth=0)
    return steps


def is_aside(line: Statement) -> bool:
    """Whether it is no step. Imports and docstrings are none."""
    if type(line.node) is not ast.Expr:
        return line.kind in ("import", "pass") or nodes.does_nothing(line.node)
    value = line.node.value
    call = value.value if type(value) is ast.Await else value
    if type(call) is ast.Call:
        return bool(_ASIDE.fullmatch(".".join(nodes.dotted(call.func))))
    return nodes.is_string(value)


def are_similar(key: Sequence[str], other: Sequence[str]) -> bool:
    """Whether one could be the other, lightly edited."""
    own = set(key)
    theirs = set(other)
    shared = len(own & theirs)
    return shared >= 2 and 3 * shared >= 2 * max(len(own), len(theirs))


@memoized
def gist_of(line: Statement) -> Gist:
    key: list[str] = []
    literals = []
    items = 0
    stack: list[Any] = [line.node]
    while stack:
        part = stack.pop()
        kind = type(part)
        if kind is str:
            key += _telling(part)
        elif kind is tokens.Word:
            key.append(part)
        elif kind is ast.Name:
            if _is_class_or_constant(part.id) and type(getattr(part, "ctx", None)) is ast.Load:
                key.append(part.id)
                literals += [part] if part.id.isupper() else []
        elif kind is ast.Attribute:
            stack += [tokens.Word(part.attr), part.value]
            literals += [part] if part.attr.isupper() else []
        elif kind is ast.Constant or kind in nodes.TEMPLATES:
            value_type = type(getattr(part, "value", ""))
            if value_type is str or value_type is bytes:
                key.append('"')
            if value_type in _LITERAL_TYPES:
                literals.append(part)
        elif kind is ast.Call:  # a third of all nodes, so it is spared `parts_of`
            items += len(part.args) + len(part.keywords)
            for each in reversed(part.keywords):
                stack += (
                    (each.value, "=", tokens.Word(each.arg)) if each.arg else (each.value, "**")
                )
            stack += reversed(part.args)
            if type(part.func) is ast.Name:
                key.append(part.func.id)
            else:
                stack.append(part.func)
        else:
            items += kind is nodes.Item
            stack += reversed(tokens.parts_of(part))
    return Gist(tuple(key), literals, items)


def signs_in(source: str) -> str:
    """Its keywords, operators and strings. The `signs_of` each of its steps are among them."""
    code, _ = mask(source)
    code = _EXPONENT.sub("", _STRINGS.sub('" ', code)).replace("elif", "if")
    return " " + " ".join(_TELLING.findall(code))


def signs_of(key: Sequence[str]) -> str:
    return "".join(f" {token}" for token in key if _TELLING.fullmatch(token))


def _add_block(steps: list[Step], block: list[Statement], depth: int) -> None:
    for line in block:
        if line.kind == "def":
            steps.append(Step(line, len(steps), depth, NESTED_FUNCTION, is_header=False))
        elif not is_aside(line):
            steps.append(
                Step(line, len(steps), depth, gist_of(line).key, is_header=bool(line.body))
            )
            _add_block(steps, line.body, depth + 1)


@cache
def _telling(token: str) -> list[str]:
    return _TELLING.findall(token)


def _is_class_or_constant(name: str) -> bool:
    return not name.islower() and bool(_CLASS_OR_CONSTANT.match(name))
