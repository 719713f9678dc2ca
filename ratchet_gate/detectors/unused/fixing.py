"""Whether unused code can be deleted, and what goes with it."""

import ast
import re

from ratchet_gate import paths
from ratchet_gate.detectors.unused.liveness import is_used, user_on
from ratchet_gate.plan import DoubtError, Plan, Step, joined
from ratchet_gate.planning import hidden, old_imports, uses
from ratchet_gate.planning.steps import delete, on_node, place
from ratchet_gate.python.facts import loading, purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject, subject_on
from ratchet_gate.python.model import Role, Statement, Use, definitions, nodes
from ratchet_gate.python.model.justifications import comment_in
from ratchet_gate.python.model.nodes import Parameter
from ratchet_gate.python.text.lexer import whole_word


def delete_after_users(subject: Subject, facts: Facts) -> Plan:
    """Only unused code uses it. That has findings of its own, whose fixes this one needs."""
    _require_removable(subject, facts)
    users = []
    import_lines: dict[Statement, None] = {}
    for use in _unexported_uses(subject, facts):
        if subject.line.holds(use.line):
            continue
        if use.role is Role.IMPORTED and not use.line.enclosing:
            import_lines[use.line] = None
        else:
            users.append(_unused_holder(use, facts).line.position)
    names = (subject.name, "__subclasses__") if _has_base(subject.line) else (subject.name,)
    plan = Plan(tuple(_deletions(subject.line)), needs=tuple(users), names=names)
    return joined([plan, *(_without_import(line, subject, facts) for line in import_lines)])


def delete_module(everything: list[Subject], facts: Facts) -> Plan:
    module = everything[0].line.module
    for subject in everything:
        _require_removable(subject, facts)
        for use in _unexported_uses(subject, facts):
            if use.line.module is not module:
                raise DoubtError(f"take `{subject.name}` out of {place(use.line)}")
    hidden.require_unnamed(module, facts)
    names = (paths.module_name(module.path), *(subject.name for subject in everything))
    return Plan((Step("delete file", (module.path, 0)),), names=names)


def drop_parameter(parameter: Parameter, function: Subject, facts: Facts) -> Plan:
    unit = function.line
    name = parameter.name
    arguments = unit.node.args
    is_last_of_its_kind = [parameter.node] in (arguments.kwonlyargs, arguments.posonlyargs)
    if function.owner or unit.decorators or is_last_of_its_kind or arguments.kwarg:
        raise DoubtError
    if not uses.is_ours_to_remove(function, facts):
        raise uses.may_have_outside_users(function)
    if re.search(whole_word(name), definitions.docstring_of(unit)):
        raise DoubtError(f"take `{name}` out of the docstring")
    if any(each.role is Role.QUOTED for each in unit.uses(name)):
        raise DoubtError(f"make sure that no library reads `{name}` through a string")
    if comment_in(unit, unit.body[0].first_row - 1, r"type:\s*\("):
        raise DoubtError(f"take `{name}` out of the type comment")
    if parameter.default and not purity.is_pure(parameter.default, unit, facts):
        raise DoubtError(f"make sure that the default of `{name}` has no effect that is needed")
    steps = [on_node("drop", unit, parameter.node)]
    for use in _unexported_uses(function, facts):
        if use.role is not Role.IMPORTED:
            steps += _without_argument(use, parameter, unit)
    return Plan(tuple(steps), kept=(unit.position,), names=(function.name,))


def _unexported_uses(subject: Subject, facts: Facts) -> list[Use]:
    found = uses.certain_uses(subject, facts)
    if uses.is_exported(found):
        raise uses.may_have_outside_users(subject)
    return found


def _require_removable(subject: Subject, facts: Facts) -> None:
    line = subject.line
    if subject.kind == "attribute":  # its place among the fields, or in a stored object, may matter
        raise DoubtError
    if not uses.is_ours_to_remove(subject, facts):
        raise uses.may_have_outside_users(subject)
    if not purity.only_binds(line, facts):
        raise DoubtError(f"make sure that defining `{subject.name}` has no effect that is needed")
    if _has_base(line) and facts.codebase.files_naming("__subclasses__"):
        raise DoubtError(f"make sure that no call of `__subclasses__` needs `{subject.name}`")
    if subject.kind == "constant" and loading.is_imported_on_trial(line.module, facts.codebase):
        raise DoubtError(f"make sure that `{subject.name}` is not there to make the import fail")
    if subject.owner:
        uses.require_no_namesake(line, facts)
        if "abstractmethod" in definitions.decorator_names(line):
            raise DoubtError


def _has_base(line: Statement) -> bool:
    return line.kind == "class" and bool(definitions.bases_of(line))


def _unused_holder(use: Use, facts: Facts) -> Subject:
    """The outermost unused definition around a use."""
    found = None
    holder = user_on(use.line, facts)
    while holder:
        if not is_used(holder, facts):
            found = holder
        holder = subject_on(holder.line.enclosing) if holder.line.enclosing else None
    if not found:
        raise DoubtError(f"take it out of {place(use.line)}")
    return found


def _deletions(line: Statement) -> list[Step]:
    """A string below a constant is its docstring."""
    following = line.following
    if line.name or not following or not following.is_docstring:
        return [delete(line)]
    return [delete(line), delete(following)]


def _without_import(line: Statement, subject: Subject, facts: Facts) -> Plan:
    own = []
    unused = []
    for imported in line.imports:
        target, *_ = facts.resolver.imported(imported, line.module)
        other = subject_on(target) if isinstance(target, Statement) else None
        if other is subject:
            own.append(imported.name)
        if other and not is_used(other, facts):
            unused.append(imported.name)
    if any(old_imports.is_re_export(line, name) for name in own):
        raise DoubtError(f"make sure that nobody relies on the export at {place(line)}")
    # The others may go in the same run, so it cannot count on them to load their module.
    if_all_go = old_imports.remove(line, unused, facts)
    return if_all_go._replace(steps=old_imports.remove(line, own, facts).steps, names=tuple(own))


def _without_argument(use: Use, parameter: Parameter, function: Statement) -> list[Step]:
    name = parameter.name
    line = use.line
    if not use.call:
        raise DoubtError(f"find out how the function is called through {place(line)}")
    positional = definitions.positional_names(function)
    steps = []
    for number, argument in enumerate(nodes.items_of(use.call)):
        if argument.star:
            raise DoubtError(f"find out whether {place(line)} unpacks `{name}` into the call")
        keyword = argument.keyword
        if keyword == name or (not keyword and positional[number : number + 1] == [name]):
            is_plain = isinstance(argument.value, ast.Name | ast.Constant)
            may_probe_name = line.parent and line.parent.kind == "try"
            if may_probe_name or not is_plain:
                raise DoubtError(f"make sure that the argument at {place(line)} has no effect")
            steps.append(on_node("drop", line, argument.node))
    if not steps and not parameter.default:
        raise DoubtError(f"find out whether the call at {place(line)} is meant to fail")
    return steps
