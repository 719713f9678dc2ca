"""Add an import to a module."""

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError, ObstacleError, Plan, Step
from ratchet_gate.planning import names, routes
from ratchet_gate.planning.steps import insert, on_node
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement

_LONGEST_LINE = 88


def add(target: Statement, user: Statement, facts: Facts, alias: str = "") -> Plan:
    """Imports a top-level definition for `user`, which is a definition or an import."""
    obstacle = routes.obstacle(user, target.module, facts)
    if obstacle:
        raise ObstacleError(routes.move_instead(target, user, obstacle, facts))
    source, loaded = routes.safe_name(user, target.module, facts)
    name = target.name if alias in ("", target.name) else f"{target.name} as {alias}"
    step = _insertion(source, name, user)
    return Plan(
        (step,),
        kept=(target.position,),
        new_imports=((user.position, target.position),),
        rewired=(user.path,),
        loaded=tuple(loaded.files),
    )


def require_free_name(name: str, user: Statement, facts: Facts) -> None:
    """An import must hide nothing: here, in the package, or where this module is star-imported."""
    module = user.module
    is_used = any(use.is_bare and not use.scope.home_of(name).is_local for use in module.uses(name))
    submodule = paths.join(module.path.removesuffix("/__init__.py"), name)
    if is_used or user.scope.bindings(name) or submodule in facts.codebase.locations:
        raise DoubtError(f"choose an alias for `{name}`, as {module.path} uses that name already")
    if name.startswith("_"):
        return
    if loading.is_star_imported(module, facts.codebase) or names.has_star_import_below(user):
        raise DoubtError(f"make sure that `{name}` clashes with nothing through a star import")


def _insertion(source: str, name: str, user: Statement) -> Step:
    earlier = routes.imports_up_to(user)
    is_import = bool(user.imports)
    for line in [] if is_import else earlier:
        merged = _merged(line, source, name)
        if merged:
            return merged
    text = f"from {source} import {name}"
    if is_import or earlier:
        return insert("insert after", user if is_import else earlier[-1], text)
    first = user.module.statements[0]
    paths_used = [use for use in user.module.uses("path") if use.names == ("sys", "path")]
    if any(use.line.number < user.number for use in paths_used):
        first = user
    if first.is_docstring:
        return insert("insert after", first, f"\n{text}")
    return insert("insert before", first, text + ("\n\n" if first.name else "\n"))


def _merged(line: Statement, source: str, name: str) -> Step | None:
    """Adds a name to a short import from the same module."""
    opening = f"from {source} import "
    if not line.text.startswith(opening) or "(" in line.source_of(line.node):
        return None
    text = opening + ", ".join(sorted([*map(line.source_of, line.node.names), name]))
    if len(text) > _LONGEST_LINE or line.imports[0].name == "*":
        return None
    return on_node("replace", line, line.node, text)
