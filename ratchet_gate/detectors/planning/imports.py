"""Add an import to a module, or take one out of it."""

import sys
from collections.abc import Collection

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning import routes
from ratchet_gate.detectors.planning.steps import (
    DoubtError,
    ObstacleError,
    insert,
    on_node,
    place,
    require_own_line,
)
from ratchet_gate.detectors.planning.uses import require_unpatched
from ratchet_gate.plan import Plan, Step
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.bindings import Import, binding, imports_of, whole_imports_of
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_LONGEST_LINE = 88
_ACTIVE_STANDARD_MODULES = {"readline", "rlcompleter", "this", "antigravity", "site", "__future__"}


def add(target: Statement, user: Statement, facts: Facts, alias: str = "") -> Plan:
    """Imports a top-level definition for `user`, which is a definition or an import."""
    obstacle = routes.obstacle(user, target.module, facts)
    if obstacle:
        raise ObstacleError(routes.move_instead(target, user, obstacle, facts))
    source, loaded = routes.safe_name(user, target.module, facts)
    name = target.name if alias in ("", target.name) else f"{target.name} as {alias}"
    step = _insertion(source, name, user)
    return Plan((step,), (target.position,), rewired=(user.path,), loaded=tuple(loaded.files))


def require_free_name(name: str, module: Module, facts: Facts) -> None:
    """An import must hide nothing: here, in the package, or where this module is star-imported."""
    is_used = any(each.names == (name,) for each in facts.references.in_module(module, name))
    submodule = paths.join(module.path.removesuffix("/__init__.py"), name)
    if is_used or submodule in facts.codebase.locations:
        raise DoubtError(f"choose an alias for `{name}`, as {module.path} uses that name already")
    if not name.startswith("_") and is_star_imported(module, facts):
        raise DoubtError(f"make sure that `{name}` hides nothing where {module.path} is imported")


def is_star_imported(module: Module, facts: Facts) -> bool:
    name = paths.module_name(module.path)
    for reference in facts.references.named(name, lambda line: line.code.endswith("*")):
        if module.path in loading.files_named_on(reference.line, facts.codebase):
            return True
    return False


def remove(line: Statement, names: Collection[str], facts: Facts, then: Plan | None = None) -> Plan:
    """Takes names out of an import. `then` is the plan that adds an import in its place."""
    require_own_line(line)
    is_guarded = line.parent and not line.parent.keyword and not _is_for_types(line)
    if is_guarded:
        raise DoubtError(f"see to the conditional import at {place(line)}")
    aliases = aliases_on(line)
    steps = [on_node("drop", line, alias) for name, alias in aliases if name in names]
    plan = Plan(tuple(steps), rewired=(line.path,))
    if _is_for_types(line):
        return plan
    leaving: list[Import] = []
    staying: list[Import] = []
    for (name, _), imported in zip(aliases, whole_imports_of(line), strict=True):
        (leaving if name in names else staying).append(imported)
    kept_files = list(then.loaded) if then else []
    kept_files += _files_of(staying, line, facts)
    loaded = _require_no_loss(_files_of(leaving, line, facts), kept_files, line, facts)
    return plan._replace(loaded=loaded)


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


def _is_for_types(line: Statement) -> bool:
    parent = line.parent
    return bool(parent and "TYPE_CHECKING" in parent.code and purity.is_skipped_on_import(parent))


def _files_of(imports: list[Import], line: Statement, facts: Facts) -> list[str]:
    files = [loading.file_of(imported, line.module, facts.codebase) for imported in imports]
    return [file for file in files if file]


def _require_no_loss(
    leaving: list[str], staying: list[str], line: Statement, facts: Facts
) -> tuple[str, ...]:
    """What is no longer loaded here must not have mattered. Gives all that was looked at."""
    codebase = facts.codebase
    at_hand = routes.loaded_before(line, facts).files
    at_hand |= loading.loaded_by(staying, line.path, codebase).files
    lost = loading.loaded_by(leaving, line.path, codebase).files
    for path in lost:
        if path in at_hand or path == line.path:
            continue
        # The module by which a cycle is entered can decide whether it loads.
        if routes.work_on_import(codebase.module(path), facts) or loading.is_in_cycle(
            path, codebase
        ):
            raise DoubtError(f"make sure that {place(line)} need not import {path} for its effect")
        if _is_reached_through_package(path, facts):
            raise DoubtError(f"import {path} wherever it is reached through its package")
    return (*at_hand, *lost)


def _is_reached_through_package(path: str, facts: Facts) -> bool:
    """As in `import shop`, then `shop.prices.net()`, which works once any file imports that."""
    name = paths.module_name(path)
    package = paths.name(paths.parent(path.removesuffix("/__init__.py")))
    for reference in facts.references.named(name, lambda line: f"{package}.{name}" in line.code):
        if reference.how is not How.IMPORTED and reference.names[-2:] == (package, name):
            lines = loading.import_lines(reference.line.module)
            if not any(path in loading.files_named_on(each, facts.codebase) for each in lines):
                return True
    return False


def _is_needed_for_itself(imported: Import, line: Statement, facts: Facts) -> bool:
    """An outside module may work when it is imported, or be reached through its package."""
    if loading.file_of(imported, line.module, facts.codebase):
        return False
    top = imported.target[0] if imported.target else ""
    if imported.level or top in _ACTIVE_STANDARD_MODULES:
        return True
    if line.first_word != "import" or len(imported.target) == 1:
        return False
    dotted = ".".join(imported.target)
    for reference in facts.references.named(imported.target[-1], lambda each: dotted in each.code):
        is_use = reference.how is not How.IMPORTED
        if is_use and f"import {dotted}" not in reference.line.module.code:
            return True
    return top not in sys.stdlib_module_names


def _is_taken_from(module: Module, name: str, facts: Facts) -> bool:
    """As in `from views import json` and `views.json`."""
    module_name = paths.module_name(module.path)
    is_starred = not name.startswith("_") and is_star_imported(module, facts)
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


def _insertion(source: str, name: str, user: Statement) -> Step:
    earlier = routes.imports_before(user)
    is_import = bool(imports_of(user))
    for line in [] if is_import else earlier:
        merged = _merged(line, source, name)
        if merged:
            return merged
    text = f"from {source} import {name}"
    if is_import or earlier:
        return insert("insert after", user if is_import else earlier[-1], text)
    first = user.module.statements[0]
    if "sys.path" in user.module.code[: user.start]:
        first = user
    if first.is_docstring:
        return insert("insert after", first, f"\n{text}")
    while first.code.startswith("@") and first.following:
        first = first.following
    return insert("insert before", first, text + ("\n\n" if first.keyword else "\n"))


def _merged(line: Statement, source: str, name: str) -> Step | None:
    """Adds a name to a short import from the same module."""
    match fragments.parse_line(line):
        case cst.SimpleStatementLine([cst.ImportFrom(names=[*aliases], lpar=None) as statement]):
            opening = f"from {source} import "
            names = [syntax.source_of(each).rstrip(", ") for each in aliases]
            text = opening + ", ".join(sorted([*names, name]))
            if line.code.startswith(opening) and len(text) <= _LONGEST_LINE:
                return on_node("replace", line, statement, text)
    return None
