"""Seeds: short stretches of a unit that a copy must share with its original, to be found at all."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from keyword import kwlist
from typing import NamedTuple

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.similar import Clue, hash_of
from ratchet_gate.python.model import Statement, memoized, nodes
from ratchet_gate.python.model.steps import Step, gist_of, is_aside, steps_of
from ratchet_gate.python.text.lexer import NAME, WORD

_TELLING = 18  # tokens, with a bonus for each different name of a function, class or attribute
_WORD_BONUS = 3
_TOKENS_IN_ONE_FILE = 9  # where even common Python is seldom repeated by chance
_KEYWORDS = frozenset(kwlist)
_LONG_TEXT = 30  # words
_SEED_LITERALS = 4
_FEWEST_LITERALS = 5
_FEWEST_ITEMS = 3
_SIGNS = '-+*/%&|^~<>=!@[{"'


class Seed(NamedTuple):
    key: int
    start: int  # the number of its first step or literal
    tokens: Sequence[str]  # to search other files by, if any


class Literal(NamedTuple):
    line: Statement
    node: ast.expr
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
            seeds.append(Seed(hash_of([unit.path, *ahead[:_TOKENS_IN_ONE_FILE]]), start, ()))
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
        if len(first.words) >= _LONG_TEXT:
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
        if line.name or line.assigned_name.startswith("__") or is_aside(line):
            continue
        gist = gist_of(line)
        has_brackets = "{" in gist.key or "[" in gist.key  # then a constant stands for a literal
        found = [each for each in gist.literals if has_brackets or not nodes.last_name(each)]
        is_list = gist.items >= _FEWEST_ITEMS and len(found) >= _FEWEST_LITERALS
        if is_list or any(map(is_long_text, found)):
            found.sort(key=lambda node: (node.lineno, node.col_offset))
            literals += [Literal(line, node, _words_of(node)) for node in found]
    return literals


def is_long_text(node: ast.AST) -> bool:
    text = nodes.text_around_fields(node, " ")
    return len(text) > _LONG_TEXT and len(WORD.findall(text)) >= _LONG_TEXT


@memoized
def starts_by_key(unit: Statement) -> dict[int, list[int]]:
    starts = defaultdict(list)
    for seed in step_seeds(unit) + literal_seeds(unit):
        starts[seed.key].append(seed.start)
    return dict(starts)


def units_with(seed: Seed, unit: Statement, facts: Facts) -> Sequence[Statement]:
    """The first few units that have a seed, and its own, which may have it twice.

    In a large index, one may only have another key with the same hash.
    """
    found = facts.similar.sharing(seed.key, starts_by_key, unit, lambda: _clue(seed, unit))
    return found if unit in found else [*found, unit]


def _clue(seed: Seed, unit: Statement) -> Clue:
    """The tokens of one step stand side by side, but logging may stand between two steps."""
    if seed.key < 0:
        return Clue(seed.tokens)
    rows = []
    rest = seed.tokens
    for step in steps_of(unit)[seed.start : seed.start + _TELLING]:
        rows.append(rest[: len(step.key)])
        rest = rest[len(step.key) :]
    return Clue([token for token in seed.tokens if token != '"'], rows)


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
    if all(token[0] in _SIGNS or token == "if" for token in tokens):
        return Seed(hash_of([unit.path, *tokens]), start, ())
    return Seed(hash_of(tokens), start, tokens)


def _literal_seed(row: Sequence[Literal], start: int) -> Seed:
    texts = ["".join(literal.words) for literal in row]
    written = words_written_on(row[0].line)
    clue = []
    for literal in row:
        words = [word for word in literal.words if word in written]
        if words and "def" not in words:  # a search takes that for a boundary
            clue.append(max(words, key=len))
    if not clue:
        texts.append(row[0].line.path)
    return Seed(-hash_of(texts), start, clue)  # negative, so that no step's key is equal


def tokens_and_strings(steps: Iterable[Step]) -> tuple[str, ...]:
    """Their keys, with the text of the strings that those leave out."""
    tokens: list[str] = []
    for step in steps:
        tokens += step.key
        tokens += filter(None, map(nodes.text_of, gist_of(step.line).literals))
    return tuple(tokens)


@memoized
def words_written_on(line: Statement) -> set[str]:
    """A search finds no word that follows an escape, and no number that is spelt another way."""
    return set(NAME.findall(" ".join(line.module.rows[line.line - 1 : line.header_end])))


def _words_of(literal: ast.expr) -> tuple[str, ...]:
    if nodes.is_string(literal):
        return tuple(WORD.findall(nodes.text_around_fields(literal, " ")))
    if isinstance(literal, ast.Constant):
        value = literal.value
        is_huge = isinstance(value, int) and value > sys.maxsize  # its `repr` may be refused
        return tuple(WORD.findall(format(value, "x") if is_huge else repr(value)))
    return (nodes.last_name(literal),)
