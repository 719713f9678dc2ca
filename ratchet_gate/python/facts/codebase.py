"""The Python files of one snapshot: searched as bytes, and outlined only when they can hold evidence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib.util import decode_source
from itertools import filterfalse

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.facts.faults import Fault
from ratchet_gate.python.facts.locations import Locations
from ratchet_gate.python.text.outline import Module, Position, Statement
from ratchet_gate.sources import Sources

_ENTRY_POINT = re.compile(rb"\w:(\w+)")
_TOP_LEVEL_DEF = re.compile(rb"def(?<!  def)(?<!\tdef)(?<![ \t]async def)[ \t]+([^\s(\[]+)")
_MAX_OUTLINED = (
    6_000_000  # characters; their outlines and trees take about thirty times as many bytes
)

Index = Mapping[str, Sequence[Position]]


def normalised(name: str) -> str:
    """`formatDuration` and `_format_duration` are one name."""
    return name.replace("_", "").lower()


class Codebase:
    def __init__(self, layout: Sources, *, scan_tests: bool) -> None:
        self.layout = layout
        self.scan_tests = scan_tests
        self.locations = Locations(layout)
        self.faults: set[Fault] = set()
        self.index: Index | None = (
            None  # the functions that share a copy key; without it, `lookalikes` searches
        )
        self._modules: dict[str, Module] = {}
        self._searches: dict[tuple[str, bool], list[str]] = {}
        self._is_source: dict[str, bool] = {}

    @property
    def files(self) -> list[str]:
        """Every Python file. All of them count as evidence."""
        return self.layout.snapshot.python_files

    def is_source(self, path: str) -> bool:
        """Whether it gets findings and may be offered for reuse."""
        if path not in self._is_source:
            self._is_source[path] = bool(self.sources_among([path]))
        return self._is_source[path]

    def sources_among(self, candidates: Iterable[str]) -> dict[str, bytes]:
        return self.layout.among(filter(paths.is_python, candidates), with_tests=self.scan_tests)

    def module(self, path: str) -> Module:
        """A file's outline. One that cannot be read is recorded as a fault, and is empty."""
        if path not in self._modules:
            try:
                self._modules[path] = _outline(path, self.layout.snapshot.read(path))
            except UnreadableError as error:
                self.faults.add(Fault(path, str(error)))
                self._modules[path] = Module(path, "")
        return self._modules[path]

    def statement_at(self, position: Position) -> Statement:
        path, start = position
        return self.module(path).statement_at(start)

    def forget_if_large(self) -> bool:
        """Drop the outlines. No statement from before may be compared with one from after."""
        if is_large := sum(len(module.text) for module in self._modules.values()) > _MAX_OUTLINED:
            self._modules.clear()
        return is_large

    def can_parse(self, statement: Statement, *, whole: bool) -> bool:
        """For evidence: a broken statement elsewhere is recorded, and must not cost a finding here."""
        try:
            syntax.parse(statement) if whole else syntax.parse_line(statement)
        except UnreadableError as error:
            self.faults.add(Fault(statement.path, str(error), is_in_evidence=True))
            return False
        return True

    def modules_mentioning(self, word: str, *, sources_only: bool = False) -> Iterator[Module]:
        """Source first: it often settles a question before the tests have to be read."""
        found = self._search(word, in_tests=False)
        yield from map(self.module, filter(self.is_source, found))
        if not sources_only:
            yield from map(
                self.module,
                (*filterfalse(self.is_source, found), *self._search(word, in_tests=True)),
            )

    def lines_mentioning(self, word: str) -> Iterator[Statement]:
        """Logical lines that hold a word and can be parsed, docstrings aside."""
        for module in self.modules_mentioning(word):
            lines = (line for line in module.mentioning(word) if not line.is_docstring)
            yield from (line for line in lines if self.can_parse(line, whole=False))

    def is_published(self, name: str) -> bool:
        """Whether the manual names it, or a project file gives it as an entry point."""
        word = re.compile(rb"\b" + re.escape(name.encode()) + rb"\b")
        pages = (page for _, page in self.layout.snapshot.stream(self._manual))
        return name.encode() in self._entry_points or any(
            name.encode() in page and word.search(page) for page in pages
        )

    def namesakes(self, function: Statement) -> list[Statement]:
        """The other module-level functions in source whose name is the same but for its spelling."""
        name = normalised(function.name)
        others = [path for path in self._paths_by_function.get(name, ()) if path != function.path]
        functions = self._other_functions(function, others)
        return [other for other in functions if not other.parent and normalised(other.name) == name]

    def lookalikes(self, function: Statement) -> list[Statement]:
        """The other functions and methods in source that may have this one's body."""
        if self.index is not None:
            positions = self.index.get(narrow.copy_key(function), ())
            return [self.statement_at(other) for other in positions if other != function.position]
        others = narrow.may_hold_copy(self._searchable, function)
        return narrow.likely_copies(self._other_functions(function, others), function)

    def _other_functions(self, function: Statement, files: Iterable[str]) -> Iterator[Statement]:
        """Those of its own file, and of the sources among these others."""
        units = (
            unit
            for path in [function.path, *filter(self.is_source, files)]
            for unit in self.module(path).units
        )
        return (unit for unit in units if unit.keyword == "def" and unit is not function)

    def _search(self, word: str, *, in_tests: bool) -> list[str]:
        if (word, in_tests) not in self._searches:
            tests = (path for path in self.files if path not in self._searchable)
            files = self.layout.snapshot.stream(tests) if in_tests else self._searchable.items()
            self._searches[word, in_tests] = narrow.may_mention(files, word)
        return self._searches[word, in_tests]

    @cached_property
    def _searchable(self) -> dict[str, bytes]:
        """The sources, and a few more: telling them apart is put off until a search finds something."""
        snapshot = self.layout.snapshot
        return snapshot.load(self.files if self.scan_tests else snapshot.python_without_tests)

    @cached_property
    def _manual(self) -> list[str]:
        return [
            path
            for path in self.layout.snapshot.files
            if paths.is_manual(path) and not path.startswith(".ratchet/")
        ]

    @cached_property
    def _entry_points(self) -> set[bytes]:
        snapshot = self.layout.snapshot
        projects = snapshot.load(
            p for p in snapshot.files if paths.name(p) in ("pyproject.toml", "setup.cfg")
        )
        return {name for data in projects.values() for name in _ENTRY_POINT.findall(data)}

    @cached_property
    def _paths_by_function(self) -> dict[str, dict[str, None]]:
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for path, data in self._searchable.items():
            for name in _TOP_LEVEL_DEF.findall(data):
                found[normalised(name.decode(errors="replace"))][path] = None
        return found


def _outline(path: str, data: bytes) -> Module:
    require_readable_size(data)
    if b"\0" in data:
        raise UnreadableError("holds NUL bytes; Python source cannot be UTF-16 or binary")
    try:
        return Module(path, decode_source(data))
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError(f"cannot be decoded: {error}") from None
    except RecursionError:
        raise UnreadableError("nested too deeply to parse") from None
