"""Take an import out of a module."""

import ast
import sys
from collections.abc import Collection

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.planning import routes
from ratchet_gate.planning.names import is_in_sys_modules, require_unpatched
from ratchet_gate.planning.steps import on_node, place, require_own_line
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.standard import ACTIVE_MODULES
from ratchet_gate.python.model import Import, Module, Role, Statement
from ratchet_gate.python.model.justifications import comment_in


def remove(line: Statement, names: Collection[str], facts: Facts) -> Plan:
    require_own_line(line)
    if line.parent and not line.parent.name and not purity.is_for_types(line.parent):
        raise DoubtError(f"find out what the condition around the import at {place(line)} is for")
    steps = [on_node("drop", line, each.node) for each in line.imports if each.name in names]
    dropped = tuple((line.position, name) for name in names)
    plan = Plan(tuple(steps), names=tuple(names), old_imports=dropped, rewired=(line.path,))
    if purity.is_for_types(line.parent):
        return plan
    leaving: list[str] = []
    staying: list[str] = []
    for imported in line.imports:
        path = loading.file_of(imported, line.module, facts.codebase)
        if path and imported.name in names:
            leaving.append(path)
        elif path and leaving[:1] in ([], [path]):  # any other would load too late
            staying.append(path)
    return plan._replace(loaded=_require_no_loss(leaving, staying, line, facts))


def can_go_unnoticed(line: Statement, name: str, facts: Facts) -> bool:
    """Whether nothing takes an imported name from this module, or relies on the import itself."""
    module = line.module
    for imported in line.imports:
        if imported.name == name and _is_needed_for_itself(imported, line, facts):
            return False
    if line.enclosing:
        return True
    try:
        require_unpatched(name, module, facts)
    except DoubtError:
        return False
    return not _is_taken_from(module, name, facts)


def is_re_export(line: Statement, name: str) -> bool:
    is_in_package_file = paths.name(line.path) == "__init__.py" and not line.enclosing
    if is_in_package_file or comment_in(line, line.end, "noqa"):
        return True
    return any(each.node.name == each.node.asname == name for each in line.imports)


def _require_no_loss(
    leaving: list[str], staying: list[str], line: Statement, facts: Facts
) -> tuple[str, ...]:
    """What is no longer loaded here must not have mattered. Gives all that was looked at."""
    codebase = facts.codebase
    above = [each for each in routes.imports_up_to(line) if each is not line]
    staying = staying + [path for each in above for path in loading.files_named_on(each, codebase)]
    still_loaded = loading.loaded_by(staying, line.path, codebase, surely=True).files
    lost = loading.loaded_by(leaving, line.path, codebase).files
    for path in lost:
        if path in still_loaded or path == line.path:
            continue
        module = codebase.module(path)
        # The module by which a cycle is entered can decide whether it loads.
        if loading.work_on_import(module, facts) or loading.is_in_cycle(module, codebase):
            raise DoubtError(f"make sure that {place(line)} need not import {path} for its effect")
        if _is_reached_through_package(path, line, facts):
            raise DoubtError(f"import {path} wherever it is reached through its package")
    return (*still_loaded, *lost)


def _is_reached_through_package(path: str, going: Statement, facts: Facts) -> bool:
    """As in `import shop`, then `shop.prices.net()`, which works once any file imports that."""
    name = paths.module_name(path)
    location = path.removesuffix(".py").removesuffix("/__init__")
    return is_in_sys_modules(name, facts) or _is_used_without_import(name, location, going, facts)


def _is_needed_for_itself(imported: Import, line: Statement, facts: Facts) -> bool:
    """An outside module may work when imported, be missing, or be reached through its package."""
    if loading.file_of(imported, line.module, facts.codebase):
        return False
    top = imported.path[0] if imported.path else ""
    if imported.level or top in (*ACTIVE_MODULES, "__future__"):
        return True
    if loading.is_imported_on_trial(line.module, facts.codebase):
        return True
    is_submodule = isinstance(line.node, ast.Import) and len(imported.path) > 1
    if is_submodule and top not in sys.stdlib_module_names:
        return True
    for length in range(2, len(imported.path) + 1):
        path = imported.path[:length]
        if _is_used_without_import(path[-1], ".".join(path), line, facts):
            return True
    return False


def _is_used_without_import(name: str, target: str, going: Statement, facts: Facts) -> bool:
    """As `logging.handlers` is, in a file that imports only `logging`, under whichever name."""
    for use in facts.codebase.uses_like(r"\.\s*WORD", name):
        if use.is_attribute and facts.resolver.meaning(use.node, use.line) == target:
            others = [line for line in use.line.module.import_lines if line is not going]
            plain = [line for line in others if isinstance(line.node, ast.Import)]
            if not any(name in each.path[1:] for line in plain for each in line.imports):
                return True
    return False


def _is_taken_from(module: Module, name: str, facts: Facts) -> bool:
    """As in `from views import json` and `views.json`."""
    codebase = facts.codebase
    is_starred = not name.startswith("_") and loading.is_star_imported(module, codebase)
    files = codebase.files_naming(name) - {module.path}
    if not is_starred:
        files &= codebase.files_naming(paths.module_name(module.path))
    for use in codebase.uses(name, sorted(files)):
        if use.role is Role.IMPORTED:
            is_taken = module.path in loading.files_named_on(use.line, codebase)
        elif use.is_attribute:
            holder = facts.resolver.meaning(use.node.value, use.line)
            is_taken = facts.resolver.file_of(holder) == module.path
        else:
            is_taken = is_starred and not use.scope.bindings(name)
        if is_taken:
            return True
    return False
