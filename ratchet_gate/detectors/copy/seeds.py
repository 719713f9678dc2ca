"""Seeds: short stretches of a unit that a copy must share with its original, to be found at all."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from keyword import iskeyword
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement, memoized
from ratchet_gate.python.text.steps import NESTED_FUNCTION, Step, steps_of

_SEED_TOKENS = 9
_WORDS_ACROSS_FILES = 3  # with fewer, a stretch is common Python, and only its own file is searched
_SEED_LITERALS = 4
_FEWEST_LITERALS = 5
_STRING_OR_NUMBER = re.compile(r'"+|(?<![\w.])\d[\w.]*')
_PREFIX = re.compile(r"\A[a-zA-Z]{1,2}")
_WORD = re.compile(r"\w+")
_SIGNS = '-+*/%&|^~<>=!@[{"'


class Seed(NamedTuple):
    key: int
    start: int  # the number of its first step or literal
    words: Sequence[str]  # to search other files by


class Literal(NamedTuple):
    line: Statement
    offset: int
    words: tuple[
        str, ...
    ]  # unlike its quotes and its division into pieces, no formatter alters them


@memoized
def step_seeds(unit: Statement) -> list[Seed]:
    """The first few tokens from each step on, and the last few of a long step."""
    steps = steps_of(unit)
    seeds = []
    for start, step in enumerate(steps):
        tokens = _first_tokens(steps[start : start + _SEED_TOKENS])
        if tokens:
            seeds.append(_step_seed(tokens, start, unit))
        if len(step.key) >= 2 * _SEED_TOKENS:  # a long call may be pasted behind another start
            seeds.append(_step_seed(step.key[-_SEED_TOKENS:], start, unit))
    return seeds


@memoized
def literal_seeds(unit: Statement) -> list[Seed]:
    """Each few literals in a row, within one statement."""
    literals = literals_of(unit)
    seeds = []
    for start in range(len(literals) - _SEED_LITERALS + 1):
        row = literals[start : start + _SEED_LITERALS]
        spellings = ["".join(literal.words) for literal in row]
        if row[0].line is not row[-1].line or len(set(spellings)) < _SEED_LITERALS - 1:
            continue
        words = []
        for literal in row:
            if literal.words and "def" not in literal.words:  # a search takes that for a boundary
                words.append(max(literal.words, key=len))
        if not words:
            spellings.append(unit.path)
        seeds.append(Seed(-_hash(spellings), start, words))  # negative, so no step's key is equal
    return seeds


@memoized
def literals_of(unit: Statement) -> list[Literal]:
    """The strings and numbers of those statements that have several."""
    literals: list[Literal] = []
    for line in unit.own_lines():
        is_declaration = line.keyword or line.code.startswith(("@", "__"))
        if line.code.count(",") >= _SEED_LITERALS - 1 and not is_declaration:
            on_line = list(_literals_on(line))
            if len(on_line) >= _FEWEST_LITERALS:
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
    found = facts.lookalikes.sharing(seed.key, starts_by_key, unit, seed.words)
    return found if unit in found else [*found, unit]


def _step_seed(tokens: Sequence[str], start: int, unit: Statement) -> Seed:
    words = [token for token in tokens if token[0] not in _SIGNS and not iskeyword(token)]
    if len(set(words)) >= _WORDS_ACROSS_FILES:
        return Seed(_hash(tokens), start, words)
    return Seed(_hash([unit.path, *tokens]), start, ())


def _first_tokens(steps: Sequence[Step]) -> list[str]:
    tokens: list[str] = []
    for step in steps:
        if step.key is NESTED_FUNCTION:
            break
        tokens += step.key
        if len(tokens) >= _SEED_TOKENS:
            return tokens[:_SEED_TOKENS]
    return []


def _literals_on(line: Statement) -> Iterator[Literal]:
    """Strings that stand side by side are one."""
    code = line.module.code
    pending = None
    previous_end = line.start
    for match in _STRING_OR_NUMBER.finditer(code, line.start, line.line_end):
        source = line.module.text[match.start() : match.end()]
        words = tuple(_WORD.findall(_PREFIX.sub("", source)))
        if pending and not code[previous_end : match.start()].strip():
            pending = pending._replace(words=pending.words + words)
        else:
            if pending:
                yield pending
            pending = Literal(line, match.start(), words)
        previous_end = match.end()
    if pending:
        yield pending


def _hash(tokens: Sequence[str]) -> int:
    """Equal in every process, and small enough to index a whole repository."""
    return zlib.crc32(" ".join(tokens).encode(errors="replace"))
