"""The Python of a change as bytes to search, by blob. Most files are in both of its snapshots."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from ratchet_gate.git.change import Snapshot
from ratchet_gate.python.facts.normal_forms import searchable_form
from ratchet_gate.python.model import Module, parsing, steps
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.search import Files, WordSearch, pieces_of

_NAME_OR_STAR = re.compile(rf"{NAME_CHARACTER}+|\*")
_MOST_FILES_IN_PIECES = 3000  # that are kept


class Texts:
    def __init__(self, snapshots: Sequence[Snapshot], is_main: Callable[[str], bool]) -> None:
        """`is_main` tells by its path whether a file may get findings."""
        self._snapshots = snapshots
        self.is_main = cache(is_main)
        self._folded: dict[str, bytes | None] = {}  # None where folding changes nothing
        self._words: dict[tuple[re.Pattern[bytes], str], str] = {}
        self._signs: dict[bytes, str] = {}
        self._functions: dict[bytes, Module | None] = {}
        self._pieces: dict[str, list[bytes]] = {}

    def main_files(self, snapshot: Snapshot) -> list[str]:
        """The sources, and a few more files: they are told apart once a search finds something."""
        return list(filter(self.is_main, snapshot.python_files))

    @cached_property
    def main(self) -> dict[str, bytes]:
        blobs = [each.files[path] for each in self._snapshots for path in self.main_files(each)]
        return dict(self._read(dict.fromkeys(blobs)))

    @cached_property
    def in_main(self) -> WordSearch:
        def read(blobs: Iterable[str]) -> Files:
            return [(blob, self.main[blob]) for blob in blobs]

        return WordSearch(list(self.main), read)

    @cached_property
    def in_others(self) -> WordSearch:
        """They are read anew for each search, since tests are often the larger part."""
        blobs: dict[str, None] = {}
        for snapshot in self._snapshots:
            others = set(snapshot.python_files).difference(self.main_files(snapshot))
            blobs |= {snapshot.files[path]: None for path in sorted(others)}
        return WordSearch(list(blobs), self._read)

    def content(self, blob: str) -> bytes:
        return self.main.get(blob) or next(self._read([blob]))[1]

    def pieces(self, blob: str) -> list[bytes]:
        if blob not in self._pieces:
            if len(self._pieces) == _MOST_FILES_IN_PIECES:
                self._pieces.clear()
            self._pieces[blob] = pieces_of(self.main[blob])
        return self._pieces[blob]

    def signs_in(self, piece: bytes) -> str:
        if piece not in self._signs:
            self._signs[piece] = steps.signs_in(piece.decode(errors="replace"))
        return self._signs[piece]

    def function_in(self, piece: bytes) -> Module | None:
        """A piece by itself. None unless it is a function that the running Python can read."""
        if piece not in self._functions:
            found = parsing.as_function(piece)
            self._functions[piece] = Module("", found[0]) if found else None
        return self._functions[piece]

    def words_in(self, pattern: re.Pattern[bytes], blob: str) -> str:
        """The names and stars in all that a pattern matches in a file, each between two spaces."""
        if (pattern, blob) not in self._words:
            text = b" ".join(pattern.findall(self.content(blob))).decode(errors="replace")
            self._words[pattern, blob] = f" {' '.join(set(_NAME_OR_STAR.findall(text)))} "
        return self._words[pattern, blob]

    def _read(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        blobs = list(wanted)
        contents = self._snapshots[0].repository.blobs.read(blobs)
        for blob, data in zip(blobs, contents, strict=True):
            if not data.isascii() and blob not in self._folded:
                folded = searchable_form(data)
                self._folded[blob] = None if folded == data else folded
            yield blob, self._folded.get(blob) or data
