"""Take an import out of a module."""

import re
import sys
from collections.abc import Collection

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning import routes
from ratchet_gate.detectors.planning.names import is_in_sys_modules, require_unpatched
from ratchet_gate.detectors.planning.steps import DoubtError, on_node, place, require_own_line
from ratchet_gate.plan import Plan
from ratchet_gate.python.cst import fragments
from ratchet_gate.python.cst.bindings import Import, binding, imports_of, whole_imports_of
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement


def remove(line: Statement, names: Collection[str], facts: Facts) -> Plan:
    require_own_line(line)
    is_guarded = line.parent and not line.parent.keyword and not is_for_types(line)
    if is_guarded:
        raise DoubtError(f"find out what the condition around the import at {place(line)} is for")
    aliases = aliases_on(line)
    steps = [on_node("drop", line, alias) for name, alias in aliases if name in names]
    dropped = tuple((line.position, name) for name in names)
    plan = Plan(tuple(steps), names=tuple(names), old_imports=dropped, rewired=(line.path,))
    if is_for_types(line):
        return plan
    leaving: list[str] = []
    staying: list[str] = []
    for (name, _), imported in zip(aliases, whole_imports_of(line), strict=True):
        path = loading.file_of(imported, line.module, facts.codebase)
        if path and name in names:
            leaving.append(path)
        elif path and leaving[:1] in ([], [path]):  # any other would load too late
            staying.append(path)
    return plan._replace(loaded=_require_no_loss(leaving, staying, line, facts))


def can_go_unnoticed(line: Statement, name: str, facts: Facts) -> bool:
    """Whether nothing takes an imported name from this module, or relies on the import itself."""
    module = line.module
    if is_re_export(line, name):
        return False
    for (bound, _), imported in zip(aliases_on(line), whole_imports_of(line), strict=True):
        if bound == name and _is_needed_for_itself(imported, line, facts):
            return False
    if line.scope:
        return True
    try:
        require_unpatched(name, module, facts)
    except DoubtError:
        return False
    return not _is_taken_from(module, name, facts)


def is_re_export(line: Statement, name: str) -> bool:
    is_in_package_file = paths.name(line.path) == "__init__.py" and not line.scope
    return is_in_package_file or "noqa" in line.line_text or f"{name} as {name}" in line.code


def aliases_on(line: Statement) -> list[tuple[str, cst.ImportAlias]]:
    """Each with the name that it binds."""
    match fragments.parse_line(line):
        case cst.SimpleStatementLine([cst.Import([*aliases]) | cst.ImportFrom(names=[*aliases])]):
            names = [imported.name for imported in imports_of(line)]
            return list(zip(names, aliases, strict=True))
    return []


def is_for_types(line: Statement) -> bool:
    parent = line.parent
    return bool(parent and "TYPE_CHECKING" in parent.code and purity.is_skipped_on_import(parent))


def _require_no_loss(
    leaving: list[str], staying: list[str], line: Statement, facts: Facts
) -> tuple[str, ...]:
    """What is no longer loaded here must not have mattered. Gives all that was looked at."""
    codebase = facts.codebase
    above = [each for each in routes.imports_up_to(line) if each is not line]
    staying = staying + [path for each in above for path in loading.files_named_on(each, codebase)]
    at_hand = loading.loaded_by(staying, line.path, codebase, surely=True).files
    lost = loading.loaded_by(leaving, line.path, codebase).files
    for path in lost:
        if path in at_hand or path == line.path:
            continue
        module = codebase.module(path)
        # The module by which a cycle is entered can decide whether it loads.
        if loading.work_on_import(module, facts) or loading.is_in_cycle(module, codebase):
            raise DoubtError(f"make sure that {place(line)} need not import {path} for its effect")
        if _is_reached_through_package(path, line, facts):
            raise DoubtError(f"import {path} wherever it is reached through its package")
    return (*at_hand, *lost)


def _is_reached_through_package(path: str, going: Statement, facts: Facts) -> bool:
    """As in `import shop`, then `shop.prices.net()`, which works once any file imports that."""
    name = paths.module_name(path)
    location = path.removesuffix(".py").removesuffix("/__init__")
    return is_in_sys_modules(name, facts) or _is_taken_for_granted(name, location, going, facts)


def _is_needed_for_itself(imported: Import, line: Statement, facts: Facts) -> bool:
    """An outside module may work when imported, be missing, or be reached through its package."""
    if loading.file_of(imported, line.module, facts.codebase):
        return False
    top = imported.target[0] if imported.target else ""
    if imported.level or top in (*loading.ACTIVE_STANDARD_MODULES, "__future__"):
        return True
    if loading.is_imported_on_trial(line.module, facts):
        return True
    is_submodule = line.first_word == "import" and len(imported.target) > 1
    if is_submodule and top not in sys.stdlib_module_names:
        return True
    for length in range(2, len(imported.target) + 1):
        path = imported.target[:length]
        if _is_taken_for_granted(path[-1], ".".join(path), line, facts):
            return True
    return False


def _is_taken_for_granted(name: str, target: str, going: Statement, facts: Facts) -> bool:
    """As `logging.handlers` is, in a file that imports only `logging`, under whichever name."""
    for reference in facts.references.named(name, lambda line: f".{name}" in line.code):
        line = reference.line
        if reference.how is How.IMPORTED or facts.resolver.resolve(reference.names, line) != target:
            continue
        own_import = re.compile(rf"import .*\.{re.escape(name)}\b")
        others = [each for each in line.module.mentioning(name) if each is not going]
        if len(reference.names) > 1 and not any(own_import.match(each.code) for each in others):
            return True
    return False


def _is_taken_from(module: Module, name: str, facts: Facts) -> bool:
    """As in `from views import json` and `views.json`."""
    module_name = paths.module_name(module.path)
    is_starred = not name.startswith("_") and loading.is_star_imported(module, facts)
    for path in facts.codebase.files_mentioning(name if is_starred else module_name):
        other = facts.codebase.module(path)
        if other is module:
            continue
        if is_starred and binding(other, None, name) is None:
            return True
        for reference in facts.references.in_module(other, name):
            if reference.how is How.IMPORTED:
                is_taken = module.path in loading.files_named_on(reference.line, facts.codebase)
            else:
                holder = facts.resolver.resolve(reference.names[:-1], reference.line)
                is_taken = holder == module.path.removesuffix(".py")
            if is_taken:
                return True
    return False
