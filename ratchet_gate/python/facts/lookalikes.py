"""The units that are like another: found by a search, or in the index of a large job."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from keyword import iskeyword
from typing import Any, NamedTuple

from ratchet_gate.python.cst.shape import body_shape
from ratchet_gate.python.facts.codebase import Codebase, normalised
from ratchet_gate.python.facts.lineage import Lineage
from ratchet_gate.python.text import bodies, pieces
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.search import folded
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import MOST_RELATED

KeysOf = Callable[[Statement], Collection[Hashable]]
Order = Callable[[Statement], Any]

_TELLING_NAMES = 4
_MOST_FILES = 20  # with one name; far fewer already make it a convention


class Clue(NamedTuple):
    """What every unit with some key has in its text."""

    words: Sequence[str]  # in this order. With none, only a unit's own file is searched
    tokens: Sequence[str] = ()  # in a row, among the keys of its steps


@memoized
def functions_by_name(module: Module) -> dict[str, list[Statement]]:
    """Those at its top level, under their normalised names."""
    functions: dict[str, list[Statement]] = {}
    for unit in module.units:
        if unit.keyword == "def" and not unit.parent:
            functions.setdefault(normalised(unit.name), []).append(unit)
    return functions


def keys_of(function: Statement) -> list[str]:
    """What a function shares with those that have its body or its name."""
    if function.owner:
        return [bodies.copy_key(function)]
    return [bodies.copy_key(function), f"named {normalised(function.name)}"]


class Lookalikes:
    def __init__(self, codebase: Codebase, lineage: Lineage) -> None:
        self._codebase = codebase
        self._lineage = lineage
        self._by_body: dict[str, dict[str, list[Statement]]] = {}
        self._group_of: dict[Statement, list[Statement]] = {}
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
        if function in self._group_of:
            return self._group_of[function]
        key = bodies.copy_key(function)
        index = self._codebase.index
        if index is None:
            groups = self._grouped_by_body(self._search_for_body(function), order)
        elif key in self._by_body:
            groups = self._by_body[key]
        else:
            alike = [self._codebase.statement_at(position) for position in index.get(key, ())]
            groups = self._by_body[key] = self._grouped_by_body(alike, order)
        if not groups:  # then it need not even be parsed
            return [function]
        group = groups.get(body_shape(function).digest, [function])
        self._group_of |= dict.fromkeys(group, group)  # so that only the first of them searches
        return group

    def sharing(
        self, key: Hashable, keys_of: KeysOf, unit: Statement, clue: Clue
    ) -> Sequence[Statement]:
        """The first few units in source that have one of this unit's keys, untouched ones first."""
        if key not in self._sharing:
            if self._codebase.index is None:
                self._sharing[key] = self._search_for_key(key, keys_of, unit, clue)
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
            for other in units_with_together(clue, self._codebase):
                if untouched >= MOST_RELATED and other.path != found[-1].path:
                    break
                if key in keys_of(other):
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

    def _search_for_body(self, function: Statement) -> list[Statement]:
        key = bodies.copy_key(function)
        rarest = max(_key_words(function), key=_rarity, default="")
        files = [function.path, *files_that_may_hold_copy(function, self._codebase)]
        found = []
        for other in self._functions_in(files):
            if rarest in other.text and bodies.copy_key(other) == key:
                found.append(other)
        return found

    def _grouped_by_body(self, alike: list[Statement], order: Order) -> dict[str, list[Statement]]:
        groups = defaultdict(list)
        if len(alike) > 1:
            for function in alike:
                if self._codebase.can_parse(function, whole=True):
                    groups[body_shape(function).digest].append(function)
        for group in groups.values():
            if len(group) > 1:
                group.sort(key=order)
        return groups

    def _functions_in(self, files: Iterable[str]) -> Iterator[Statement]:
        """Nested functions are left out: nothing else can call them."""
        for unit in self._codebase.units_in(filter(self._codebase.is_source, files)):
            if unit.keyword == "def" and unit.outermost is unit:
                yield unit


def units_with_together(clue: Clue, codebase: Codebase) -> Iterator[Statement]:
    """The units in source that may fit a clue, file by file."""
    needles = [folded(word) for word in clue.tokens or clue.words if word != '"']
    names = [word for word in clue.words if not iskeyword(word)]
    row = f" {' '.join(clue.tokens)} "
    is_comparable = bool(clue.tokens) and row.isascii()  # or its spelling may differ
    rarest = max(clue.words, key=_rarity)
    for path in codebase.files_that_may_hold(names):
        alike = pieces.holding(needles, codebase.pieces(path))
        if any(not is_comparable or row in piece.tokens for piece in alike):
            lines = codebase.module(path).mentioning(rarest) if codebase.is_source(path) else []
            for unit in dict.fromkeys(line.unit for line in lines):
                text = unit.own_text
                if all(name in text for name in names):
                    yield unit


def files_that_may_hold_copy(function: Statement, codebase: Codebase) -> list[str]:
    """Between two `def` lines, a copy has the words of the key in order, and the same sketch."""
    words = _key_words(function)
    names = [word for word in words if not iskeyword(word)]
    if len(set(names)) < _TELLING_NAMES:  # then it is small, and quick to parse
        names += body_shape(function).identifiers
    files = [path for path in codebase.files_that_may_hold(names) if path != function.path]
    if any(line.keyword == "def" for line in function.descendants()):
        return files
    needles = [folded(word) for word in words]
    sketch = bodies.sketch(function)
    found = []
    for path in files:
        alike = pieces.holding(needles, codebase.pieces(path))
        if any(not sketch.isascii() or sketch in piece.sketches for piece in alike):
            found.append(path)
    return found


def _key_words(function: Statement) -> list[str]:
    return [word for word in bodies.copy_key(function).split() if word != "_"]


def _rarity(word: str) -> tuple[bool, int]:
    return not iskeyword(word), len(word)
