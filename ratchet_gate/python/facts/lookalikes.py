"""The units that are like another: found by a search, or in the index of a large job."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from keyword import iskeyword
from typing import Any

from ratchet_gate.python.cst.shape import body_shape
from ratchet_gate.python.facts.codebase import Codebase, normalised
from ratchet_gate.python.facts.lineage import Lineage
from ratchet_gate.python.text import bodies
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.search import folded
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import MOST_RELATED

KeysOf = Callable[[Statement], Collection[Hashable]]
Order = Callable[[Statement], Any]

_DEF_LINE = re.compile(rb"\n[ \t]*def ")
_MOST_FILES = 20  # with one name; far fewer already make it a convention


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
        self, key: Hashable, keys_of: KeysOf, unit: Statement, words: Sequence[str]
    ) -> Sequence[Statement]:
        """The first few units in source that have one of this unit's keys, untouched ones first.

        They all hold the `words`. With no words, only the unit's own file is searched.
        """
        if key not in self._sharing:
            if self._codebase.index is None:
                self._sharing[key] = self._search_for_key(key, keys_of, unit, words)
            else:
                positions = self._codebase.index.get(key, ())[:MOST_RELATED]
                self._sharing[key] = [self._codebase.statement_at(each) for each in positions]
        return self._sharing[key]

    def _search_for_key(
        self, key: Hashable, keys_of: KeysOf, unit: Statement, words: Sequence[str]
    ) -> list[Statement]:
        found: list[Statement] = []
        if words:
            for other in units_with_together(words, self._codebase):
                if key in keys_of(other):
                    found.append(other)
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


def units_with_together(words: Sequence[str], codebase: Codebase) -> Iterator[Statement]:
    """The units in source that may hold these words in order, with no `def` line between them."""
    rarest = max(words, key=_rarity)
    for path in codebase.sources_mentioning(rarest):
        data = codebase.searchable[path]
        if _holds_in_one_function(data, words, words):
            lines = codebase.module(path).mentioning(rarest)
            yield from dict.fromkeys(line.unit for line in lines)


def files_that_may_hold_copy(function: Statement, codebase: Codebase) -> list[str]:
    """Between two `def` lines, a copy has the words of the key in order, and the identifiers."""
    words = _key_words(function)
    files = dict(codebase.searchable)
    files.pop(function.path, None)
    files = _holding_all(files, [word for word in words if not iskeyword(word)])
    if not files:  # as for nearly all large functions, which thus need not be parsed
        return []
    identifiers = list(body_shape(function).identifiers)
    files = _holding_all(files, identifiers)
    spans_defs = len(re.findall(r"def\b", function.text)) > 1
    holds = _holds if spans_defs else _holds_in_one_function
    return [path for path, data in files.items() if holds(data, words, identifiers)]


def _key_words(function: Statement) -> list[str]:
    return [word for word in bodies.copy_key(function).split() if word != "_"]


def _rarity(word: str) -> tuple[bool, int]:
    return not iskeyword(word), len(word)


def _holding_all(files: dict[str, bytes], words: Iterable[str]) -> dict[str, bytes]:
    for word in sorted(set(words), key=len, reverse=True):
        needle = folded(word)
        files = {path: data for path, data in files.items() if needle in data}
    return files


def _holds_in_one_function(data: bytes, in_order: Sequence[str], anywhere: Sequence[str]) -> bool:
    if not _holds(data, in_order, anywhere):
        return False
    return any(_holds(piece, in_order, anywhere) for piece in _DEF_LINE.split(data))


def _holds(code: bytes, in_order: Iterable[str], anywhere: Iterable[str]) -> bool:
    for word in anywhere:
        if folded(word) not in code:
            return False
    position = 0
    for word in in_order:
        found = _whole_word(folded(word)).search(code, position)
        if not found:
            return False
        position = found.end()
    return True


@cache
def _whole_word(word: bytes) -> re.Pattern[bytes]:
    """A digit may stand before it, as in `1if`."""
    return re.compile(rb"%b(?<![A-Za-z_]%b)(?!\w)" % (word, word))
