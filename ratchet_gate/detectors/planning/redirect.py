"""Point every caller of a function at another, and delete it."""

import re
from collections import defaultdict
from collections.abc import Sequence

import libcst as cst

from ratchet_gate.detectors.planning import arguments, imports, routes, uses
from ratchet_gate.detectors.planning.arguments import Redirection
from ratchet_gate.detectors.planning.steps import DoubtError, delete, on_node, place
from ratchet_gate.plan import Plan, Step
from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts import purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_SEES_ITS_CALLER = re.compile(r"\b(_getframe|currentframe|stacklevel|f_back|extract_stack|stack)\b")
_ONLY_CALL_THEIR_ARGUMENT = ("map", "filter", "sorted", "min", "max", "sort")


def redirect(redirection: Redirection, facts: Facts, spelling: Sequence[str] = ()) -> Plan:
    """`spelling` is how the old function's body names the new one, if it does."""
    old, new, _, _ = redirection
    subject = uses.subject_of(old)
    uses.subject_of(new)
    if _SEES_ITS_CALLER.search(new.module.code[new.start : new.end]):
        raise DoubtError(f"adjust `{new.name}`, which looks at who calls it")
    arguments.require_same_defaults(redirection, facts)
    uses.require_unpatched(new.name, new.module, facts)
    for name in spelling:
        uses.require_unpatched(name, old.module, facts)
    if not uses.is_ours_to_remove(subject, facts) or _is_offered(old, facts):
        if redirection.is_drop_in and new.module is not old.module and not new.scope:
            return _import_in_its_place(old, new, facts)
        if not old.module.is_script or _is_offered(old, facts):
            raise DoubtError(uses.OUTSIDE_USERS.format(old.name))

    by_module: defaultdict[Module, list[Reference]] = defaultdict(list)
    for reference in uses.certain_uses(subject, facts):
        if not subject.holds(reference.line):
            by_module[reference.line.module].append(reference)
        elif reference.how is not How.CALLED:
            raise DoubtError(f"see to {place(reference.line)}, where it uses itself as an object")
    plan = Plan((delete(old),), kept=(new.position,), names=(old.name, new.name))
    for module, references in by_module.items():
        if module is old.module or old.owner:
            plan = plan.joined(_at_home(references, redirection, spelling, facts))
        else:
            plan = plan.joined(_abroad(references, redirection, facts))
    return plan


def name_in_scope(target: Statement, user: Statement, facts: Facts) -> tuple[str, ...]:
    """How the imports above a statement let it name a definition. Empty if they do not."""
    path = tuple(target.symbol.split("."))
    if target.module is user.module:
        return path
    for line in routes.imports_before(user):
        for imported in imports_of(line):
            for names in ((imported.name, *path[1:]), (imported.name, *path)):
                is_it = facts.resolver.resolve_in(names, user.module, None) is target
                if is_it and uses.is_bound_plainly(imported.name, user.module):
                    return names
    return ()


def _is_offered(function: Statement, facts: Facts) -> bool:
    return not function.is_private and facts.references.is_public(function)


def _import_in_its_place(old: Statement, new: Statement, facts: Facts) -> Plan:
    """Its name stays, for the sake of users who are out of sight."""
    for reference in uses.certain_uses(uses.subject_of(old), facts):
        if reference.how not in (How.CALLED, How.IMPORTED):
            _require_only_called(reference)
    plan = imports.add(new, old, facts, alias=old.name)
    alias = "" if old.name == new.name else f" as {old.name}"
    source = routes.full_name(old.module, new.module, facts)
    advice = f"Replace it with `from {source} import {new.name}{alias}`, so that its name stays."
    return plan.joined(Plan((delete(old),), names=(old.name, new.name), advice=advice))


def _at_home(
    references: list[Reference], redirection: Redirection, spelling: Sequence[str], facts: Facts
) -> Plan:
    old, new, _, _ = redirection
    plan = Plan(())
    user = old
    while user.scope:
        user = user.scope
    if not spelling:
        spelling = name_in_scope(new, user, facts)
        if new.module is old.module:
            _require_defined_in_time(user, new, facts)
    if not spelling:
        plan = imports.add(new, user, facts)
        if new.name != old.name or old.owner:
            imports.require_free_name(new.name, old.module, facts)
        spelling = (new.name,)
    uses.require_unpatched(spelling[0], old.module, facts)
    for reference in references:
        if reference.line.module is not old.module:
            raise DoubtError(f"see to {place(reference.line)}, which calls it from another module")
        plan = plan.joined(_respell(reference, spelling, redirection, facts, old))
    return plan


def _require_defined_in_time(user: Statement, new: Statement, facts: Facts) -> None:
    """No code that runs between the two definitions may call the first."""
    for line in user.module.statements_between(user.start, new.start):
        if line.parent is None:
            names_it = any(facts.references.within(line, user.name)) and line.keyword != "def"
            is_skipped = purity.is_skipped_on_import(line)
            if names_it or is_skipped or imports_of(line) or not purity.only_binds(line, facts):
                raise DoubtError(f"move `{new.name}` above `{user.name}`")


