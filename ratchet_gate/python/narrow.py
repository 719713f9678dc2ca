"""Cheap tests on text that choose what LibCST reads.

None may rule out anything that LibCST would report: a test compares the findings with all of them off.
"""

import re
from collections.abc import Iterable

from ratchet_gate.python.outline import Statement
from ratchet_gate.python.syntax import memoized

_SKETCH = re.compile(
    r"\.\s*\w+(?=\s*\()|\b(?:return|if|elif|else|for|while|try|except|with|raise|yield|await|and|or|not|in|is)\b"
)
_TOKEN = re.compile(r'\w+|"+|\S')
_LONE_CALL = re.compile(r"(?:return\b)?[\s(]*(?:await\b)?[\s(]*(?!self\b|cls\b)[\w.\s]+\([\w\s,=*()]*\);?")
_USES_RECEIVER = re.compile(r"\(\s*(self|cls)\b.*?(?<![\w.])\1\.", re.DOTALL)


def may_mention(data: bytes, words: Iterable[str]) -> bool:
    # How other words are spelt in bytes depends on the file's encoding.
    return all(word.encode() in data for word in words if word.isascii())


@memoized
def sketch(unit: Statement) -> str:
    """Equal for all bodies of one shape: their keywords and the methods that they call."""
    return "".join("".join(_SKETCH.findall(_body_code(unit))).split())


def may_reach_size(function: Statement, size: int) -> bool:
    has_fields = "{" in function.text  # the code in an f-string is masked
    return has_fields or 2 * len(_TOKEN.findall(_body_code(function))) >= size


def may_be_free_standing(function: Statement) -> bool:
    """A function, or a helper method that does without its `self` or `cls`."""
    if not function.owner or any("staticmethod" in decorator.code for decorator in function.decorators):
        return True
    parameters = function.module.code.find("(", function.start)
    may_be_helper = function.is_private or bool(function.decorators)
    return may_be_helper and not _USES_RECEIVER.match(function.module.code, parameters, function.end)


def may_forward(function: Statement) -> bool:
    lines = [line.code for line in function.body if not line.is_docstring and ":" not in line.code]
    return len(lines) <= 1 and all(";" in line or _LONE_CALL.fullmatch(line) for line in lines)


def may_be_interface(definition: Statement) -> bool:
    text = definition.module.text
    return "(" in definition.code and ("abc" in text or "ABC" in text or "Protocol" in text)


def may_hold_pattern(line: Statement) -> bool:
    return '"' in line.code and "@" in line.module.text[line.start : line.line_end].lstrip()[1:]


def may_bind(line: Statement, name: str) -> bool:
    targets, equals, _ = line.code.rpartition("=")
    return "import" in line.code or (bool(equals) and name in targets)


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
