"""The units that are like another: found by a search, or in the index of a large job."""

import ast
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from keyword import iskeyword
from typing import Any, NamedTuple

from ratchet_gate.python.facts.codebase import Codebase, normalised
from ratchet_gate.python.facts.lineage import Lineage
from ratchet_gate.python.model import Module, Statement, memoized, steps, tokens
from ratchet_gate.python.model.shape import body_shape
from ratchet_gate.python.text.lexer import NAME
from ratchet_gate.python.text.search import folded, holds_in_order
from ratchet_gate.result import MOST_RELATED

KeysOf = Callable[[Statement], Collection[Hashable]]
Order = Callable[[Statement], Any]

_MOST_FILES = 20  # with one name; far fewer already make it a convention
_TELLING_WORDS = 8


class Clue(NamedTuple):
    """What every unit with some key has in its text."""

    words: Sequence[str]  # in this order. With none, only a unit's own file is searched
    steps: Sequence[Sequence[str]] = ()  # the keys of some of its steps, or parts of those


def hash_of(words: Iterable[str]) -> int:
    """Equal in every process, and small enough to index a whole repository."""
    return zlib.crc32(" ".join(words).encode(errors="replace"))


@memoized
def functions_by_name(module: Module) -> dict[str, list[Statement]]:
    """Those at its top level, under their normalised names."""
    functions: dict[str, list[Statement]] = {}
    for line in module.statements:
        if line.kind == "def" and not line.parent:
            functions.setdefault(normalised(line.name), []).append(line)
    return functions


def keys_of(function: Statement) -> list[Hashable]:
    """What a function shares with those that have its body or its name."""
    if function.owner:
        return [body_key(function)]
    return [body_key(function), normalised(function.name)]


@memoized
def body_key(function: Statement) -> tuple[int]:
    """Its steps and their literals, without any name that may be a variable."""
    words: list[str] = []
    for step in steps.steps_of(function):
        words += filter(_is_no_variable, step.key)
        for literal in steps.gist_of(step.line).literals:
            if type(literal) is ast.Constant:
                words += map(str, tokens.parts_of(literal))
    return (hash_of(words),)


def _is_no_variable(token: str) -> bool:
    return type(token) is tokens.Word or iskeyword(token) or not token.isidentifier()


