"""The functions that may be copies of one: found by a search, or in the index of a large job."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from keyword import iskeyword

from ratchet_gate.python.cst.shape import body_shape
from ratchet_gate.python.facts.codebase import Codebase, normalised
from ratchet_gate.python.text import bodies
from ratchet_gate.python.text.statement import Statement

_DEF_LINE = re.compile(rb"\n[ \t]*def ")


def keys_of(function: Statement) -> list[str]:
    """What a function shares with those that have its body or its name."""
    if function.owner:
        return [bodies.copy_key(function)]
    return [bodies.copy_key(function), f"named {normalised(function.name)}"]


def with_its_name(function: Statement, codebase: Codebase) -> list[Statement]:
    """The module-level functions in other source files that have its name, in any spelling."""
    name = normalised(function.name)
    files = [path for path in codebase.files_defining(name) if path != function.path]
    found = []
    for other in _functions_in(files, codebase):
        if not other.parent and normalised(other.name) == name:
            found.append(other)
    return found


def with_its_body(function: Statement, codebase: Codebase) -> list[Statement]:
    """The other functions and methods in source whose text shows that they may have its body."""
    key = bodies.copy_key(function)
    if codebase.index is not None:
        positions = codebase.index.get(key, ())
        return [codebase.statement_at(other) for other in positions if other != function.position]
    rarest = _rarest(_key_words(function))
    files = [function.path, *files_that_may_hold_copy(function, codebase)]
    found = []
    for other in _functions_in(files, codebase):
        if other is not function and rarest in other.text and bodies.copy_key(other) == key:
            found.append(other)
    return found


def files_that_may_hold_copy(function: Statement, codebase: Codebase) -> list[str]:
    """Between two `def` lines, a copy has the words of the key in order, and the identifiers."""
    words = _key_words(function)
    files = dict(codebase.searchable)
    files.pop(function.path, None)
    files = _holding_all(files, [word for word in words if not iskeyword(word)])
    if not files:  # as for nearly all large functions, which thus need not be parsed
        return []
    identifiers = [word for word in body_shape(function).identifiers if word.isascii()]
    files = _holding_all(files, identifiers)
    spans_defs = len(re.findall(r"def\b", function.text)) > 1
    found = []
    for path, data in files.items():
        pieces = [data] if spans_defs else _DEF_LINE.split(data)
        if any(_may_be_copy(piece, words, identifiers) for piece in pieces):
            found.append(path)
    return found


def _functions_in(files: Iterable[str], codebase: Codebase) -> Iterator[Statement]:
    """Nested functions are left out: nothing else can call them."""
    for unit in codebase.units_in(filter(codebase.is_source, files)):
        if unit.keyword == "def" and unit.outermost is unit:
            yield unit


def _key_words(function: Statement) -> list[str]:
    """Those that every file spells alike, whatever its encoding."""
    return [word for word in bodies.copy_key(function).split() if word != "_" and word.isascii()]


def _rarest(words: Iterable[str]) -> str:
    return max(words, key=lambda word: (not iskeyword(word), len(word)), default="")


def _holding_all(files: dict[str, bytes], words: Iterable[str]) -> dict[str, bytes]:
    for word in sorted(set(words), key=len, reverse=True):
        needle = word.encode()
        files = {path: data for path, data in files.items() if needle in data}
    return files


def _may_be_copy(code: bytes, words_in_order: Iterable[str], identifiers: Iterable[str]) -> bool:
    for word in identifiers:
        if word.encode() not in code:
            return False
    position = 0
    for word in words_in_order:
        found = _whole_word(word.encode()).search(code, position)
        if not found:
            return False
        position = found.end()
    return True


@cache
def _whole_word(word: bytes) -> re.Pattern[bytes]:
    """A digit may stand before it, as in `1if`."""
    return re.compile(rb"%b(?<![A-Za-z_]%b)(?!\w)" % (word, word))
