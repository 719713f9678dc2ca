"""What the files that are not Python say of Python's names: templates, settings and the manual."""

import re
from collections.abc import Iterator
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.git.change import Snapshot
from ratchet_gate.python.text.search import WordSearch

_ENTRY_POINT = re.compile(rb"[\w\x80-\xff]:([\w\x80-\xff]+)")  # package.module:name
_PLANS = re.compile(r"/(plans?|specs|adrs?|proposals|research|archive)/")  # they promise nothing
_AS_CODE = rb"WORD(?:(?<=[`.:]WORD)\b|[`(])"
# A sentence has a plain word on each side of it, or a hyphen.
_OUTSIDE_PROSE = rb"WORD(?<![\w-]WORD)(?![\w-])(?:(?<![a-z] WORD)|(?![,.]? [a-zA-Z]))"


class OtherFiles:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # A baseline names what it accepts, and that is no use of it.
        self._files = [path for path in snapshot.files if not path.startswith(".ratchet/")]

    def is_published(self, name: str) -> bool:
        """Whether the manual names it, or a project file gives it as an entry point."""
        if name.encode() in self._entry_points:
            return True
        return self._in_manual.has(name)

    def pages_with(self, word: str) -> Iterator[bytes]:
        """The pages of the manual that hold a whole word."""
        for _, page in self._snapshot.stream(self._in_manual.files_with(word)):
            yield page

    def shows_as_code(self, name: str) -> bool:
        """Whether the manual has it, other than as a word of a sentence."""
        return name.encode() in self._entry_points or _has(name, _AS_CODE, self.pages_with(name))

    def may_use(self, name: str) -> bool:
        """Whether a template, setting or script has it, other than as a word of a sentence."""
        return _has(name, _OUTSIDE_PROSE, self.settings_with(name))

    def settings_with(self, word: str) -> Iterator[bytes]:
        """The templates, settings and code in other languages that hold a whole word."""
        for _, data in self._snapshot.stream(self._in_settings.files_with(word)):
            yield data

    @cached_property
    def _in_manual(self) -> WordSearch:
        pages = [each for each in filter(paths.is_manual, self._files) if not _PLANS.search(each)]
        return WordSearch(pages, self._snapshot.stream, is_code=False)

    @cached_property
    def _in_settings(self) -> WordSearch:
        python = set(self._snapshot.python_files)
        files = [
            each for each in self._files if each not in python and paths.may_refer_to_python(each)
        ]
        small = self._snapshot.no_larger_than(paths.most_evidence_bytes, files)
        return WordSearch(small, self._snapshot.stream, is_code=False)

    @cached_property
    def _entry_points(self) -> set[bytes]:
        names = set()
        for path in self._files:
            if paths.name(path) in ("pyproject.toml", "setup.cfg"):
                names.update(_ENTRY_POINT.findall(self._snapshot.read(path)))
        return names


def _has(name: str, pattern: bytes, texts: Iterator[bytes]) -> bool:
    """The texts hold the name. Only one that is a plain word must also fit the pattern."""
    if "_" in name or not name.islower():
        return any(texts)
    filled = pattern.replace(b"WORD", re.escape(name.encode()))
    return any(re.search(filled, text) for text in texts)
