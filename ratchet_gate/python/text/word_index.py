"""Which texts hold each word. It keeps only hashes, since the words would fill the memory."""

from array import array
from collections.abc import Iterable

_BUCKETS_PER_TEXT = 3
# An entry is one integer: the high bits of a word's hash, and in the low bits a text's number.
_NUMBER_BITS = 2**24 - 1
_HASH_BITS = ~_NUMBER_BITS


class WordIndex:
    def __init__(self, words_of_texts: Iterable[set[bytes]], texts: int) -> None:
        size = _BUCKETS_PER_TEXT * texts + 1
        self._buckets = buckets = [array("q") for _ in range(size)]
        for number, words in enumerate(words_of_texts):
            for code in map(hash, words):
                buckets[code % size].append(code & _HASH_BITS | number)

    def numbers_with(self, word: bytes) -> list[int]:
        """In order. Very rarely, a text has only another word with a similar hash."""
        code = hash(word)
        wanted = code & _HASH_BITS
        bucket = self._buckets[code % len(self._buckets)]
        numbers = [entry & _NUMBER_BITS for entry in bucket if entry & _HASH_BITS == wanted]
        return list(dict.fromkeys(numbers))
