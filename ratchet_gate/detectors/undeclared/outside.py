"""An import of a package that is new to the project, and that nothing declares."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ratchet_gate import paths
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
_ANY_LATER = (4, 0)
_MAY_BE_MODULE = (".py", ".pyi", ".pyx", ".so", ".proto")
_ADVICE = (
    "Use the standard library or a dependency that the project has. If it is needed, find the "
    "package's name in its own documentation, and declare that."
)


class Outside:
    def __init__(self, change: Change, before: Facts, after: Facts) -> None:
        self._change = change
        self._before = before
        self._after = after
        self._told: set[tuple[str, str]] = set()  # once in each file is enough

    def on_import(self, line: Statement) -> Iterator[Hit]:
        """One under a condition may be for another platform, or only for types."""
        conditions = [
            each for each in line.ancestors() if each.kind in ("if", "elif", "else", "case")
        ]
        if any("__name__" not in each.own_uses for each in conditions):
            return
        for name in dict.fromkeys(each.path[0] for each in line.imports if not each.level):
            if (name, line.path) in self._told:
                continue
            if self._is_news(name, line) and not self._provided.has(name, line.path):
                self._told.add((name, line.path))
                yield self._hit(name, line)

    def has_namesake(self, name: str) -> bool:
        return is_standard(name) or self._provided.has_namesake(name)

    def _is_news(self, name: str, line: Statement) -> bool:
        if is_standard(name, _ANY_LATER) or name == "pip" or self._is_own(name, line):
            return False
        if is_standard(name, self._after.projects.lowest_python(line.path)):
            return False
        quoting = [use.line for use in line.module.uses(name) if use.is_string]
        if any(each.names_any("find_spec", "importorskip") for each in quoting):
            return False
        if self._was_imported(name) or not self._provided.is_known:
            return False
        is_built_here = name.lower().replace("_", "-") in self._provided.own_packages
        return not is_built_here and not self._is_given_by_tox(name)

    def _is_own(self, name: str, line: Statement) -> bool:
        """Tests, and code that sets `sys.path`, can reach a module that stands inside a package."""
        locations = self._after.codebase.locations
        if locations.called(name) or self._before.codebase.locations.called(name):
            return True
        stem = name.removesuffix("_grpc").removesuffix("_pb2")
        reaches_any = paths.is_test(line.path) or "sys.path" in line.module.text
        for path in self._change.after.files:
            if stem not in path or not path.endswith(_MAY_BE_MODULE):
                continue
            for location in (path.partition(".")[0], *paths.ancestors(path)):
                is_near = paths.is_within(line.path, paths.parent(location)) and path != line.path
                is_reached = reaches_any or is_near or not paths.is_python(path)
                if paths.name(location) == stem and is_reached:
                    return True
        return False

    def _is_given_by_tox(self, name: str) -> bool:
        from ratchet_gate.suite.settings import tools_of  # slow to load

        settings = tools_of(self._change.after).in_force("tox", "") or {}
        lists = [each for key, each in settings.items() if key.endswith("deps")]
        return any(name.lower() in item.lower() for each in lists for item in each.items())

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
        spare = self._provided.unimported(self._imported, line.path, self._change)
        if spare:
            message += f" But nothing seems to import {spare[0]}, which may provide it."
        elif self._provided.is_partly_read:
            message += " But a manifest was not fully read."
        grade = "heuristic" if spare or self._provided.is_partly_read else "likely"
        return Hit(grade, message, _ADVICE, digest(name), at=line, saves=0, symbol=name)

    @cached_property
    def _imported(self) -> set[str]:
        codebase = self._after.codebase
        found = (_FIRST_NAME.findall(data) for _, data in codebase.snapshot.stream(codebase.files))
        return {name.decode() for names in found for name in names}

    @cached_property
    def _provided(self) -> "Provided":
        from ratchet_gate.manifests.provided import Provided  # slow to load

        return Provided(self._after.codebase.sources)
