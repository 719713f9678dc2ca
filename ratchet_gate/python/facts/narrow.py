"""Cheap tests on text that choose what LibCST reads.

None may rule out anything that LibCST would report: a test compares the findings with all of them off.
"""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from keyword import iskeyword
from typing import TypeVar

from ratchet_gate.python.cst.shape import body_shape
from ratchet_gate.python.cst.syntax import memoized
from ratchet_gate.python.text.outline import Statement

_T = TypeVar("_T")

_SKETCH = re.compile(
    r"\.\s*(\w+)\s*\(|\b(return|if|elif|else|for|while|try|except|with|raise|yield|await|and|or|not|in|is)\b"
)
_DEF_LINE = re.compile(rb"\n[ \t]*def ")
_ANNOTATED = re.compile(r"(?!(?:else|try|finally|except|lambda)\b)([\w.]+)\s*:(?!=)")
_NAME = re.compile(r"(\.\s*)?([^\W\d]\w*)(\s*\()?|\d[\w.]*")
_INNER_BRACKETS = re.compile(r"(?<=.)[(\[{][^][(){}]*[])}]", re.DOTALL)
_PARAMETER = re.compile(r"[(,*]\s*(\w+)")
_PUNCTUATION = re.compile(r"[][(){}:=]")
_AT_SIGN = re.compile("@")
_FIELD = re.compile(r"""\b[rR]?[fFtT][rR]?["']""")
_SHORT_COMMAND = re.compile(
    r"""["'](/usr)?(/bin/)?(rm|rmdir|mkdir|cp|mv|ln|chmod|touch|ls|pwd|which)["' ]"""
)
_BINDING_KEYWORD = re.compile(r"\b(import|for|as)\b")
_COMPOUND = re.compile(r"(if|for|while|with|match|async|def|class)\b")
_FEW_LINES = 4
_compiled = cache(re.compile)
_TOKEN = re.compile(r'\w+|"+|\S')
_LONE_CALL = re.compile(
    r"(?:return\b)?[\s(]*(?:await\b)?[\s(]*(?!self\b|cls\b)[\w.\s]+\([\w\s,=*()]*\);?"
)


def may_mention(files: Iterable[tuple[str, bytes]], word: str) -> list[str]:
    if not word.isascii():  # other letters depend on the file's encoding
        return [path for path, _ in files]
    needle = word.encode()
    whole = re.compile(rb"%b(?<!\w%b)(?!\w)" % (re.escape(needle), re.escape(needle)))
    return [
        path
        for path, data in files
        if (start := data.find(needle)) >= 0 and whole.search(data, start)
    ]


@memoized
def sketch(unit: Statement) -> str:
    """Equal for all bodies of one shape: their keywords and the methods that they call, in order."""
    return "".join(f"{method or keyword} " for method, keyword in _SKETCH.findall(_body_code(unit)))


def may_hold_copy(files: Mapping[str, bytes], function: Statement) -> list[str]:
    """Among the other files. Between two `def` lines, a copy has the key's words in order, and the identifiers."""
    rarest = _rarest_word(function).encode()
    if not (
        files := {
            path: data for path, data in files.items() if rarest in data and path != function.path
        }
    ):
        return []
    identifiers = body_shape(function).identifiers
    needed = sorted(
        (word.encode() for word in identifiers if word.isascii()), key=len, reverse=True
    )
    whole_words = [
        _compiled(rb"%b(?<![A-Za-z_]%b)(?!\w)" % (word, word))
        for word in map(str.encode, _key_words(function))
    ]
    spans_defs = len(re.findall(r"def\b", function.text)) > 1

    def has_words(data: bytes) -> bool:
        position = 0
        return all(word in data for word in needed) and all(
            (found := pattern.search(data, position)) and (position := found.end())
            for pattern in whole_words
        )

    return [
        path
        for path, data in files.items()
        if has_words(data) and (spans_defs or any(map(has_words, _DEF_LINE.split(data))))
    ]


def likely_copies(functions: Iterable[Statement], function: Statement) -> list[Statement]:
    word, key = _rarest_word(function), copy_key(function)
    return [other for other in functions if word in other.text and copy_key(other) == key]


