"""Point every caller of a function at another, and delete it."""

import ast
import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError, Plan, joined
from ratchet_gate.planning import calls, names, new_imports, old_imports, routes, uses
from ratchet_gate.planning.calls import Redirection
from ratchet_gate.planning.steps import delete, place
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.exposure import exports
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import Module, Role, Statement, Use, definitions, nodes
from ratchet_gate.python.model.shape import body_shape


def redirect(redirection: Redirection, facts: Facts, new_name: Sequence[str] = ()) -> Plan:
    """`new_name` is how the old function's body names the new one, if it does."""
    old, new, _, _ = redirection
    subject = uses.subject_of(old)
    for function in (old, new):
        name = _top_level(function).name
        if not names.is_bound_once(name, function.module.scope):
            raise DoubtError(f"make sure that `{name}` has only one meaning in {function.path}")
    uses.subject_of(new)
    calls.require_same_defaults(redirection, facts)
    names.require_unpatched(new.name, new.module, facts)
    for name in new_name:
        names.require_unpatched(name, old.module, facts)

    callers = uses.certain_uses(subject, facts)
    if uses.is_exported(callers) or _must_keep_its_name(subject, facts):
        return _import_in_its_place(redirection, callers, facts)
    by_module: defaultdict[Module, list[Use]] = defaultdict(list)
    for use in callers:
        if old.holds(use.line):
            calls.require_only_called(use, facts)
        else:
            by_module[use.line.module].append(use)
    parts = [_deletion(redirection)]
    for module, own in by_module.items():
        if module is old.module:
            parts.append(_in_own_module(own, redirection, new_name, facts))
        elif old.owner:
            raise DoubtError(f"import `{new.name}` for the call at {place(own[0].line)}")
        else:
            parts.append(_in_other_module(own, redirection, facts))
    is_copy_of_other_module = not new_name and new.module is not old.module
    if is_copy_of_other_module or by_module.keys() - {old.module}:
        parts.append(_move(old))
    return joined(parts)


def name_in_scope(target: Statement, user: Statement, facts: Facts) -> tuple[str, ...]:
    """How the imports up to a statement let it name a definition. Empty if they do not."""
    path = tuple(target.symbol.split("."))
    if target.module is user.module:
        return path
    for line in routes.imports_up_to(user):
        for imported in line.imports:
            if not imported.level and imported.path[0] in sys.stdlib_module_names:
                continue  # even if the repository has a module of that name
            for new_name in ((imported.name, *path[1:]), (imported.name, *path)):
                if facts.resolver.meanings(new_name, user.module.scope) != [target]:
                    continue
                # In a cycle, the other module may not have got that far when this one calls it.
                if len(new_name) > len(path) and loading.is_in_cycle(user.module, facts.codebase):
                    continue
                if names.is_settled(new_name, user.module, facts):
                    return new_name
    return ()


def _deletion(redirection: Redirection) -> Plan:
    old, new, _, _ = redirection
    return Plan((delete(old),), kept=(new.position,), names=(old.name,), unpatched=(new.name,))


def _move(function: Statement) -> Plan:
    own_names = tuple(sorted(body_shape(function).free_names))
    return Plan((), unpatched=own_names, moved=(function.position,))


def _top_level(definition: Statement) -> Statement:
    while definition.enclosing:
        definition = definition.enclosing
    return definition


def _must_keep_its_name(subject: Subject, facts: Facts) -> bool:
    """For the sake of users who are out of sight. A script in a folder of scripts has none."""
    function = subject.line
    if uses.is_kept_for_others(function):
        return True
    if subject.is_private:
        return False
    if exports.is_public(function, facts):
        return True
    folder = paths.parent(function.path)
    project = facts.codebase.sources.project(function.path)
    is_on_path = folder == project or paths.is_within(folder, paths.join(project, "src"))
    is_importable = is_on_path or facts.codebase.locations.top_package_file(function.path)
    if function.module.is_script and not is_importable:
        return False
    return not uses.is_ours_to_remove(subject, facts)


def _import_in_its_place(redirection: Redirection, callers: list[Use], facts: Facts) -> Plan:
    old, new, _, _ = redirection
    if not redirection.is_drop_in or new.module is old.module or old.enclosing or new.enclosing:
        raise uses.may_have_outside_users(uses.subject_of(old))
    for use in callers:
        if use.role not in (Role.IMPORTED, Role.EXPORTED):
            calls.require_only_called(use, facts)
    plan = new_imports.add(new, old, facts, alias=old.name)
    alias = "" if old.name == new.name else f" as {old.name}"
    source = routes.full_name(old.module, new.module, facts)
    advice = f"Replace it with `from {source} import {new.name}{alias}`, so that its name stays."
    return joined([plan, _deletion(redirection)._replace(advice=advice), _move(old)])


