"""The Python files of one snapshot. A search on bytes chooses those that are parsed."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.facts.locations import Locations
from ratchet_gate.python.facts.modules import Modules
from ratchet_gate.python.facts.other_files import OtherFiles
from ratchet_gate.python.facts.texts import Texts
from ratchet_gate.python.model import Module, Position, Statement, Use, memoized_by_word
from ratchet_gate.python.text.search import folded
from ratchet_gate.sources import Sources

_TOP_LEVEL_DEF = re.compile(rb"def(?<!  def)(?<!\tdef)(?<![ \t]async def)[ \t\\][\s\\]*([^\s(\[]+)")
# All that an import statement names.
IMPORT = re.compile(rb"(?:from|import)\b(?:\\\r?\n|[^\n(])*(?:\((?:#.*|[^)#])*)?")

Index = Mapping[Hashable, Sequence[Position]]  # the units that share each key, untouched ones first


def normalised(name: str) -> str:
    """`formatDuration` and `_format_duration` are one name."""
    return name.replace("_", "").lower()


class Codebase:
    def __init__(self, sources: Sources, texts: Texts) -> None:
        self.sources = sources
        self.snapshot = sources.snapshot
        self.texts = texts
        self.locations = Locations(sources)
        self.faults: set[Fault] = set()
        self.index: Index | None = None  # without one, copies are searched for
        self.modules = Modules(self.snapshot, self.faults)
        self.memo: dict[object, Any] = {}  # it outlives the modules, so it holds no statement
        self._is_source: dict[str, bool] = {}

    @property
    def files(self) -> list[str]:
        """Every Python file. All of them count as evidence."""
        return self.snapshot.python_files

    @cached_property
    def other_files(self) -> OtherFiles:
        return OtherFiles(self.snapshot)

    @cached_property
    def searchable(self) -> dict[str, bytes]:
        files = self.snapshot.files
        return {path: self.texts.main[files[path]] for path in self.texts.main_files(self.snapshot)}

    def is_source(self, path: str) -> bool:
        """Whether it gets findings and may be offered for reuse."""
        if path not in self._is_source:
            self._sort_out([path])
        return self._is_source[path]

    def sources_among(self, candidates: Iterable[str]) -> dict[str, bytes]:
        python = self.snapshot.python_among(list(filter(self.texts.is_main, candidates)))
        return self.sources.among(python, with_tests=True)

    def module(self, path: str) -> Module:
        return self.modules.of(path)

    def units_in(self, files: Iterable[str]) -> Iterator[Statement]:
        for path in files:
            yield from self.module(path).units

    def statement_at(self, position: Position) -> Statement:
        path, number = position
        return self.module(path).statements[number]

    def uses(self, word: str, files: Iterable[str] | None = None) -> Iterator[Use]:
        """Each place where a name stands, whatever it means there. Tests count too."""
        for path in self.files_mentioning(word) if files is None else files:
            yield from self.module(path).uses(word)

    def uses_like(self, pattern: str, word: str) -> Iterator[Use]:
        """Like `uses`, but only in the files that `matching` chooses."""
        return self.uses(word, self.matching(pattern, word, self.files_mentioning(word)))

    def source_uses(self, word: str) -> Iterator[Use]:
        return self.uses(word, self.sources_mentioning(word))

    @memoized_by_word
    def is_in_unreadable_file(self, word: str) -> bool:
        return not all(map(self.modules.is_readable, self.files_mentioning(word)))

    # All that follows goes by bytes.

    @memoized_by_word
    def sources_mentioning(self, word: str) -> list[str]:
        files = self._main_files_mentioning(word)
        self._sort_out(files)
        return list(filter(self.is_source, files))

    def files_mentioning(self, word: str) -> Iterator[str]:
        """Source comes first: it often settles a question before the tests have to be read."""
        yield from self.sources_mentioning(word)
        for path in self._main_files_mentioning(word):
            if not self.is_source(path):
                yield path
        for path in self._paths_of(self.texts.in_others.files_with(word)):
            if path not in self.searchable:
                yield path

    @memoized_by_word
    def files_naming(self, word: str) -> frozenset[str]:
        return frozenset(self.files_mentioning(word))

    def content(self, path: str) -> bytes:
        return self.texts.content(self.snapshot.files[path])

    def matching(self, pattern: str, word: str, files: Iterable[str]) -> Iterator[str]:
        """Those of the files whose text has a match of a pattern, in which `WORD` is the word."""
        search = None
        for path in files:
            search = search or re.compile(_filled(pattern, word)).search  # often there are none
            if search(self.content(path)):
                yield path

    def has_in(self, pattern: re.Pattern[bytes], name: str, path: str) -> bool:
        """Whether some match of a pattern in a file holds a name, or a star."""
        words = self.texts.words_in(pattern, self.snapshot.files[path])
        return f" {folded(name).decode()} " in words

    def naming_in(self, pattern: re.Pattern[bytes], name: str) -> Iterator[str]:
        return (path for path in self.files_mentioning(name) if self.has_in(pattern, name, path))

    def files_that_may_hold(self, words: Iterable[str]) -> list[str]:
        """Of the searchable ones. This is quicker than a search for each word, and less sure."""
        blobs = self.texts.in_main.may_hold_all(words)
        return [path for path in self._paths_of(blobs) if path in self.searchable]

    def pieces(self, path: str) -> list[bytes]:
        return self.texts.pieces(self.snapshot.files[path])

    def files_defining(self, name: str) -> Iterable[str]:
        """Those that may have a module-level function of this name, in any spelling."""
        return self._files_by_function.get(normalised(folded(name).decode()), ())

    def _sort_out(self, files: Iterable[str]) -> None:
        """Finds out which are source, in one go."""
        unknown = [path for path in files if path not in self._is_source]
        sources = self.sources_among(unknown) if unknown else {}
        self._is_source |= {path: path in sources for path in unknown}

    def _main_files_mentioning(self, word: str) -> list[str]:
        found = self._paths_of(self.texts.in_main.files_with(word))
        return [path for path in found if path in self.searchable]

    def _paths_of(self, blobs: Iterable[str]) -> list[str]:
        return sorted(path for blob in blobs for path in self._paths_by_blob.get(blob, ()))

    @cached_property
    def _paths_by_blob(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.files:
            found[self.snapshot.files[path]].append(path)
        return found

    @cached_property
    def _files_by_function(self) -> dict[str, dict[str, None]]:
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for path, data in self.searchable.items():
            for name in _TOP_LEVEL_DEF.findall(data):
                found[normalised(name.decode(errors="replace"))][path] = None
        return found


def _filled(pattern: str, word: str) -> bytes:
    return pattern.encode().replace(b"WORD", re.escape(folded(word)))