class Similar:
    def __init__(self, codebase: Codebase, lineage: Lineage) -> None:
        self._codebase = codebase
        self._lineage = lineage
        self._with_body: dict[Statement, list[Statement]] = {}
        self._by_key: dict[tuple[KeysOf, str], dict[Hashable, list[Statement]]] = {}
        self._sharing: dict[Hashable, list[Statement]] = {}

    def with_its_name(self, function: Statement) -> list[Statement]:
        """The first few module-level functions in other source files that have its name."""
        name = normalised(function.name)
        files = (path for path in self._codebase.files_defining(name) if path != function.path)
        found: list[Statement] = []
        for path in islice(filter(self._codebase.is_source, files), _MOST_FILES):
            found += functions_by_name(self._codebase.module(path)).get(name, ())
        return found

    def with_its_body(self, function: Statement, order: Order) -> Sequence[Statement]:
        """The functions and methods in source whose bodies have its shape, itself among them."""
        if function not in self._with_body:
            groups = defaultdict(list)
            for other in self._with_its_steps(function):
                groups[body_shape(other).key].append(other)
            for group in groups.values():
                # A search finds only its own group whole.
                if self._codebase.index is not None or function in group:
                    self._with_body |= dict.fromkeys(group, sorted(group, key=order))
        return self._with_body.get(function, [function])

    def _with_its_steps(self, function: Statement) -> list[Statement]:
        """Empty if it stands alone, as most do. That spares working out its shape."""
        key = body_key(function)
        if self._codebase.index is not None:
            return list(map(self._codebase.statement_at, self._codebase.index.get(key, ())))
        found = list(self._units_with(key, _keys_if_callable, _body_clue(function), function))
        return found if found[1:] else []

    def sharing(
        self, key: Hashable, keys_of: KeysOf, unit: Statement, clue: Callable[[], Clue]
    ) -> Sequence[Statement]:
        """The first few units in source that have one of this unit's keys, untouched ones first."""
        if key not in self._sharing:
            if self._codebase.index is None:
                self._sharing[key] = self._search_for_key(key, keys_of, unit, clue())
            else:
                positions = self._codebase.index.get(key, ())[:MOST_RELATED]
                self._sharing[key] = [self._codebase.statement_at(each) for each in positions]
        return self._sharing[key]

    def _search_for_key(
        self, key: Hashable, keys_of: KeysOf, unit: Statement, clue: Clue
    ) -> list[Statement]:
        found: list[Statement] = []
        if clue.words:
            untouched = 0
            for other in self._units_with(key, keys_of, clue, unit):
                if untouched >= MOST_RELATED and other.path != found[-1].path:
                    break
                found.append(other)
                untouched += not self._lineage.is_touched(other)
        else:
            found += self._units_by_key(keys_of, unit.path).get(key, ())
        found.sort(key=lambda other: (self._lineage.is_touched(other), other.position))
        return found[:MOST_RELATED]

    def _units_by_key(self, keys_of: KeysOf, path: str) -> dict[Hashable, list[Statement]]:
        if (keys_of, path) not in self._by_key:
            units = defaultdict(list)
            for unit in self._codebase.module(path).units:
                for key in keys_of(unit):
                    units[key].append(unit)
            self._by_key[keys_of, path] = units
        return self._by_key[keys_of, path]

    def _units_with(
        self, key: Hashable, keys_of: KeysOf, clue: Clue, unit: Statement
    ) -> Iterator[Statement]:
        """Those in source that have one of a unit's keys, file by file."""
        words = _as_written(clue.words, unit)
        for path, pieces in _pieces_with(words, self._codebase):
            is_alone = path == unit.path and len(pieces) == 1
            if is_alone or self._may_have_key(key, keys_of, clue, unit, path, pieces):
                holding = _holding(words, self._codebase.module(path))
                yield from (other for other in holding if key in keys_of(other))

    def _may_have_key(
        self,
        key: Hashable,
        keys_of: KeysOf,
        clue: Clue,
        unit: Statement,
        path: str,
        pieces: list[bytes],
    ) -> bool:
        """Few pieces have it, and one function is far quicker to parse than its file."""
        texts = self._codebase.texts
        signs = [each for each in map(steps.signs_of, clue.steps) if each in _signs_in(unit)]
        for piece in pieces:
            if any(signs) and not holds_in_order(signs, texts.signs_in(piece)):
                continue
            if path in self._codebase.modules:
                return True
            function = texts.function_in(piece)
            if not function or any(key in keys_of(each) for each in function.units):
                return True
        return False


def _body_clue(function: Statement) -> Clue:
    """Its attributes mostly tell enough. To tell its other names from variables takes longer."""
    keys = [step.key for step in steps.steps_of(function)]
    words = [token for key in keys for token in key if type(token) is tokens.Word]
    return Clue(words if len(set(words)) >= _TELLING_WORDS else body_shape(function).spelt, keys)


def _as_written(words: Sequence[str], unit: Statement) -> Sequence[str]:
    """Without what its own text lacks, as in `f(a=1, *b)`, which `ast` puts in another order."""
    if holds_in_order(words, unit.text):
        return words
    written = [word for word in words if word in unit.text]
    return written if holds_in_order(written, unit.text) else [_rarest(written)]


@memoized
def _signs_in(unit: Statement) -> str:
    return steps.signs_in(unit.text)


def _keys_if_callable(unit: Statement) -> list[Hashable]:
    """Nested functions have none: nothing else can call them."""
    return [body_key(unit)] if unit.kind == "def" and unit.outermost is unit else []


def _pieces_with(words: Sequence[str], codebase: Codebase) -> Iterator[tuple[str, list[bytes]]]:
    """The sources that may hold some words in their order, each with the pieces that do."""
    needles = [folded(word) for word in words]
    rarest = folded(_rarest(words))
    for path in codebase.files_that_may_hold(filter(_is_name, set(words))):
        pieces = [each for each in codebase.pieces(path) if rarest in each]
        pieces = [each for each in pieces if holds_in_order(needles, each)]
        if pieces and codebase.is_source(path):
            yield path, pieces


def _holding(clue: Sequence[str], module: Module) -> Iterator[Statement]:
    rarest = _rarest(clue)
    lines = module.near(rarest) if _is_name(rarest) else module.units
    units = dict.fromkeys(unit for line in lines for unit in (line.outermost, line.unit))
    return (unit for unit in units if holds_in_order(clue, unit.text))


def _rarest(clue: Sequence[str]) -> str:
    return max(clue, key=lambda token: (_is_name(token), len(token)), default="")


@cache
def _is_name(token: str) -> bool:
    return bool(NAME.fullmatch(token)) and not iskeyword(token)
