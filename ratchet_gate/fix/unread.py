"""What the check has not read, and what no fix may therefore overwrite or break."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ratchet_gate import paths
from ratchet_gate.detectors.safety import names
from ratchet_gate.detectors.safety.imports import takes_module_for_granted
from ratchet_gate.errors import UnreadableError
from ratchet_gate.fix import disk
from ratchet_gate.fix.set_aside import edits_set_aside
from ratchet_gate.git.change import Snapshot
from ratchet_gate.plan import Plan

_MOST_FILES = 100_000
_MOST_MEGABYTES = 500
_EDIT = "an unstaged edit"
# A name may follow an escape, as in a notebook's "\n" or a URL's "%3A".
_WHOLE_WORD = r"{0}(?!\w)(?:(?<!\w{0})|(?<=\\[nrt]{0})|(?<=%\w\w{0}))"
_PATCHED = r"""\.{0}\s*=[^=]|(?:patch|setattr).*\b{0}["']"""
_LOOKED_INTO = r"\b(?:getattr|vars|dir|getmembers)\(\s*(?:\w+\.)*{0}\s*[,)]|\b{0}\.__dict__"
_PICKLE_NAME = re.compile(r"(?i)\.(pkl|pickle|joblib)\b")
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x78", b"\x28\xb5\x2f\xfd")  # how they start
_MAIN_IN_PICKLE = re.compile(rb"__main__[\n\x94]")
_TAKEN_FROM = r"{0}(?:[.:]{1}\b|\s+as\s|\s+import\s+(?:\*|(?:\([^)]*|.*)\b{1}\b))"

_Content = tuple[str, bytes]  # with what a note calls it


class Unread:
    """Everything but the Python that is on disk just as it was checked."""

    def __init__(self, checked: Snapshot, *, takes_risks: bool) -> None:
        self._checked = checked
        self._repository = checked.repository
        self._takes_risks = takes_risks
        self._as_checked: set[str] = set()
        self._set_aside: set[str] = set()
        self._contents: list[_Content] = []
        self._committed: dict[str, _Content] = {}  # by path
        self._gap = ""  # why the search cannot be whole
        try:
            for edits in edits_set_aside(self._repository):
                self._set_aside.update(edits.paths)
                self._contents.append((_EDIT, edits.patch))
            self._contents += self._on_disk()
            self._contents += self._checked_but_not_on_disk()
            self._read_index()
        except UnreadableError as error:
            self._gap = str(error)

    def conflict(self, plan: Plan) -> str:
        """Why a plan must be left out. Empty if it need not."""
        if self._gap:
            return self._gap
        positions = [*(step.position for step in plan.steps), *plan.kept]
        for path in [*(path for path, _ in positions), *plan.loaded]:
            if path in self._set_aside:
                return f"{path} has unstaged edits"
            if path not in self._as_checked:
                return f"{path} is not on disk as it was checked"
        # A file that is staged with its fix loses its committed lines too.
        edited = {step.position[0] for step in plan.steps}
        committed = [content for path, content in self._committed.items() if path not in edited]
        for name in plan.names:
            if holder := _naming(name, self._contents) or _naming(name, committed):
                return f"{holder} names `{name}`"
            if names.starts_with_any(name, self._starts):
                return f"Python that was not checked may put `{name}` together"
        for name in plan.unpatched:
            if holder := _matching(self._contents, _PATCHED, name):
                return f"{holder} may replace `{name}`"
        for path in sorted(edited) if plan.names else ():
            if holder := _matching(self._contents, _LOOKED_INTO, paths.module_name(path)):
                return f"{holder} looks names up in {path}"
        return ""

    def takes_from(self, path: str, name: str) -> bool:
        """Whether anything may rely on a module's import of a name."""
        if self._takes_module_for_granted:
            return True
        if _matching(self._contents, _TAKEN_FROM, paths.module_name(path), name):
            return True
        # A pickle has `__main__` for whichever script made it.
        pickles = [(label, data) for label, data in self._contents if _MAIN_IN_PICKLE.search(data)]
        return bool(_naming(name, pickles))

    @cached_property
    def _starts(self) -> set[bytes]:
        return names.starts_in(data for data in self._python if b"getattr" in data)

    @cached_property
    def _takes_module_for_granted(self) -> bool:
        return any(map(takes_module_for_granted, self._python))

    @property
    def _python(self) -> list[bytes]:
        return [data for label, data in self._contents if label == _EDIT or paths.is_python(label)]

    def _on_disk(self) -> Iterator[_Content]:
        """The smallest come first, so that a limit cuts off the least."""
        files = dict(islice(disk.files_on_disk(self._repository, self._miss), _MOST_FILES + 1))
        if len(files) > _MOST_FILES:
            self._miss(f"the tree has over {_MOST_FILES:,} files")
        python = self._checked.load(self._checked.python_files)
        room = _MOST_MEGABYTES * 1_000_000
        for path in sorted(files, key=files.__getitem__):
            room -= files[path]
            if room < 0:
                self._miss(f"with {path}, the tree has over {_MOST_MEGABYTES} MB")
                return
            try:
                data = (self._repository.root / path).read_bytes()
            except OSError:
                self._miss(f"{path} cannot be read")
                continue
            if _PICKLE_NAME.search(path) and data.startswith(_COMPRESSED):
                self._miss(f"{path} is a compressed pickle")
            if path in python and _is_same_source(data, python[path]):
                self._as_checked.add(path)
            else:
                yield path, data

    def _miss(self, cause: str) -> None:
        if not self._takes_risks:
            raise UnreadableError(f"{cause}, so a use may be missed, which makes it unsafe")

    def _checked_but_not_on_disk(self) -> Iterator[_Content]:
        """As after an unstaged edit, or in a sparse checkout."""
        edited = self._repository.edited_since(self._checked.tree)
        others = self._checked.files.keys() - self._checked.python_files
        wanted = []
        for path in sorted(others):
            is_missing = not os.path.lexists(self._repository.root / path)
            if (path in edited or is_missing) and not disk.is_passed_over(path):
                wanted.append(path)
        return self._checked.stream(wanted)

    def _read_index(self) -> None:
        """The lines that the next commit would have, though the check has not seen them."""
        head = self._repository.commit("HEAD")
        committed = Snapshot(self._repository, head).files if head else {}
        staged = {}
        for path, blob in self._repository.staged_blobs.items():
            if blob != self._checked.files.get(path) and not disk.is_passed_over(path):
                staged[path] = blob
        for path, data in zip(staged, self._repository.blobs.read(staged.values()), strict=True):
            lines = Counter(data.splitlines()) - Counter(self._checked.read(path).splitlines())
            content = (f"the staged version of {path}", b"\n".join(lines))
            if staged[path] == committed.get(path):
                self._committed[path] = content
            else:
                self._contents.append(content)


def _naming(name: str, contents: list[_Content]) -> str:
    """In binary data, such as a pickle, any byte may stand beside a name."""
    spellings = [name.encode(each) for each in ("utf-8", "utf-16-le", "utf-16-be")]
    for label, data in contents:
        if b"\0" in data and any(spelling in data for spelling in spellings):
            return label
    return _matching(contents, _WHOLE_WORD, name)


def _matching(contents: list[_Content], pattern: str, *words: str) -> str:
    needle = os.fsencode(words[0])
    filled = os.fsencode(pattern.format(*map(re.escape, words)))
    for label, data in contents:
        if needle in data and re.search(filled, data):
            return label
    return ""


def _is_same_source(on_disk: bytes, checked: bytes) -> bool:
    """Git may have converted its line ends. The model finds no name in UTF-16."""
    if b"\0" in on_disk:
        return False
    return on_disk == checked or on_disk.splitlines() == checked.splitlines()
