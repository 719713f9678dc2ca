"""What the text of a function's body says about its shape, before it is parsed.

Two bodies of one shape must get the same answers, however they are laid out or annotated.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice
from keyword import iskeyword

from ratchet_gate.python.text.lexer import NAME_CHARACTER, NUMBER
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement

_NAME = f"{NAME_CHARACTER}+"
# A name, with the dot before it and the bracket that calls it. Numbers are matched to be skipped.
_WORD = re.compile(rf"(?=\.|{NAME_CHARACTER})(?:{NUMBER}|(\.\s*)?({_NAME})(\s*\()?)")
_FLOW_KEYWORDS = frozenset(
    "return if elif else for while try except with raise yield await and or not in is".split()  # noqa: SIM905
)
_ANNOTATED = re.compile(rf"(?!lambda\b)((?:{NAME_CHARACTER}|[.\s()]|\[[^]]*\])+):(?!=)")
_PUNCTUATION = re.compile(r":=|[][(){}:=]")
_INNER_BRACKETS = re.compile(r"(?<=.)[(\[{][^][(){}]*[])}]", re.DOTALL)
_PARAMETER = re.compile(rf"[(,*]\s*({_NAME})")
_TOKEN = re.compile(r'\w+|"+|\S')
_TEMPLATE_STRING = re.compile(r"""\b[rR]?[fFtT][rR]?["']""")
_FEW_LINES = 4


@memoized
def sketch(unit: Statement) -> str:
    """The keywords of a body and the methods that it calls, in order."""
    words = []
    for dot, name, call in _words_in(unit):
        if (dot and call) or name in _FLOW_KEYWORDS:
            words.append(name)
    return " ".join(words)


@memoized
def copy_key(function: Statement) -> str:
    """Every name of a body in order, with `_` for those that may be variables.

    A name that is only ever called is no variable, unless a header binds it.
    """
    words = _words_in(function)
    variables = {name for dot, name, call in words if not (dot or call)}
    variables.update(parameters(function), ["match", "case"])
    if not function.owner:
        variables.add(function.name)
    for inner in function.descendants():
        if inner.keyword:
            variables.update(parameters(inner))
    key = []
    for dot, name, _ in words:
        if name in variables and not dot and not iskeyword(name):
            key.append("_")
        elif name:
            key.append(name)
    return " ".join(key)


def largest_size(function: Statement) -> float:
    """A bound on the size of its body's shape."""
    if len(function.body) > _FEW_LINES:
        return math.inf
    if _TEMPLATE_STRING.search(function.text):  # the mask hides its fields
        return math.inf
    tokens = _TOKEN.findall(function.module.code, function.line_end, function.end)
    return 2 * len(tokens)


def first_statements(function: Statement, count: int) -> list[str]:
    """The masked code that a body starts with, docstrings and annotations aside."""
    statements = (code for code in _statements_in(function) if code.strip('"() \t\n'))
    return list(islice(statements, count))


def _statements_in(unit: Statement) -> Iterator[str]:
    return filter(None, map(bare_code, unit.descendants() or [unit]))


def _words_in(unit: Statement) -> list[tuple[str, str, str]]:
    return _WORD.findall(";".join(_statements_in(unit)))


def bare_code(line: Statement) -> str:
    """Its masked code, without annotations. A definition is cut down to its keyword and name."""
    if line.keyword:
        return f"{line.keyword} {line.name}"
    if ":" not in line.code or line.code.endswith(":"):
        return line.code  # as for most lines
    return _without_annotation(line.code)


def _without_annotation(code: str) -> str:
    """`a = 1` of `a: int = 1`, and nothing of `a: int`."""
    annotated = _ANNOTATED.match(code)
    if not annotated or _past(code, 0, ":") != annotated.end():
        return code
    if "lambda" in annotated[1].split():  # as in `return lambda a: a`
        return code
    value = _past(code, annotated.end(), "=")
    if not value:
        return ""
    return f"{annotated[1]} = {code[value:]}"


def parameters(definition: Statement) -> list[str]:
    if definition.keyword != "def":
        return []
    code = definition.code
    header = code[code.find("(") : _past(code, 0, ":")]
    while _INNER_BRACKETS.search(header):
        header = _INNER_BRACKETS.sub("", header)
    return _PARAMETER.findall(header)


def _past(code: str, start: int, sign: str) -> int:
    """The offset after the first such sign that is outside brackets, or 0."""
    depth = 0
    for token in _PUNCTUATION.finditer(code, start):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        elif depth == 0 and token[0] == sign:
            return token.end()
    return 0
