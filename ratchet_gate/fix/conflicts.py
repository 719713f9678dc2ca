"""Whether a fix would overwrite or break something that the check has not read."""

import os
import re
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.fix.unread import Content, Unread
from ratchet_gate.plan import Plan
from ratchet_gate.planning.safety import names, submodules

# A name may follow an escape, as in a notebook's "\n" or a URL's "%3A".
_WHOLE_WORD = r"{0}(?!\w)(?:(?<!\w{0})|(?<=\\[nrt]{0})|(?<=%\w\w{0}))"
_PATCHED = r"""\.{0}\s*=[^=]|(?:patch|setattr).*\b{0}["']"""
_LOOKED_INTO = r"\b(?:getattr|vars|dir|getmembers)\(\s*(?:\w+\.)*{0}\s*[,)]|\b{0}\.__dict__"
_MAIN_IN_PICKLE = re.compile(rb"__main__[\n\x94]")
_TAKEN_FROM = r"{0}(?:[.:]{1}\b|\s+as\s|\s+import\s+(?:\*|(?:\([^)]*|.*)\b{1}\b))|%run .*{0}"


class Conflicts:
    def __init__(self, unread: Unread) -> None:
        self._unread = unread

    def with_plan(self, plan: Plan) -> str:
        """Why a plan must be left out. Empty if it need not."""
        if self._unread.gap:
            return self._unread.gap
        positions = [*(step.position for step in plan.steps), *plan.kept]
        for path in [*(path for path, _ in positions), *plan.loaded]:
            if path in self._unread.set_aside:
                return f"{path} has unstaged edits"
            if path not in self._unread.as_checked:
                return f"{path} is not on disk as it was checked"
        # A file that is staged with its fix loses its committed lines too.
        edited = {step.position[0] for step in plan.steps}
        contents = self._unread.contents
        committed = [each for path, each in self._unread.committed.items() if path not in edited]
        for name in plan.names:
            if holder := _naming(name, contents) or _naming(name, committed):
                return f"{holder} names `{name}`"
            if names.starts_with_any(name, self._starts):
                return f"Python that was not checked may put `{name}` together"
        for name in plan.unpatched:
            if holder := _matching(contents, _PATCHED, name):
                return f"{holder} may replace `{name}`"
        for path in sorted(edited) if plan.names else ():
            if holder := _matching(contents, _LOOKED_INTO, paths.module_name(path)):
                return f"{holder} looks names up in {path}"
        return ""

    def with_import(self, path: str, name: str) -> bool:
        """Whether anything may rely on a module's import of a name."""
        if self._lacks_submodule_import:
            return True
        contents = self._unread.contents
        if _matching(contents, _TAKEN_FROM, paths.module_name(path), name):
            return True
        if _matching(contents, r":{0}\.\w", name):  # as in YAML's `!!python/name:statistics.mean`
            return True
        # A pickle has `__main__` for whichever script made it.
        pickles = [(label, data) for label, data in contents if _MAIN_IN_PICKLE.search(data)]
        return bool(_naming(name, pickles))

    @cached_property
    def _starts(self) -> set[bytes]:
        return names.starts_in(data for data in self._unread.python if b"getattr" in data)

    @cached_property
    def _lacks_submodule_import(self) -> bool:
        return any(map(submodules.lacks_import, self._unread.python))


def _naming(name: str, contents: list[Content]) -> str:
    """In binary data, such as a pickle, any byte may stand beside a name."""
    encoded = [name.encode(each) for each in ("utf-8", "utf-16-le", "utf-16-be")]
    for label, data in contents:
        if b"\0" in data and any(each in data for each in encoded):
            return label
    return _matching(contents, _WHOLE_WORD, name)


def _matching(contents: list[Content], pattern: str, *words: str) -> str:
    needle = os.fsencode(words[0])
    filled = os.fsencode(pattern.format(*map(re.escape, words)))
    for label, data in contents:
        if needle in data and re.search(filled, data):
            return label
    return ""
