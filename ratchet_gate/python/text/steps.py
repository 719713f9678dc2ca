"""A function as a list of steps, each with a key that pasting and renaming leave as it is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from keyword import kwlist

from ratchet_gate.python.text.bodies import bare_code
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.spelling import spelling_of
from ratchet_gate.python.text.statement import Statement

NESTED_FUNCTION = ("def",)  # the key of one; its own steps are those of another unit

_NAME = f"{NAME_CHARACTER}+"
_DOTTED = rf"(?:{NAME_CHARACTER}|\.)*"
_KEYWORDS = "|".join(word for word in kwlist if word.islower())
# The group holds what a key keeps. Variables and numbers are matched only to be dropped.
_TOKEN = re.compile(
    rf"""[\s(),:\]}}]* (?:                                   # to skip these in one go is quicker
         \.?\d[\w.]*(?:(?<=[eE])[+-]\d+)?
       | (?:True|False|None)(?!{NAME_CHARACTER})
       | \.?( (?<=\.){_NAME}                                # an attribute
            | (?:{_KEYWORDS})(?!{NAME_CHARACTER})
            | _*[A-Z]{NAME_CHARACTER}+                      # a class or a constant
            | {_NAME}(?=\s*(?:\(|=(?!=)))                  # a function, or an argument's keyword
            | [-+*/%&|^~<>=!@]=? | [\[{{] | " )
       | {_NAME} | )""",
    re.VERBOSE,
)
_STRING = re.compile(r'"["\s]*')  # with any others that stand beside it
_VARIABLES_ASSIGNED = re.compile(rf"\(?(?:{NAME_CHARACTER}|[\s,*])+\)?\s*(?=[-+|]?=(?!=))")
# What is left out: imports, docstrings, output, and the declaration of a command's options.
_ASIDE = re.compile(
    rf"""(?:import|from|pass)\b | ["()\s]+\Z | @
      | (?:await\s+)? (?: p?print | {_DOTTED}\.(?:print|s?echo|add_argument)
                        | {_DOTTED}log\w*\.(?:debug|info|warning|warn|error|exception|critical|log)
                      ) \s*\(""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(eq=False, slots=True)
class Step:
    """One simple statement, or the header of a block."""

    line: Statement
    depth: int  # how many blocks it stands in
    key: tuple[str, ...]  # its keywords, operators, attributes and functions, and `"` for a string
    is_header: bool

    @property
    def spelling(self) -> str:
        """`elif` is spelt as `if`, which it was until a branch was put above it."""
        spelling = spelling_of(self.line)
        return spelling.removeprefix("el") if self.is_header else spelling


@memoized
def steps_of(function: Statement) -> list[Step]:
    steps: list[Step] = []
    if function.keyword == "def":
        _add_block(steps, function.body, depth=0)
    return steps


def tokens_in(lines: Iterable[Statement]) -> Iterator[str]:
    """Those of the steps that these lines would be in a function."""
    for line in lines:
        code = bare_code(line)
        if code and not is_aside(code):
            yield from _key(code)


def is_aside(code: str) -> bool:
    return bool(_ASIDE.match(code))


def are_similar(key: Sequence[str], other: Sequence[str]) -> bool:
    """Whether one could be the other, lightly edited."""
    tokens = set(key)
    their_tokens = set(other)
    shared = len(tokens & their_tokens)
    return shared >= 2 and 3 * shared >= 2 * max(len(tokens), len(their_tokens))


def _add_block(steps: list[Step], block: list[Statement], depth: int) -> None:
    for line in block:
        if line.keyword == "def":
            steps.append(Step(line, depth, NESTED_FUNCTION, is_header=False))
            continue
        code = bare_code(line)
        if code and not is_aside(code):
            steps.append(Step(line, depth, _key(code), is_header=line.code.endswith(":")))
        _add_block(steps, line.body, depth + 1)


@lru_cache(maxsize=50_000)  # with its strings masked, a line often stands in many places
def _key(code: str) -> tuple[str, ...]:
    targets = "=" in code and _VARIABLES_ASSIGNED.match(code)
    if targets:
        code = code[targets.end() :]
    key = tuple(filter(None, _TOKEN.findall(_STRING.sub('" ', code))))
    if key[:1] == ("elif",):  # a branch is often pasted from the `if` above it
        return ("if", *key[1:])
    return key
