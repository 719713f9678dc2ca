"""Point every caller of a function at another, and delete it."""

from collections import defaultdict
from collections.abc import Sequence

from ratchet_gate import paths
from ratchet_gate.detectors.planning import calls, names, new_imports, old_imports, routes, uses
from ratchet_gate.detectors.planning.calls import Redirection
from ratchet_gate.detectors.planning.steps import DoubtError, delete, place
from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.plan import Plan, joined
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.cst.shape import body_shape
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement


def redirect(redirection: Redirection, facts: Facts, spelling: Sequence[str] = ()) -> Plan:
    """`spelling` is how the old function's body names the new one, if it does."""
    old, new, _, _ = redirection
    subject = uses.subject_of(old)
    for function in (old, new):
        name = _top_level(function).name
        if not names.is_bound_once(name, function.module, None, facts):
            raise DoubtError(f"make sure that `{name}` has only one meaning in {function.path}")
    uses.subject_of(new)
    calls.require_same_defaults(redirection, facts)
    names.require_unpatched(new.name, new.module, facts)
    for name in spelling:
        names.require_unpatched(name, old.module, facts)

    references = uses.certain_uses(subject, facts)
    if uses.is_exported(references) or _must_keep_its_name(subject, facts):
        return _import_in_its_place(redirection, references, facts)
    by_module: defaultdict[Module, list[Reference]] = defaultdict(list)
    for reference in references:
        if subject.holds(reference.line):
            calls.require_only_called(reference, facts)
        else:
            by_module[reference.line.module].append(reference)
    parts = [_deletion(redirection)]
    for module, own in by_module.items():
        if module is old.module:
            parts.append(_at_home(own, redirection, spelling, facts))
        elif old.owner:
            raise DoubtError(f"import `{new.name}` for the call at {place(own[0].line)}")
        else:
            parts.append(_abroad(own, redirection, facts))
    is_copy_abroad = not spelling and new.module is not old.module
    if is_copy_abroad or by_module.keys() - {old.module}:
        own_names = tuple(sorted(body_shape(old).free_names))
        parts.append(Plan((), unpatched=own_names, moved=(old.position,)))
    return joined(parts)


def name_in_scope(target: Statement, user: Statement, facts: Facts) -> tuple[str, ...]:
    """How the imports up to a statement let it name a definition. Empty if they do not."""
    path = tuple(target.symbol.split("."))
    if target.module is user.module:
        return path
    for line in routes.imports_up_to(user):
        for imported in imports_of(line):
            for spelling in ((imported.name, *path[1:]), (imported.name, *path)):
                is_it = facts.resolver.resolve_in(spelling, user.module, None) is target
                # In a cycle, the other module may not have got that far when this one calls it.
                is_early = (
                    is_it
                    and len(spelling) > len(path)
                    and loading.is_in_cycle(user.module, facts.codebase)
                )
                if is_it and not is_early and names.is_settled(spelling, user.module, facts):
                    return spelling
    return ()


def _deletion(redirection: Redirection) -> Plan:
    old, new, _, _ = redirection
    return Plan((delete(old),), kept=(new.position,), names=(old.name,), unpatched=(new.name,))


def _top_level(definition: Statement) -> Statement:
    while definition.scope:
        definition = definition.scope
    return definition


def _must_keep_its_name(subject: Subject, facts: Facts) -> bool:
    """For the sake of users who are out of sight. A script in a folder of scripts has none."""
    function = subject.line
    if uses.is_kept_for_others(function):
        return True
    if subject.is_private:
        return False
    if facts.references.is_public(function):
        return True
    folder = paths.parent(function.path)
    project = facts.codebase.sources.project(function.path)
    is_importable = facts.codebase.locations.top_package_file(function.path) or (
        folder == project or paths.is_within(folder, paths.join(project, "src"))
    )
    if function.module.is_script and not is_importable:
        return False
    return not uses.is_ours_to_remove(subject, facts)


def _import_in_its_place(
    redirection: Redirection, references: list[Reference], facts: Facts
) -> Plan:
    old, new, _, _ = redirection
    if not redirection.is_drop_in or new.module is old.module or old.scope or new.scope:
        raise uses.may_have_outside_users(uses.subject_of(old))
    for reference in references:
        if reference.how not in (How.IMPORTED, How.EXPORTED):
            calls.require_only_called(reference, facts)
    plan = new_imports.add(new, old, facts, alias=old.name)
    alias = "" if old.name == new.name else f" as {old.name}"
    source = routes.full_name(old.module, new.module, facts)
    advice = f"Replace it with `from {source} import {new.name}{alias}`, so that its name stays."
    return joined([plan, _deletion(redirection)._replace(advice=advice)])


