"""Add an import to a module."""

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning import names, routes
from ratchet_gate.detectors.planning.steps import DoubtError, ObstacleError, insert, on_node
from ratchet_gate.plan import Plan, Step
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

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
    references = facts.references.in_module(module, name)
    is_used = any(each.names == (name,) and each.how is not How.KEYWORD for each in references)
    submodule = paths.join(module.path.removesuffix("/__init__.py"), name)
    if is_used or submodule in facts.codebase.locations:
        raise DoubtError(f"choose an alias for `{name}`, as {module.path} uses that name already")
    if name.startswith("_"):
        return
    if loading.is_star_imported(module, facts) or names.has_star_import_below(user):
        raise DoubtError(f"make sure that `{name}` clashes with nothing through a star import")


def _insertion(source: str, name: str, user: Statement) -> Step:
    earlier = routes.imports_up_to(user)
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
