"""Whether a program could tell that a call now goes to a function of another module."""

import sys

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.planning import routes
from ratchet_gate.planning.names import is_in_sys_modules
from ratchet_gate.planning.safety import imports, names
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Statement, memoized
from ratchet_gate.python.model.shape import body_shape

_COMPUTED_PATCH = (
    r"""patch(?<![\w.]patch)(?<!def patch)\(\s*\w|(mock|mocker)\.patch\(\s*\w"""
    r"""|patch\.(object|setattr)\(\s*(f["']|[\w.]+,\s*\w)"""
)
_LOOKS_AT_ITS_CALLER = (r"stack\(\)", "_getframe", "currentframe")


def require_unnoticed(function: Statement, plan: Plan, facts: Facts) -> None:
    """Of a function whose work is then done by one that the plan keeps."""
    codebase = facts.codebase
    _require_no_stand_in(function, plan, facts)
    _require_no_introspection(function, plan, facts)
    _require_one_root(plan, facts)
    for path in sorted({step.position[0] for step in plan.steps}):
        for target in (codebase.module(each) for each, _ in plan.kept if each != path):
            _require_loaded_first(target, codebase.module(path), facts)


def _require_no_stand_in(function: Statement, plan: Plan, facts: Facts) -> None:
    """A patch holds for the names of one module, and the call would go round it."""
    if _patches_computed_names(facts.codebase):
        raise DoubtError(f"make sure that no test patches a name in {function.path}")
    module = paths.module_name(function.path)
    kept = [facts.codebase.statement_at(each).symbol for each in plan.kept]
    for name in (module, *(name for symbol in kept for name in symbol.split("."))):
        if imports.may_be_replaced(name, facts) or is_in_sys_modules(name, facts):
            raise DoubtError(f"make sure that no test puts a stand-in in the place of `{name}`")


@memoized
def _patches_computed_names(codebase: Codebase) -> bool:
    files = codebase.files_naming("patch") | codebase.files_naming("monkeypatch")
    return any(codebase.matching(_COMPUTED_PATCH, "", files))


def _require_no_introspection(function: Statement, plan: Plan, facts: Facts) -> None:
    """A library, or a helper, may look at its caller's file."""
    if imports.runs_a_library(function.module, facts):
        raise DoubtError  # that may list the script's functions, or send them to a worker
    if any(imports.may_be_taken_whole(path, facts) for path, _ in plan.kept):
        raise DoubtError  # other code may wrap all the functions of that module
    introspecting = names.sources_with(facts.codebase, _LOOKS_AT_ITS_CALLER)
    for name in body_shape(function).free_names:
        target = facts.resolver.meaning_in((name,), function.inner_scope)
        path = target.path if isinstance(target, Statement) else facts.resolver.file_of(target)
        is_outside = isinstance(target, str) and target not in facts.codebase.locations
        if path in introspecting or (is_outside and not imports.is_standard(str(target))):
            raise DoubtError


def _require_loaded_first(target: Module, user: Module, facts: Facts) -> None:
    """The target must not be half loaded when the user needs it."""
    codebase = facts.codebase
    lines = target.import_lines
    files = [file for line in lines for file in loading.files_named_on(line, codebase)]
    meanwhile = [target.path, *loading.loaded_by(files, target.path, codebase).files]
    is_in_cycle = user.path in meanwhile or loading.is_in_cycle(user, codebase)
    if not is_in_cycle and loading.work_on_import(target, facts):  # which may import more
        is_in_cycle = any(_may_import_later(codebase.module(path), codebase) for path in meanwhile)
    if is_in_cycle:
        raise DoubtError(f"make sure that {target.path} is always loaded before {user.path}")


def _may_import_later(module: Module, codebase: Codebase) -> bool:
    late = [line for line in module.import_lines if line.enclosing]
    is_own = any(loading.files_named_on(line, codebase) for line in late)
    return is_own or module.names_any("import_module", "__import__")


def _require_one_root(plan: Plan, facts: Facts) -> None:
    """The gate cannot see `sys.path`. Under two names, a module is loaded twice."""
    codebase = facts.codebase
    joined = sorted({path for path, _ in (*plan.kept, *plan.moved)})
    lines = []
    for path in sorted({step.position[0] for step in plan.steps}):
        lines += codebase.module(path).import_lines
    for path in joined:
        lines += loading.imports_naming(paths.module_name(path), codebase)
    tops = [(each.path[0], line.path) for line in lines for each in line.imports if not each.level]
    for user, target in (map(codebase.statement_at, pair) for pair in plan.new_imports):
        source, _ = routes.safe_name(user, target.module, facts)
        tops.append((source.partition(".")[0], user.path))
    roots = {_root_for(path, *top, codebase) for path in joined for top in tops} - {None}
    projects = {codebase.sources.project(path) for path in joined}
    if len(roots) > len(projects):
        raise DoubtError(f"make sure that {joined[0]} is imported by one name only")


def _root_for(path: str, name: str, importer: str, codebase: Codebase) -> str | None:
    """The folder that must be on `sys.path`, if a name leads to a file or a package above it."""
    for top in codebase.locations.importable(name, importer):
        if paths.is_within(paths.without_suffix(path), top):
            if not _is_beyond_doubt(top, importer, codebase):
                raise DoubtError(f"make sure that `{name}` means {top} in {importer}")
            return paths.parent(top)
    return None


def _is_beyond_doubt(top: str, importer: str, codebase: Codebase) -> bool:
    """As against an installed package, or another file, that has its name."""
    locations = codebase.locations
    name = paths.name(top)
    if name in sys.stdlib_module_names or len(locations.called(name)) > 1:
        return False
    root = paths.parent(top)
    project = codebase.sources.project(top)
    if root in (project, paths.join(project, "src")):
        return True
    is_outermost = locations.top_package_file(f"{top}/") == f"{top}/__init__.py"
    return is_outermost and paths.is_within(importer, root)
