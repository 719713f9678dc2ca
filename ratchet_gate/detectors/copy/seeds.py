"""Seeds: short stretches of a unit that a copy must share with its original, to be found at all."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from keyword import kwlist
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lookalikes import Clue
from ratchet_gate.python.text.lexer import WORD
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.spelling import STRING_OR_NUMBER, pieces_at
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.python.text.steps import is_aside, steps_of

_TELLING = 18  # tokens, with a bonus for each different name of a function, class or attribute
_WORD_BONUS = 3
_TOKENS_IN_ONE_FILE = 9  # where even common Python is seldom repeated by chance
_KEYWORDS = frozenset(kwlist)
LONG_TEXT = 30  # words
_SEED_LITERALS = 4
_FEWEST_LITERALS = 5
_FEWEST_COMMAS = 2
_COMMA = re.compile(r",(?!\s*[])}])")  # a formatter adds and removes those before a bracket
_STRING_OR_NUMBER = re.compile(STRING_OR_NUMBER)
# In a table, a constant or a member of an enumeration stands for a literal.
_OR_CONSTANT = re.compile(rf"{STRING_OR_NUMBER}|\b[A-Z][A-Z\d_]+\b")
_SIGNS = '-+*/%&|^~<>=!@[{"'


class Seed(NamedTuple):
    key: int
    start: int  # the number of its first step or literal
    clue: Clue  # to search other files by


class Literal(NamedTuple):
    line: Statement
    offset: int
    words: tuple[str, ...]  # no formatter alters them, as it does the quotes and the pieces


@memoized
def step_seeds(unit: Statement) -> list[Seed]:
    """The first few tokens from each step on, and the last few of a long step."""
    tokens: list[str] = []
    offsets = []
    for step in steps_of(unit):
        offsets.append(len(tokens))
        tokens += step.key
    seeds = []
    for start, step in enumerate(steps_of(unit)):
        ahead = tokens[offsets[start] : offsets[start] + _TELLING]
        if "def" in ahead:  # a nested function, which no run crosses
            ahead = ahead[: ahead.index("def")]
        telling = _telling_start(ahead)
        if telling:
            seeds.append(_seed_for_search(telling, start, unit))
        if len(ahead) >= _TOKENS_IN_ONE_FILE and not 0 < len(telling) <= _TOKENS_IN_ONE_FILE:
            seeds.append(Seed(_hash([unit.path, *ahead[:_TOKENS_IN_ONE_FILE]]), start, Clue(())))
        if len(step.key) >= _TELLING:  # a long call may be pasted behind another start
            ending = _telling_start(step.key[::-1])[::-1]
            seeds.append(_seed_for_search(ending, start, unit))
    return seeds


@memoized
def literal_seeds(unit: Statement) -> list[Seed]:
    """Each few literals in a row within one statement, and each long string."""
    literals = literals_of(unit)
    seeds = []
    for start, first in enumerate(literals):
        row = literals[start : start + _SEED_LITERALS]
        if len(first.words) >= LONG_TEXT:
            seeds.append(_literal_seed([first], start))
        elif len(row) == _SEED_LITERALS and row[-1].line is first.line:
            is_varied = len({literal.words for literal in row}) >= _SEED_LITERALS - 1
            if is_varied:
                seeds.append(_literal_seed(row, start))
    return seeds


@memoized
def literals_of(unit: Statement) -> list[Literal]:
    """The strings and numbers of those statements that have several, or a long one."""
    literals: list[Literal] = []
    for line in unit.own_lines():
        may_be_long = line.code.count('"') >= 2 * LONG_TEXT
        is_list = "," in line.code and len(_COMMA.findall(line.code)) >= _FEWEST_COMMAS
        if not is_list and not may_be_long:
            continue
        if line.keyword or line.code.startswith(("@", "__")) or is_aside(line.code):
            continue
        on_line = list(_literals_on(line))
        has_long_text = any(len(each.words) >= LONG_TEXT for each in on_line)
        if has_long_text or (is_list and len(on_line) >= _FEWEST_LITERALS):
            literals += on_line
    return literals


@memoized
def starts_by_key(unit: Statement) -> dict[int, list[int]]:
    starts = defaultdict(list)
    for seed in step_seeds(unit) + literal_seeds(unit):
        starts[seed.key].append(seed.start)
    return dict(starts)


def units_with(seed: Seed, unit: Statement, facts: Facts) -> Sequence[Statement]:
    """The first few units that have a seed, and its own, which may have it twice."""
    found = facts.lookalikes.sharing(seed.key, starts_by_key, unit, seed.clue)
    return found if unit in found else [*found, unit]


def _telling_start(tokens: Sequence[str]) -> Sequence[str]:
    """The fewest tokens that set code apart from common Python. Empty if there are too few."""
    words = set()
    for length, token in enumerate(tokens, 1):
        if token not in _KEYWORDS and token[0] not in _SIGNS:
            words.add(token)
        if length + _WORD_BONUS * len(words) >= _TELLING:
            return tokens[:length]
    return ()


def _seed_for_search(tokens: Sequence[str], start: int, unit: Statement) -> Seed:
    # The key spells `elif` as `if`, so no search may ask for that word.
    words = [token for token in tokens if token[0] not in _SIGNS and token != "if"]
    return Seed(_hash(tokens if words else [unit.path, *tokens]), start, Clue(words, tokens))


def _literal_seed(row: Sequence[Literal], start: int) -> Seed:
    spellings = ["".join(literal.words) for literal in row]
    spellings = [each.lower() if each[:1].isdigit() else each for each in spellings]  # as 0xFF
    words = []
    for literal in row:
        if literal.words and "def" not in literal.words:  # a search takes that for a boundary
            words.append(max(literal.words, key=len))
    if not words:
        spellings.append(row[0].line.path)
    return Seed(-_hash(spellings), start, Clue(words))  # negative, so that no step's key is equal


def _literals_on(line: Statement) -> Iterator[Literal]:
    """Strings that stand side by side are one."""
    module = line.module
    pattern = _OR_CONSTANT if "{" in line.code or "[" in line.code else _STRING_OR_NUMBER
    for match in pattern.finditer(module.code, line.start, line.line_end):
        words = WORD.findall(" ".join(pieces_at(match, module.text)))
        yield Literal(line, match.start(), tuple(words))


def _hash(tokens: Sequence[str]) -> int:
    """Equal in every process, and small enough to index a whole repository."""
    return zlib.crc32(" ".join(tokens).encode(errors="replace"))
