"""Whether one module can import from another, and by which name."""

import re
import sys
from keyword import iskeyword

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError
from ratchet_gate.planning import hidden
from ratchet_gate.planning.names import require_one_value
from ratchet_gate.planning.steps import place
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.loading import Loaded
from ratchet_gate.python.facts.standard import ACTIVE_MODULES, FIRST_PYTHON
from ratchet_gate.python.model import Import, Module, Statement

_SHARED_NAMES = ("shared", "common", "shared_code")


def obstacle(user: Statement, home: Module, facts: Facts) -> str:
    """Why the module of `user` must not import `home`, as a clause. Empty if it may."""
    importer = user.module
    codebase = facts.codebase
    if not facts.can_reach(importer.path, home.path):
        return "the two are in separate projects"
    if not full_name(importer, home, facts):
        return f"no import can name {home.path} from here"
    needed = loading.loaded_by([home.path], importer.path, codebase)
    if importer.path in needed.files:
        return f"to import {home.path} here would make a cycle"
    loaded = loaded_after(user, facts)
    for path in needed.files:
        if path in loaded.files:
            continue
        if work := loading.work_on_import(codebase.module(path), facts):
            return f"to import {home.path} here would run {place(work)}"
    return ""


def safe_name(user: Statement, home: Module, facts: Facts) -> tuple[str, Loaded]:
    """What to write after `from`, and all that this loads. There must be no `obstacle`."""
    importer = user.module
    name = full_name(importer, home, facts)
    needed = loading.loaded_by([home.path], importer.path, facts.codebase)
    loaded = loaded_after(user, facts)
    if home.path in loaded.files:
        outside = set()
    elif loading.is_in_cycle(home, facts.codebase):
        raise DoubtError(f"make sure that {home.path}, which is in an import cycle, loads first")
    else:
        outside = _packages(needed.outside) - _packages(loaded.outside)
    for package in sorted(outside):
        if package in ACTIVE_MODULES:
            raise DoubtError(f"make sure that {importer.path} may load `{package}`")
        lowest = facts.projects.lowest_python(importer.path)
        if package not in FIRST_PYTHON or FIRST_PYTHON[package] > lowest:
            raise DoubtError(f"make sure that `{package}` is there wherever {importer.path} runs")
    for path in needed.files:
        if path not in loaded.files:
            require_constant_imports(facts.codebase.module(path), facts)
    relative = _relative_name(importer, home, facts)
    if relative and _deepest_level(importer):
        return relative, needed
    if _is_on_path(name, user, home, facts):
        return name, needed
    if relative and not importer.is_script and not _is_run_by_path(importer, facts):
        return relative, needed
    top = name.partition(".")[0]
    raise DoubtError(f"make sure that `{top}` can be imported wherever {importer.path} runs")


def full_name(importer: Module, home: Module, facts: Facts) -> str:
    """The absolute name by which one imports the other. Empty if there is none."""
    locations = facts.codebase.locations
    names = home.path.removesuffix(".py").removesuffix("/__init__").split("/")
    if paths.is_test(home.path) or names[-1] in ("__main__", "setup"):
        return ""
    if locations.top_package_file(importer.path) and not locations.top_package_file(home.path):
        is_on_path = bool(_imported_tops(_imports(importer), facts) & _tops_of(home.path))
        if not is_on_path:  # a package must not come to need a script
            return ""
    found = []
    for start in reversed(range(len(names))):
        tail = tuple(names[start:])
        if not tail[0].isidentifier() or iskeyword(tail[0]):
            break
        is_ours = locations.file_of(0, tail, importer.path) == home.path
        if is_ours and tail[0] not in sys.stdlib_module_names:
            found.append(".".join(tail))
    in_use = {each.target[0] for line in importer.import_lines for each in _absolute(line)}
    usual = [name for name in found if name.partition(".")[0] in in_use]
    return next(iter(usual + found), "")


def move_instead(target: Statement, user: Statement, reason: str, facts: Facts) -> str:
    home = shared_home(user.module, target.module, facts)
    return f"Move `{target.name}` to {home}, and use it in both places, since {reason}."