def _at_home(
    references: list[Reference], redirection: Redirection, spelling: Sequence[str], facts: Facts
) -> Plan:
    """The callers in the old function's own module."""
    old, new, _, _ = redirection
    plan = Plan(())
    user = _top_level(old)
    if not spelling:
        spelling = name_in_scope(new, user, facts)
        if new.module is old.module:
            _require_defined_in_time(user, new, facts)
    if not spelling:
        plan = new_imports.add(new, user, facts)
        if new.name != old.name or old.owner:
            new_imports.require_free_name(new.name, user, facts)
        spelling = (new.name,)
    return joined([plan, calls.respell(references, spelling, redirection, old, facts)])


def _require_defined_in_time(user: Statement, new: Statement, facts: Facts) -> None:
    """No code that runs between the two definitions may call the first."""
    for line in user.module.statements_between(user.start, new.start):
        if line.parent is None:
            may_call_it = purity.is_skipped_on_import(line) or imports_of(line)
            if may_call_it or not purity.only_binds(line, facts):
                raise DoubtError(f"move `{new.name}` above `{user.name}`")


def _abroad(references: list[Reference], redirection: Redirection, facts: Facts) -> Plan:
    """The callers in one other module, by the import through which they reach it."""
    old, new, _, _ = redirection
    by_import: dict[Statement, list[Reference]] = {}
    for reference in references:
        if reference.how is How.IMPORTED:
            by_import.setdefault(reference.line, [])
        else:
            by_import.setdefault(_import_behind(reference, facts), []).append(reference)
    parts = []
    for line, users in by_import.items():
        bound = _names_for(old, line, facts)
        if new.module is old.module and not bound and _all_name_its_module(users, old, facts):
            for user in users:
                spelling = (*user.names[:-1], *new.symbol.split("."))
                parts.append(calls.respell([user], spelling, redirection, line, facts))
        else:
            parts.append(_reimport(line, bound, users, redirection, facts))
    return joined(parts)


def _reimport(
    line: Statement,
    bound: list[str],
    users: list[Reference],
    redirection: Redirection,
    facts: Facts,
) -> Plan:
    """`bound` are the names that this import gives the old function."""
    new = redirection.new
    plan = old_imports.remove(line, bound, facts) if bound else Plan(())
    if not users:
        return plan
    if new.module is line.module:
        raise DoubtError(f"take out the import at {place(line)}, and call `{new.name}` there")
    spelling = name_in_scope(new, line, facts)
    if not spelling:
        spelling = tuple(new.symbol.split("."))
        plan = joined([plan, _import_beside(line, _top_level(new), facts)])
        if spelling[0] not in bound:
            new_imports.require_free_name(spelling[0], line, facts)
    return joined([plan, calls.respell(users, spelling, redirection, line, facts)])


def _import_beside(line: Statement, target: Statement, facts: Facts) -> Plan:
    obstacle = routes.obstacle(line, target.module, facts)
    if obstacle:
        home = routes.shared_home(line.module, target.module, facts)
        raise DoubtError(
            f"move `{target.name}` to {home}, for the sake of {place(line)}, where {obstacle}"
        )
    source = routes.full_name(line.module, target.module, facts)
    remark = f"In {line.path}, import `{target.name}` from `{source}`."
    return new_imports.add(target, line, facts)._replace(remarks=(remark,))


def _names_for(function: Statement, line: Statement, facts: Facts) -> list[str]:
    """Those that an import gives a function."""
    found = []
    for imported in imports_of(line):
        if facts.resolver.resolve_import(imported, line.module) is function:
            _require_one_meaning(imported.name, line, facts)
            found.append(imported.name)
    return found


def _require_one_meaning(name: str, line: Statement, facts: Facts) -> None:
    if line.owner or not names.is_bound_once(name, line.module, line.scope, facts):
        raise DoubtError(f"make sure that `{name}` has no meaning but that from {place(line)}")


def _all_name_its_module(users: list[Reference], old: Statement, facts: Facts) -> bool:
    """As `views._fetch()` does."""
    home = old.path.removesuffix(".py").removesuffix("/__init__")
    return all(facts.resolver.resolve(user.names[:-1], user.line) == home for user in users)


def _import_behind(reference: Reference, facts: Facts) -> Statement:
    """The nearest import of the name with which a reference starts."""
    line = reference.line
    name = reference.names[0]
    nearest = None
    for other in line.module.mentioning(name):
        is_visible = other.scope is None or other.scope.holds(line)
        if is_visible and any(each.name == name for each in imports_of(other)):
            _require_one_meaning(name, other, facts)
            if not nearest or other.scope:
                nearest = other
    if not nearest:
        raise DoubtError(f"import it by its name for {place(line)}")
    return nearest
