"""The Python files of one snapshot: searched as bytes, and outlined only when they can hold evidence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib.util import decode_source

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.layout import Layout
from ratchet_gate.python import narrow, syntax
from ratchet_gate.python.outline import Module, Statement
from ratchet_gate.python.shape import body_shape

_ENTRY_POINT = re.compile(rb"\w:(\w+)")
_TOP_LEVEL_DEF = re.compile(rb"def[ \t]+([^\s(\[]+)")


def normalised(name: str) -> str:
    """`formatDuration` and `_format_duration` are one name."""
    return name.replace("_", "").lower()


class Codebase:
    def __init__(self, layout: Layout, *, scan_tests: bool) -> None:
        self.layout = layout
        self.scan_tests = scan_tests
        self.skipped: dict[str, str] = {}  # the first reason for each path
        self._modules: dict[str, Module] = {}
        self._by_sketch: defaultdict[str, list[Statement]] = defaultdict(list)

    @cached_property
    def files(self) -> list[str]:
        """Every Python file. All of them count as evidence."""
        return [path for path in self.layout.snapshot.files if paths.is_python(path)]

    @cached_property
    def sources(self) -> dict[str, bytes]:
        """The files that get findings and may be offered for reuse."""
        return self.sources_among(self.files)

    def sources_among(self, candidates: Iterable[str]) -> dict[str, bytes]:
        return self.layout.sources(filter(paths.is_python, candidates), with_tests=self.scan_tests)

    def module(self, path: str) -> Module:
        """A file's outline. One that cannot be read is recorded as skipped, and is empty."""
        if path not in self._modules:
            try:
                self._modules[path] = _outline(path, self.layout.snapshot.read(path))
            except UnreadableError as error:
                self.skipped.setdefault(path, str(error))
                self._modules[path] = Module(path, "")
        return self._modules[path]

    def can_parse(self, statement: Statement, *, whole: bool) -> bool:
        """For evidence: a broken statement elsewhere is recorded, and must not cost a finding here."""
        try:
            syntax.parse(statement) if whole else syntax.parse_line(statement)
        except UnreadableError as error:
            self.skipped.setdefault(statement.path, f"not used as evidence: {error}")
            return False
        return True

    def modules_mentioning(self, word: str, *, sources_only: bool = False) -> Iterator[Module]:
        """Source first: it often settles a question before the tests have to be read."""
        yield from (self.module(path) for path, data in self.sources.items() if narrow.may_mention(data, word))
        if not sources_only:
            others = self._other_files.items()
            yield from (self.module(path) for path, data in others if narrow.may_mention(data, word))

    def lines_mentioning(self, word: str) -> Iterator[Statement]:
        """Logical lines that hold a word and can be parsed, docstrings aside."""
        for module in self.modules_mentioning(word):
            lines = (line for line in module.mentioning(word) if not line.is_docstring)
            yield from (line for line in lines if self.can_parse(line, whole=False))

    def is_published(self, name: str) -> bool:
        """Whether the manual names it, or a project file gives it as an entry point."""
        word = re.compile(rb"\b" + re.escape(name.encode()) + rb"\b")
        return any(name.encode() in page and word.search(page) for page in self._published)

    def namesakes(self, function: Statement) -> list[Statement]:
        """The other module-level functions in source whose name is the same but for its spelling."""
        name = normalised(function.name)
        others = [path for path in self._paths_by_function.get(name, ()) if path != function.path]
        units = (unit for path in [function.path, *others] for unit in self.module(path).units)
        functions = (unit for unit in units if unit.keyword == "def" and not unit.parent)
        return [other for other in functions if other is not function and normalised(other.name) == name]

    def lookalikes(self, function: Statement) -> list[Statement]:
        """The other functions and methods in source that may have this one's body."""
        if self._unsketched:
            may_hold_copy = narrow.copy_test(function, body_shape(function).identifiers)
            modules = [self.module(path) for path, data in self._unsketched.items() if may_hold_copy(data)]
            self.sketch_files(module.path for module in modules if narrow.may_hold_sketch(module, function))
        sketched_alike = self._by_sketch[narrow.sketch(function)]
        return [
            other for other in sketched_alike if other is not function and narrow.may_call_the_same(function, other)
        ]

    def sketch_files(self, wanted: Iterable[str]) -> None:
        """Index these sources for `lookalikes`. With all of them indexed, it has nothing to parse or search."""
        for path in wanted:
            if self._unsketched.pop(path, None) is not None:
                for unit in self.module(path).units:
                    if unit.keyword == "def":
                        self._by_sketch[narrow.sketch(unit)].append(unit)

    @cached_property
    def _unsketched(self) -> dict[str, bytes]:
        return dict(self.sources)

    @cached_property
    def _other_files(self) -> dict[str, bytes]:
        return self.layout.snapshot.load(path for path in self.files if path not in self.sources)

    @cached_property
    def _published(self) -> list[bytes]:
        snapshot = self.layout.snapshot
        pages = snapshot.load(p for p in snapshot.files if paths.is_manual(p) and not p.startswith(".ratchet/"))
        projects = snapshot.load(p for p in snapshot.files if paths.name(p) in ("pyproject.toml", "setup.cfg"))
        return [*pages.values(), *(name for data in projects.values() for name in _ENTRY_POINT.findall(data))]

    @cached_property
    def _paths_by_function(self) -> dict[str, dict[str, None]]:
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for path, data in self.sources.items():
            for match in _TOP_LEVEL_DEF.finditer(data):
                is_indented = data.endswith((b"  ", b"\t", b" async "), 0, match.start())
                if not is_indented:
                    found[normalised(match[1].decode(errors="replace"))][path] = None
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
