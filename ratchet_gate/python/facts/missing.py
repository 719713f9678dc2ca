"""What an import asks of the project's own modules, and they do not have."""

import ast
import re
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.git.change import Snapshot
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Import, Module, Statement
from ratchet_gate.sources.generated import has_generated_header
from ratchet_gate.text import decode

_MAKES_MODULES = ("__path__", "modules", "meta_path", "exec")
_MAKES_NAMES = (*_MAKES_MODULES, "__getattr__", "globals", "locals", "vars", "global_enum")
_BUILD_FILES = re.compile(
    r"(?i)\.gitignore|pyproject\.toml|setup\.(py|cfg)|cargo\.toml|cmakelists\.txt|meson\.build"
    r"|makefile|(hatch_)?build\.py"
)
_SEEMS_BUILT = re.compile(r"_.*|.*_pb2(_grpc)?|.*generated.*")


class Missing(NamedTuple):
    location: str  # of the module or package that lacks it
    name: str
    is_module: bool  # as against a name that may be either

    @property
    def child(self) -> str:
        return paths.join(self.location, self.name)


def starts_of(imported: Import, module: Module, facts: Facts) -> list[str]:
    """The locations that its first name, or its dots, may stand for."""
    if imported.level:
        return paths.ancestors(module.path)[imported.level - 1 :][:1]
    return facts.codebase.locations.importable(imported.path[0], module.path)


def missing_in(imported: Import, line: Statement, facts: Facts) -> Missing | None:
    """None unless it is missing wherever the import may lead."""
    names = imported.path if imported.level else imported.path[1:]
    ends_in_name = isinstance(line.node, ast.ImportFrom) and imported.name != "*"
    starts = starts_of(imported, line.module, facts)
    locations = facts.codebase.locations
    project = facts.codebase.sources.project
    if starts and (own := project(line.path)) and project(f"{starts[0]}/") == own:
        del starts[1:]
    elif starts and not imported.level:
        starts += locations.called(imported.path[0])
    starts.sort(key=lambda start: not locations.file_at(start))  # a bare folder comes last
    found = [_missing_below(start, names, ends_in_name, facts) for start in dict.fromkeys(starts)]
    return found[0] if found and all(found) else None


def may_have(path: str, name: str, facts: Facts, seen: frozenset[str] = frozenset()) -> bool:
    """Whether a module binds a name, or may get it out of sight."""
    data = facts.codebase.content(path)
    plainly = rb"(?m)^(?:(?:async +)?def +|class +)?%b\b *[(:=\[]" % re.escape(name.encode())
    if name.startswith("__") or re.search(plainly, data) or has_generated_header(data):
        return True
    module = facts.codebase.module(path)
    if module.fault or module.scope.bindings(name) or _uses_any(module, _MAKES_NAMES):
        return True
    for star in module.star_imports:
        source = facts.codebase.locations.file_of(star.level, star.target, path)
        if not source or (source not in seen and may_have(source, name, facts, seen | {path})):
            return True
    return False


def may_be_built(missing: Missing, facts: Facts) -> bool:
    """Whether a module that git does not have may be compiled, generated or kept out of git."""
    snapshot = facts.codebase.snapshot
    if _SEEMS_BUILT.fullmatch(missing.name):
        return True
    above = {*paths.ancestors(missing.child)}
    files = [path for path in snapshot.files if paths.parent(path) in above]
    ignore_files = (path for path in files if path.endswith(".gitignore"))
    if any(_ignores(path, f"{missing.child}.py", snapshot) for path in ignore_files):
        return True
    word = re.compile(rb"[/.\n'\"]%b(?![\w-])" % re.escape(missing.name.encode()))
    building = snapshot.stream(path for path in files if _BUILD_FILES.fullmatch(paths.name(path)))
    return any(word.search(b"\n" + data) for _, data in building)


def _ignores(ignore_file: str, path: str, snapshot: Snapshot) -> bool:
    """Git itself would also ask the files of this clone and of its user."""
    import pathspec  # slow to load

    spec = pathspec.GitIgnoreSpec.from_lines(decode(snapshot.read(ignore_file)).splitlines())
    return spec.match_file(path.removeprefix(paths.parent(ignore_file)).lstrip("/"))


def _missing_below(
    location: str, names: tuple[str, ...], ends_in_name: bool, facts: Facts
) -> Missing | None:
    locations = facts.codebase.locations
    for number, name in enumerate(names, 1):
        missing = Missing(location, name, is_module=number < len(names) or not ends_in_name)
        if missing.child not in locations:
            return None if _is_made(missing, facts) or _is_no_python(missing, facts) else missing
        location = missing.child
    return None


def _is_made(missing: Missing, facts: Facts) -> bool:
    """Python never asks a package's `__getattr__` for a module."""
    file = facts.codebase.locations.file_at(missing.location)
    if not file:
        return False
    if not missing.is_module:
        return may_have(file, missing.name, facts)
    module = facts.codebase.module(file)
    is_bound = bool(module.scope.bindings(missing.name))
    return bool(module.fault) or is_bound or _uses_any(module, _MAKES_MODULES)


def _uses_any(module: Module, words: tuple[str, ...]) -> bool:
    for use in (use for word in words for use in module.uses(word)):
        is_its_own = use.name in ("globals", "modules", "meta_path") or not use.line.enclosing
        if is_its_own and (use.is_bare or use.names[:1] in (("sys",), ("enum",))):
            return True
    return False


def _is_no_python(missing: Missing, facts: Facts) -> bool:
    """Whether it, or the module that lacks it, is compiled, is a link, or is a folder of data."""
    snapshot = facts.codebase.snapshot
    stems = (f"{missing.child}.", f"{missing.location}.")
    others = (path for path in snapshot.files if path.startswith(stems))
    if any(path.endswith((".pyi", ".pyx", ".so", ".pyd", ".c", ".cpp", ".in")) for path in others):
        return True
    return snapshot.repository.has_path(snapshot.tree, [missing.child, f"{missing.child}.py"])
