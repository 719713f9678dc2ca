"""An import of a package that is new to the project, and that nothing declares."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ratchet_gate.detectors.model import Hit
from ratchet_gate.git.change import Change
from ratchet_gate.python.facts.codebase import IMPORT
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.standard import is_standard
from ratchet_gate.python.model import Statement
from ratchet_gate.result import digest

if TYPE_CHECKING:
    from ratchet_gate.manifests.provided import Provided

_FIRST_NAME = re.compile(rb"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)")
_ADVICE = (
    "Use the standard library or a dependency that the project has. If it is needed, find the "
    "package's name in its own documentation, and declare that."
)


class Outside:
    def __init__(self, change: Change, before: Facts, after: Facts) -> None:
        self._change = change
        self._before = before
        self._after = after

    def on_import(self, line: Statement) -> Iterator[Hit]:
        """One under a condition may be for another platform, or only for types."""
        if any(header.kind in ("if", "elif", "else", "case") for header in line.ancestors()):
            return
        for name in dict.fromkeys(each.path[0] for each in line.imports if not each.level):
            if self._is_news(name, line) and not self.is_declared(name, line.path):
                yield self._hit(name, line)

    def is_declared(self, name: str, path: str) -> bool:
        return self._provided.has(name, path)

    def _is_news(self, name: str, line: Statement) -> bool:
        if is_standard(name, (9, 9)) or is_standard(
            name, self._after.projects.lowest_python(line.path)
        ):
            return False
        if name in self._own_names or name == "pip" or self._was_imported(name):
            return False
        # As in `find_spec("numpy")` or `importorskip("numpy")`.
        is_probed = any(
            use.is_string and use.line.names_any("find_spec", "importorskip")
            for use in line.module.uses(name)
        )
        return not is_probed and self._provided.is_known

    def _was_imported(self, name: str) -> bool:
        codebase = self._before.codebase
        plainly = rb"(?m)^(?:from|import) +%b\b" % re.escape(name.encode())
        for path in codebase.naming_in(IMPORT, name):
            if re.search(plainly, codebase.content(path)):
                return True
            for line in codebase.module(path).near(name):
                if any(each.path[:1] == (name,) and not each.level for each in line.imports):
                    return True
        return False

    def _hit(self, name: str, line: Statement) -> Hit:
        message = f"`{name}` is new to the project, and no manifest or lock file declares it."
        spare = self._provided.unimported(self._imported, self._change)
        if spare:
            message += f" But nothing seems to import {spare[0]}, which may provide it."
        grade = "heuristic" if spare or self._provided.is_partly_read else "likely"
        return Hit(grade, message, _ADVICE, digest(name), at=line, saves=0, symbol=name)

    @cached_property
    def _own_names(self) -> set[str]:
        """Of any module or folder, on either side: `sys.path` can be set to reach each."""
        files = {*self._change.before.python_files, *self._change.after.files}
        code = (path for path in files if path.endswith((".py", ".pyi", ".pyx", ".so", ".proto")))
        names = {part.partition(".")[0] for path in code for part in path.split("/")}
        return names | {f"{name}_pb2{rest}" for name in names for rest in ("", "_grpc")}

    @cached_property
    def _imported(self) -> set[str]:
        codebase = self._after.codebase
        found = (_FIRST_NAME.findall(data) for _, data in codebase.snapshot.stream(codebase.files))
        return {name.decode() for names in found for name in names}

    @cached_property
    def _provided(self) -> "Provided":
        from ratchet_gate.manifests.provided import Provided  # slow to load

        return Provided(self._after.codebase.sources)
