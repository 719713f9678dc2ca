"""Cheap tests on text that choose what LibCST reads.

None may rule out anything that LibCST would report: a test compares the findings with all of them off.
"""

import math
import re
from collections.abc import Callable, Iterable
from functools import cache

from ratchet_gate.python.outline import Module, Statement
from ratchet_gate.python.syntax import memoized

_SKETCH = re.compile(
    r"\.\s*(\w+)\s*\(|\b(return|if|elif|else|for|while|try|except|with|raise|yield|await|and|or|not|in|is)\b"
)
_DEF_LINE = re.compile(rb"\n[ \t]*def ")
_CALLED = re.compile(r"\w+(?=\s*\()")
_NOT_CALLED = re.compile(r"(?:(?:def|class)\s+)(\w+)|(\w+)\b(?!\s*\()")
_FIELD = re.compile(r"""\b[rR]?[fFtT][rR]?["']""")
_SHORT_COMMAND = re.compile(r"""["'](/usr)?(/bin/)?(rm|rmdir|mkdir|cp|mv|ln|chmod|touch|ls|pwd|which)["' ]""")
_BINDING_KEYWORD = re.compile(r"\b(import|for|as)\b")
_compiled = cache(re.compile)
_TOKEN = re.compile(r'\w+|"+|\S')
_LONE_CALL = re.compile(r"(?:return\b)?[\s(]*(?:await\b)?[\s(]*(?!self\b|cls\b)[\w.\s]+\([\w\s,=*()]*\);?")


def may_mention(data: bytes, word: str) -> bool:
    return not word.isascii() or word.encode() in data  # other letters depend on the file's encoding


@memoized
def sketch(unit: Statement) -> str:
    """Equal for all bodies of one shape: their keywords and the methods that they call, in order."""
    return _sketch_of(_body_code(unit))


def copy_test(function: Statement, identifiers: Iterable[str]) -> Callable[[bytes], bool]:
    """A test of a file's bytes: between two `def` lines, a copy has the identifiers and the sketch's words in order."""
    needed = sorted((word.encode() for word in identifiers if word.isascii()), key=len, reverse=True)
    in_order = [word.encode() for word in re.findall(r"\w+", sketch(function)) if word.isascii()]
    spans_defs = len(re.findall(r"def\b", function.text)) > 1

    def has_words(data: bytes) -> bool:
        position = 0
        return all(word in data for word in needed) and all(
            position := data.find(word, position) + 1 for word in in_order
        )

    return lambda data: has_words(data) and (spans_defs or any(map(has_words, _DEF_LINE.split(data))))


def may_hold_sketch(module: Module, function: Statement) -> bool:
    return sketch(function) in _sketch_of(module.code)


def may_call_the_same(one: Statement, other: Statement) -> bool:
    """A name that a function only ever calls is no variable of its own, so a copy spells it the same."""
    (one_calls, one_words), (other_calls, other_words) = _calls_and_words(one), _calls_and_words(other)
    return one_calls <= other_words and other_calls <= one_words


@memoized
def largest_size(function: Statement) -> float:
    """A bound on the size of its body's shape."""
    body = _body_code(function)
    has_fields = _FIELD.search(function.module.text, function.end - len(body), function.end)  # masked in `body`
    return math.inf if has_fields else 2 * len(_TOKEN.findall(body))


def may_forward(function: Statement) -> bool:
    lines = [line.code for line in function.body if not line.is_docstring and ":" not in line.code]
    return len(lines) <= 1 and all(";" in line or _LONE_CALL.fullmatch(" ".join(line.split())) for line in lines)


def may_be_interface(definition: Statement) -> bool:
    text = definition.module.text
    return "(" in definition.code and ("abc" in text or "ABC" in text or "Protocol" in text)


def may_hold_pattern(line: Statement) -> bool:
    return '"' in line.code and "@" in line.module.text[line.start : line.line_end].lstrip()[1:]


def may_run_a_command(line: Statement) -> bool:
    return bool(_SHORT_COMMAND.search(line.module.text, line.start, line.line_end))


def may_be_idiom(line: Statement, in_line: str, in_block: str) -> bool:
    return bool(
        _compiled(in_line).search(line.code) and _compiled(in_block).search(line.module.code[line.start : line.end])
    )


def may_bind(line: Statement, name: str) -> bool:
    return bool(_BINDING_KEYWORD.search(line.code)) or name in line.code.rpartition("=")[0]


@memoized
def _calls_and_words(function: Statement) -> tuple[set[str], set[str]]:
    code = function.module.code[function.start : function.end]
    others = {defined or word for defined, word in _NOT_CALLED.findall(code)}
    called = set(_CALLED.findall(_body_code(function)))
    return called - others, called | others


def _sketch_of(code: str) -> str:
    return "".join(f"{method or keyword} " for method, keyword in _SKETCH.findall(code))


def _body_code(unit: Statement) -> str:
    """The masked block; of a definition on one line, all past its parameters."""
    code = unit.module.code
    if unit.body:
        return code[unit.line_end : unit.end]
    depth = 0
    for offset in range(unit.start, unit.end):
        depth += (code[offset] in "([{") - (code[offset] in ")]}")
        if unit.keyword and depth == 0 and code[offset] == ":":
            return code[offset + 1 : unit.end]
    return unit.code