@memoized
def copy_key(function: Statement) -> str:
    """Equal for all bodies of one shape: every name in order, with `_` for those that may be variables.

    A name that is no parameter and is only ever called cannot be one.
    """
    if any(
        line.keyword for line in function.descendants()
    ):  # their headers may be annotated in any way
        return sketch(function)
    lines = [line.code for line in function.descendants()] or [_body_code(function).strip()]
    names = _NAME.findall(";".join(map(_without_annotation, lines)))
    variables = {name for dot, name, call in names if not (dot or call)} | _parameters(function)
    variables |= {"match", "case", "" if function.owner else function.name}
    return " ".join(
        name if dot or iskeyword(name) or name not in variables else "_" for dot, name, _ in names
    )


@memoized
def largest_size(function: Statement) -> float:
    """A bound on the size of its body's shape."""
    if len(function.body) > _FEW_LINES or _FIELD.search(
        function.text
    ):  # the masked code hides an f-string's fields
        return math.inf
    return 2 * len(_TOKEN.findall(_body_code(function)))


def may_have_two_statements(function: Statement) -> bool:
    lines = [line for line in function.body if not line.is_docstring]
    return len(lines) != 1 or ";" in _body_code(function) or bool(_COMPOUND.match(lines[0].code))


def may_forward(function: Statement) -> bool:
    lines = [
        line.code
        for line in function.body
        if not line.is_docstring and (line.body or ":" not in line.code)
    ]
    return len(lines) <= 1 and all(
        ";" in line or _LONE_CALL.fullmatch(" ".join(line.split())) for line in lines
    )


def may_be_interface(definition: Statement) -> bool:
    text = definition.module.text
    return "(" in definition.code and ("abc" in text or "ABC" in text or "Protocol" in text)


def lines_with_patterns(unit: Statement) -> list[Statement]:
    return [line for line in _lines_matching(_AT_SIGN, unit) if '"' in line.code]


def lines_with_commands(unit: Statement) -> list[Statement]:
    return _lines_matching(_SHORT_COMMAND, unit)


def likely_idioms(
    unit: Statement, hints: Mapping[_T, tuple[str, str, str]]
) -> list[tuple[Statement, _T]]:
    """Each hint is three patterns: for the whole unit, for a line, and for that line with its block."""
    code, end = unit.module.code, unit.own_end
    return [
        (line, idiom)
        for idiom, (in_unit, in_line, in_block) in hints.items()
        if _compiled(in_unit).search(code, unit.start, end)
        for line in unit.own_lines()
        if _compiled(in_line).search(line.code)
        and _compiled(in_block).search(code, line.start, line.end)
    ]


def may_bind(line: Statement, name: str) -> bool:
    return bool(_BINDING_KEYWORD.search(line.code)) or name in line.code.rpartition("=")[0]


def _key_words(function: Statement) -> list[str]:
    return [word for word in copy_key(function).split() if word != "_" and word.isascii()]


def _rarest_word(function: Statement) -> str:
    return max(_key_words(function), key=lambda word: (not iskeyword(word), len(word)), default="")


def _lines_matching(pattern: re.Pattern[str], unit: Statement) -> list[Statement]:
    text = unit.module.text
    if not pattern.search(text, unit.start, unit.own_end):
        return []
    return [line for line in unit.own_lines() if pattern.search(text, line.start, line.line_end)]


def _without_annotation(code: str) -> str:
    if not (annotated := _ANNOTATED.match(code)):
        return code
    value = _past(code, annotated.end(), "=")
    return f"{annotated[1]} = {code[value:]}" if value else ""


def _parameters(function: Statement) -> set[str]:
    header = function.code[function.code.find("(") : _past(function.code, 0, ":")]
    while (flatter := _INNER_BRACKETS.sub("", header)) != header:
        header = flatter
    return set(_PARAMETER.findall(header))


def _past(code: str, start: int, sign: str) -> int:
    """The offset after the first such sign that is outside brackets, or 0."""
    depth = 0
    for token in _PUNCTUATION.finditer(code, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 and token[0] == sign:
            return token.end()
    return 0


def _body_code(unit: Statement) -> str:
    """The masked block; of a definition on one line, all past its parameters."""
    if unit.body:
        return unit.module.code[unit.line_end : unit.end]
    return unit.code[_past(unit.code, 0, ":") if unit.keyword else 0 :]
