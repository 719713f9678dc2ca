"""Seeds: short stretches of a unit that a copy must share with its original, to be found at all."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from keyword import kwlist
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement, memoized
from ratchet_gate.python.text.steps import is_aside, steps_of

_TELLING = 18  # tokens, with a bonus for each different name of a function, class or attribute
_WORD_BONUS = 3
_TOKENS_IN_ONE_FILE = 9  # where even common Python is seldom repeated by chance
_KEYWORDS = frozenset(kwlist)
LONG_TEXT = 30  # words
_SEED_LITERALS = 4
_FEWEST_LITERALS = 5
_LONG_STRING = '"' * 30  # as masked; the longest piece of a long text is seldom shorter
_STRING_OR_NUMBER = re.compile(r'"+|(?<![\w.])\d[\w.]*')
# In a table, a constant or a member of an enumeration stands for a literal.
_OR_CONSTANT = re.compile(rf"{_STRING_OR_NUMBER.pattern}|\b[A-Z][A-Z\d_]+\b")
_PREFIX = re.compile(r"""\A[a-zA-Z]{1,2}(?=["'])""")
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
            seeds.append(Seed(_hash([unit.path, *ahead[:_TOKENS_IN_ONE_FILE]]), start, ()))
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
        if line.code.count(",") < _SEED_LITERALS - 1 and _LONG_STRING not in line.code:
            continue
        if line.keyword or line.code.startswith(("@", "__")) or is_aside(line.code):
            continue
        on_line = list(_literals_on(line))
        if len(on_line) >= _FEWEST_LITERALS or any(
            len(each.words) >= LONG_TEXT for each in on_line
        ):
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
    return Seed(_hash(tokens if words else [unit.path, *tokens]), start, words)


def _literal_seed(row: Sequence[Literal], start: int) -> Seed:
    spellings = ["".join(literal.words) for literal in row]
    words = []
    for literal in row:
        if literal.words and "def" not in literal.words:  # a search takes that for a boundary
            words.append(max(literal.words, key=len))
    if not words:
        spellings.append(row[0].line.path)
    return Seed(-_hash(spellings), start, words)  # negative, so that no step's key is equal


def _literals_on(line: Statement) -> Iterator[Literal]:
    """Strings that stand side by side are one."""
    code = line.module.code
    pending = None
    previous_end = line.start
    pattern = _OR_CONSTANT if "{" in line.code or "[" in line.code else _STRING_OR_NUMBER
    for match in pattern.finditer(code, line.start, line.line_end):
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