def _in_own_module(
    callers: list[Use], redirection: Redirection, new_name: Sequence[str], facts: Facts
) -> Plan:
    old, new, _, _ = redirection
    plan = Plan(())
    user = _top_level(old)
    if not new_name:
        new_name = name_in_scope(new, user, facts)
        if new.module is old.module:
            _require_defined_in_time(user, new, facts)
    if not new_name:
        plan = new_imports.add(new, user, facts)
        if new.name != old.name or old.owner:
            new_imports.require_free_name(new.name, user, facts)
        new_name = (new.name,)
    edits = [calls.rewrite(use, new_name, redirection, old, facts) for use in callers]
    return joined([plan, *edits])


def _require_defined_in_time(user: Statement, new: Statement, facts: Facts) -> None:
    """No code that runs between the two definitions may call the first."""
    for line in user.module.statements[user.stop : new.number]:
        if _may_run_own_code(line, facts):
            raise DoubtError(f"move `{new.name}` above `{user.name}`")


def _may_run_own_code(line: Statement, facts: Facts) -> bool:
    """While its module loads. Even to print an object, or to take an attribute of it, may."""
    if line.outermost.kind == "def" and line.outermost is not line:
        return False
    may_call_it = line.imports or purity.is_skipped_on_import(line)
    if not line.parent and (may_call_it or not purity.only_binds(line, facts)):
        return True
    for use in chain(*line.own_uses.values()):
        if use.is_bare and use.role in (Role.READ, Role.CALLED) and not use.is_in_annotation:
            target = facts.resolver.meaning(use.node, line)
            if isinstance(target, Statement) and not _is_literal(target):
                return True
    return False


def _is_literal(line: Statement) -> bool:
    value = definitions.value_of(line)
    return value is not None and not nodes.holds(value, ast.Name)


def _in_other_module(callers: list[Use], redirection: Redirection, facts: Facts) -> Plan:
    """The callers are grouped by the import through which they reach the old function."""
    old, new, _, _ = redirection
    by_import: dict[Statement, list[Use]] = {}
    for use in callers:
        if use.role is Role.IMPORTED:
            by_import.setdefault(use.line, [])
        else:
            by_import.setdefault(_import_behind(use), []).append(use)
    parts = []
    for line, users in by_import.items():
        bound = _names_for(old, line, facts)
        if new.module is old.module and not bound and _all_name_its_module(users, old, facts):
            for user in users:
                new_name = (*user.names[:-1], *new.symbol.split("."))
                parts.append(calls.rewrite(user, new_name, redirection, line, facts))
        else:
            parts.append(_reimport(line, bound, users, redirection, facts))
    return joined(parts)


def _reimport(
    line: Statement, bound: list[str], users: list[Use], redirection: Redirection, facts: Facts
) -> Plan:
    """`bound` are the names that this import gives the old function."""
    new = redirection.new
    plan = old_imports.remove(line, bound, facts) if bound else Plan(())
    if not users:
        return plan
    if new.module is line.module:
        raise DoubtError(f"take out the import at {place(line)}, and call `{new.name}` there")
    new_name = name_in_scope(new, line, facts)
    if not new_name:
        new_name = tuple(new.symbol.split("."))
        plan = joined([plan, _import_beside(line, _top_level(new), facts)])
        if new_name[0] not in bound:
            new_imports.require_free_name(new_name[0], line, facts)
    edits = [calls.rewrite(use, new_name, redirection, line, facts) for use in users]
    return joined([plan, *edits])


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
    for imported in line.imports:
        if function in facts.resolver.imported(imported, line.module):
            _require_one_meaning(imported.name, line)
            found.append(imported.name)
    return found


def _require_one_meaning(name: str, line: Statement) -> None:
    if line.owner or not names.is_bound_once(name, line.scope):
        raise DoubtError(f"make sure that `{name}` has no meaning but that from {place(line)}")


def _all_name_its_module(users: list[Use], old: Statement, facts: Facts) -> bool:
    """As `views._fetch()` does."""
    holders = [facts.resolver.meaning_in(user.names[:-1], user.scope) for user in users]
    return all(facts.resolver.file_of(holder) == old.path for holder in holders)


def _import_behind(use: Use) -> Statement:
    """That of the name with which a use starts."""
    name = use.names[0]
    lines = [each.line for each in use.scope.bindings(name) if each.imported]
    if not lines:
        raise DoubtError(f"import it by its name for {place(use.line)}")
    _require_one_meaning(name, lines[0])
    return lines[0]
