"""Choose, by their text, the files that are worth parsing."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import AnyStr

from ratchet_gate.python.text.word_index import WordIndex

Files = Iterable[tuple[str, bytes]]  # each path with its content

# Indexing costs about as much as this many searches. A small commit needs fewer.
_SEARCHES_BEFORE_INDEX = 30
_SEARCHES_BEFORE_VOCABULARY = 10  # which says only whether a word stands anywhere
_MOST_WORDS = 10  # that are asked for together; further ones rule out little more
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))  # a table for `bytes.translate`
_ONLY_NAMES = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256)))
_DEF = re.compile(b"def ")


class WordSearch:
    """Finds the files that hold a whole word: at first by searching, later from an index."""

    def __init__(
        self, paths: Sequence[str], read: Callable[[Iterable[str]], Files], *, is_code: bool = True
    ) -> None:
        """Code must be read as `folded`. Any other text is taken as UTF-8, and as it is spelt."""
        self._paths = paths
        self._read = read
        self._is_code = is_code
        self._searches = 0
        self._found: dict[str, list[str]] = {}
        self._indexed: dict[bytes, list[str]] = {}
        self._is_there: dict[str, bool] = {}

    def expect_many(self) -> None:
        """Spares the searches that would come before the index."""
        self._searches += _SEARCHES_BEFORE_INDEX

    def files_with(self, word: str) -> list[str]:
        if word not in self._found:
            self._found[word] = list(self._search(word))
        return self._found[word]

    def has(self, word: str) -> bool:
        """This stops at the first file."""
        if self._searches >= _SEARCHES_BEFORE_VOCABULARY and word.isascii() and word.isidentifier():
            return word.encode() in self._vocabulary
        if word not in self._is_there:
            self._is_there[word] = any(self._search(word))
        return self._is_there[word]

    def may_hold_all(self, words: Iterable[str]) -> Collection[str]:
        """Each word may also be part of another."""
        needles = sorted({self._needle(word) for word in words}, key=_longest_first)
        del needles[_MOST_WORDS:]
        self._searches += 1
        buckets = sorted(map(self._candidates, needles), key=len)
        if buckets and buckets[0] is not self._paths:
            narrow = [each for each in buckets[1:] if each is not self._paths]
            return set(buckets[0]).intersection(*narrow)
        files = self._read(self._paths)
        for needle in needles:
            files = [(path, data) for path, data in files if needle in data]
        return [path for path, _ in files]

    def _search(self, word: str) -> Iterator[str]:
        self._searches += 1
        needle = self._needle(word)
        return holding(needle, self._read(self._candidates(needle)))

    def _needle(self, word: str) -> bytes:
        return folded(word) if self._is_code else word.encode(errors="replace")

    def _candidates(self, needle: bytes) -> Sequence[str]:
        names = needle.translate(_ONLY_NAMES).split()
        has_bounds = self._is_code or needle.isascii()  # many scripts put no space between words
        if self._searches <= _SEARCHES_BEFORE_INDEX or not names or not has_bounds:
            return self._paths
        if names[0] not in self._indexed:
            numbers = self._index.numbers_with(names[0])
            self._indexed[names[0]] = [self._paths[number] for number in numbers]
        return self._indexed[names[0]]

    @cached_property
    def _vocabulary(self) -> set[bytes]:
        words: set[bytes] = set()
        for _, data in self._read(self._paths):
            words.update(data.translate(_ONLY_WORDS).split())
        return words

    @cached_property
    def _index(self) -> WordIndex:
        words = (_words_in(data) for _, data in self._read(self._paths))
        return WordIndex(words, len(self._paths))


def _words_in(data: bytes) -> set[bytes]:
    """A name that is not ASCII may be several words, with a dash or an emoji between them."""
    names = set(data.translate(_ONLY_NAMES).split())
    unusual = b"" if data.isascii() else b" ".join(each for each in names if not each.isascii())
    return names.union(unusual.translate(_ONLY_WORDS).split())


def _longest_first(word: bytes) -> tuple[int, bytes]:
    return -len(word), word


def folded(text: str) -> bytes:
    """As Python compares names, for which the micro sign is the Greek letter mu."""
    return unicodedata.normalize("NFKC", text).encode(errors="replace")


def holding(needle: bytes, files: Files) -> Iterator[str]:
    """Those files that may hold a whole word."""
    for path, data in files:
        start = data.find(needle)
        while start >= 0:
            end = start + len(needle)
            neighbours = data[max(start - 1, 0) : start] + data[end : end + 1]
            if not neighbours.translate(_ONLY_WORDS).strip():
                yield path
                break
            start = data.find(needle, start + 1)


def pieces_of(data: bytes) -> list[bytes]:
    """A file cut into its outermost functions and the code between them, which comes first."""
    pieces = []
    done = 0
    for word in _DEF.finditer(data):
        start = data.rfind(b"\n", 0, word.start()) + 1
        lead = data[start : word.start()]
        is_outermost = start >= done and lead.strip() in (b"", b"async")
        if is_outermost and not _is_in_string(data[done:start]):
            end = _end_of_block(data, start, len(lead) - len(lead.lstrip()))
            pieces += [data[done:start], data[start:end]]
            done = end
    return [*pieces, data[done:]]


def _end_of_block(data: bytes, start: int, indent: int) -> int:
    """If a bracket in a string misleads it, the end is later than it need be."""
    open_brackets = 0
    done = start
    for row in re.compile(rb"\n(?<!\\\n)[ \t]{0,%d}[^\s#)]" % indent).finditer(data, start):
        end = row.start() + 1
        passed = data[done:end]
        if not _is_in_string(passed):
            done = end
            open_brackets += sum(map(passed.count, b"([{")) - sum(map(passed.count, b")]}"))
            if open_brackets <= 0:
                return end
    return len(data)


def _is_in_string(before: bytes) -> bool:
    return bool(before.count(b'"""') % 2 or before.count(b"'''") % 2)


def holds_in_order(words: Sequence[AnyStr], data: AnyStr) -> bool:
    position = 0
    for word in words:
        position = data.find(word, position)
        if position < 0:
            return False
        position += len(word)
    return True