def _abroad(references: list[Reference], redirection: Redirection, facts: Facts) -> Plan:
    old, new, _, _ = redirection
    by_import: dict[Statement, list[Reference]] = {}
    for reference in references:
        if reference.how is How.IMPORTED:
            by_import.setdefault(reference.line, [])
        else:
            by_import.setdefault(_import_behind(reference), []).append(reference)
    plan = Plan(())
    for line, users in by_import.items():
        bound = [each.name for each in imports_of(line) if _leads_to(each.name, line, old, facts)]
        is_beside = new.module is old.module and _is_from_home(users, old, facts)
        if is_beside and not bound:  # as in `views._fetch()`
            for user in users:
                spelling = (*user.names[:-1], *new.symbol.split("."))
                plan = plan.joined(_respell(user, spelling, redirection, facts, line))
        else:
            plan = plan.joined(_reimport(line, bound, users, redirection, facts))
    return plan


def _reimport(
    line: Statement,
    bound: list[str],
    users: list[Reference],
    redirection: Redirection,
    facts: Facts,
) -> Plan:
    """`bound` are the names that this import gives the old function."""
    new = redirection.new
    for name in bound:
        if not uses.is_bound_plainly(name, line.module, line.scope):
            raise DoubtError(f"see to {place(line)}, as `{name}` may have another value there")
    plan = Plan(())
    spelling = name_in_scope(new, line, facts) if new.module is not line.module else ()
    if users and not spelling:
        top = new.scope or new
        if new.module is line.module or top.scope:
            raise DoubtError(f"see to {place(line)}, which imports it")
        try:
            plan = imports.add(top, line, facts)
        except DoubtError:
            raise DoubtError(f"find a way for {line.path} to import `{top.name}`") from None
        if top.name not in bound:
            imports.require_free_name(top.name, line.module, facts)
        spelling = tuple(new.symbol.split("."))
        source = routes.full_name(line.module, new.module, facts)
        plan = plan._replace(remarks=(f"In {line.path}, import `{top.name}` from `{source}`.",))
    if bound:
        plan = plan.joined(imports.remove(line, bound, facts, then=plan))
    for user in users:
        plan = plan.joined(_respell(user, spelling, redirection, facts, line))
    return plan


def _leads_to(name: str, line: Statement, function: Statement, facts: Facts) -> bool:
    [imported, *_] = [each for each in imports_of(line) if each.name == name]
    return name != "*" and facts.resolver.resolve_import(imported, line.module) is function


def _is_from_home(users: list[Reference], old: Statement, facts: Facts) -> bool:
    home = old.path.removesuffix(".py").removesuffix("/__init__")
    return all(facts.resolver.resolve(user.names[:-1], user.line) == home for user in users)


def _import_behind(reference: Reference) -> Statement:
    """The nearest import of the name with which a reference starts."""
    line = reference.line
    name = reference.names[0]
    candidates = []
    for other in line.module.mentioning(name):
        is_visible = other.scope is None or (
            other.scope.keyword == "def" and other.scope.holds(line)
        )
        if is_visible and any(each.name == name for each in imports_of(other)):
            candidates.append(other)
    if not candidates or any(each.parent is not each.scope for each in candidates):
        raise DoubtError(f"import it plainly for {place(line)}")
    return max(candidates, key=lambda each: each.scope.start if each.scope else -1)


def _respell(
    reference: Reference,
    spelling: Sequence[str],
    redirection: Redirection,
    facts: Facts,
    binder: Statement,
) -> Plan:
    """`binder` is the definition or import by which the reference reaches the old function."""
    line = reference.line
    own_words = () if redirection.old.owner else reference.names[:1]
    for name in {*own_words, spelling[0]}:
        if uses.is_shadowed(name, line, facts, own=binder):
            raise DoubtError(f"rename the variable `{name}` around {place(line)}")
    is_mangled = any(name.startswith("__") for name in spelling)
    fields = [x for x in reference.around() if isinstance(x, cst.FormattedStringExpression)]
    is_shown = any(field.equal for field in fields)  # as in f"{_fetch()=}"
    if is_mangled or is_shown:
        raise DoubtError
    steps = _arguments(reference, redirection)
    old_names = {new: old for old, new in redirection.names.items()}
    remarks = [f"Pass `{old_names[step.text]}=` as `{step.text}=`." for step in steps]
    if tuple(spelling) != reference.names:
        steps.append(on_node("replace", line, reference.node, ".".join(spelling)))
    return Plan(tuple(steps), remarks=tuple(remarks))


def _arguments(reference: Reference, redirection: Redirection) -> list[Step]:
    line = reference.line
    call = reference.parent
    if reference.how is not How.CALLED or not isinstance(call, cst.Call):
        _require_only_called(reference)
        old_order = definitions.positional_names(redirection.old)
        stand_in = cst.Call(cst.Name("_"), [cst.Arg(cst.Name(name)) for name in old_order])
        if redirection.drops_result:
            raise DoubtError
        return arguments.adapt(stand_in, line, redirection)
    if redirection.drops_result:
        outer = [node for node in reference.around() if not isinstance(node, cst.Await)][1]
        if not isinstance(outer, cst.Expr):
            raise DoubtError(f"see to {place(line)}, which takes None from it")
    return arguments.adapt(call, line, redirection)


def _require_only_called(reference: Reference) -> None:
    """As in `sorted(rows, key=_weight)`. Anywhere else, its name or identity may matter."""
    match list(reference.around()):
        case [cst.Arg(), cst.Call(function), *_]:
            is_builtin = isinstance(function, cst.Name) or syntax.last_name(function) == "sort"
            if is_builtin and syntax.last_name(function) in _ONLY_CALL_THEIR_ARGUMENT:
                return
    raise DoubtError(f"see to {place(reference.line)}, which uses it as an object")