def shared_home(one: Module, other: Module, facts: Facts) -> str:
    """Where code that both need could live, in words."""
    if not facts.can_reach(one.path, other.path):
        return "a package that both depend on"
    locations = facts.codebase.locations
    folder = next(each for each in paths.ancestors(one.path) if paths.is_within(other.path, each))
    are_side_by_side = paths.parent(one.path) == paths.parent(other.path)
    free = [name for name in _SHARED_NAMES if paths.join(folder, name) not in locations]
    if free and (are_side_by_side or locations.top_package_file(paths.join(folder, "_"))):
        return f"a new module that both files import, such as {paths.join(folder, free[0])}.py"
    return "a package that both files can import"


def imports_up_to(user: Statement) -> list[Statement]:
    """Those that always run, above a statement or on its own line."""
    return [line for line in _imports(user.module) if line.number <= user.number]


def loaded_after(user: Statement, facts: Facts) -> Loaded:
    """What is surely loaded once a statement has run."""
    lines = [*imports_up_to(user), user]
    return loading.surely_loaded_by(lines, user.path, facts.codebase)


def require_constant_imports(module: Module, facts: Facts) -> None:
    """`from settings import LIMIT` keeps the value of its moment, which a fix may change."""
    for line in _imports(module):
        for imported in line.imports:
            target, *_ = facts.resolver.imported(imported, module)
            require_one_value(target, facts)


def _imports(module: Module) -> list[Statement]:
    """Those that always run."""
    return [line for line in loading.imports_at_load(module) if not line.parent]


def _absolute(line: Statement) -> list[Import]:
    return [each for each in line.imports if not each.level]


def _packages(names: set[str]) -> set[str]:
    tops = {name.partition(".")[0] for name in names}
    return {"xml.etree.ElementTree" if top == "xml" else top for top in tops}


def _tops_of(path: str) -> set[str]:
    return {path.removesuffix(".py"), *paths.ancestors(path)}


def _imported_tops(lines: list[Statement], facts: Facts) -> set[str]:
    """The locations of the repository's top-level packages and modules that these lines name."""
    tops: set[str] = set()
    for line in lines:
        for imported in _absolute(line):
            tops.update(facts.codebase.locations.importable(imported.target[0], line.path)[:1])
    return tops


def _is_on_path(name: str, user: Statement, home: Module, facts: Facts) -> bool:
    """Whether the importer surely finds the package with which a name starts."""
    importer = user.module
    locations = facts.codebase.locations
    sources = facts.codebase.sources
    top = locations.importable(name.partition(".")[0], importer.path)[0]
    if top in _imported_tops([*imports_up_to(user), user], facts):
        return True
    root = paths.parent(top)
    project = sources.project(home.path)
    is_usual_root = root in (project, paths.join(project, "src"))
    if sources.project(importer.path) != project:  # then it is a declared dependency
        return is_usual_root and locations.top_package_file(home.path) is not None
    if locations.top_package_file(importer.path):
        is_inside = is_usual_root and paths.is_within(importer.path, top)
        return is_inside and not _is_run_by_path(importer, facts)
    is_beside = root == paths.parent(importer.path) and not _deepest_level(importer)
    return is_beside and (importer.is_script or is_usual_root)


def _deepest_level(module: Module) -> int:
    """So many of the folders above it are packages, as its relative imports show."""
    return max((each.level for line in module.import_lines for each in line.imports), default=0)


def _is_run_by_path(module: Module, facts: Facts) -> bool:
    """Then its own folder is on `sys.path`, and the one above its package may not be."""
    if module.text.startswith("#!") and module.is_script:
        return True
    name = re.escape(paths.name(module.path))
    return hidden.is_in_any_text(rf"(python|executable|\brun\b).*\b{name}\b", module, facts)


def _relative_name(importer: Module, home: Module, facts: Facts) -> str:
    top = facts.codebase.locations.top_package_file(importer.path)
    is_one_package = top and top == facts.codebase.locations.top_package_file(home.path)
    location = home.path.removesuffix(".py").removesuffix("/__init__")
    for level, folder in enumerate(paths.ancestors(importer.path), 1):
        is_package = is_one_package or level <= _deepest_level(importer)
        if is_package and paths.is_within(location, folder):
            return "." * level + location.removeprefix(folder).lstrip("/").replace("/", ".")
    return ""
