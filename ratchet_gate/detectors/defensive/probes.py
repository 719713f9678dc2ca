"""`hasattr`, or `getattr` with a default, for an attribute that is always or never there."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from ratchet_gate.detectors.defensive import options
from ratchet_gate.detectors.defensive.expressions import hit_on
from ratchet_gate.detectors.model import Hit
from ratchet_gate.planning.steps import place
from ratchet_gate.python.facts import flow
from ratchet_gate.python.facts.classes import PASSIVE_BASES
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.exposure import exports
from ratchet_gate.python.facts.exposure.decorators import has_active_decorator
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.values import method_receiving
from ratchet_gate.python.model import (
    Module,
    Role,
    Statement,
    Use,
    definitions,
    memoized,
    memoized_by_word,
    nodes,
)
from ratchet_gate.python.model.shape import same

_RECORD_BASES = {"typing.NamedTuple", "pydantic.BaseModel", "pydantic_settings.BaseSettings"}
_OPEN_ENDED = ("__getattr__", "__getattribute__", "__dict__", "setattr", "vars", "extra")
_DELETION = r"del(?<!\wdel)(?:attr)?\b(?s:.){0,1000}?WORD"
_FILLS_IN = ("setattr", "__dict__", "namespace")
# An object of such a class may be in use though its constructor has not run to its end.
_BYPASSES_CONSTRUCTOR = ("__del__", "__getstate__", "__setstate__", "__dict__", "__new__")
_MADE_BARE = r"""__new__\(\s*(\w+\.)*WORD\b|WORD(,\s*["']|\.)__init__["']"""
_ARGUMENTS = {"hasattr": 2, "getattr": 3}


def find(line: Statement, facts: Facts) -> Iterator[Hit]:
    for use in _probes_by_line(line.module).get(line, ()):
        if hit := _judge(use, facts):
            yield hit


@memoized
def _probes_by_line(module: Module) -> dict[Statement, list[Use]]:
    found = defaultdict(list)
    for name, arguments in _ARGUMENTS.items():
        for use in module.uses(name):
            is_probe = use.is_bare and use.call and len(use.call.args) == arguments
            is_asserted = isinstance(use.line.node, ast.Assert)
            if is_probe and not is_asserted and not use.scope.bindings(name):
                found[use.line].append(use)
    return found


def _judge(probe: Use, facts: Facts) -> Hit | None:
    line = probe.line
    value, quoted = probe.parent.args[:2]
    name = nodes.text_of(quoted)
    if not name or "__" in name:
        return None
    access = f"{line.source_of(value)}.{name}"
    if option := options.line_defining(name, value, line, facts):
        return _always_there(probe, access, "the parser", option)
    instance = facts.values.class_of(value, line)
    if not instance or _is_tested_for_its_class(value, line):
        return None
    definition = instance.definition
    lineage = facts.classes.lineage(definition)
    bases = facts.classes.outside_bases(lineage)
    if bases - PASSIVE_BASES - _RECORD_BASES or _unpickles(line.module):
        return None
    if any(has_active_decorator(each, facts) for each in lineage):
        return None
    declarations = facts.classes.declarations(definition, name)
    if not declarations:
        if _is_never_given(name, definition, line, facts):
            return _never_there(probe, access, definition)
        return None
    if instance.may_be_none and not flow.is_not_none(value, line, facts):
        return None
    method = method_receiving(value, line)
    for declaration in declarations:
        is_given = _always_gives(declaration, name, definition, method, facts)
        if is_given and not _may_be_taken_away(name, definition, facts):
            return _always_there(probe, access, f"`{definition.name}`", declaration)
    return None


def _unpickles(module: Module) -> bool:
    """A stored object may be older than its field."""
    imports = [each for line in module.import_lines for each in line.imports]
    return any("pickle" in name.lower() for each in imports for name in each.path)


def _never_there(probe: Use, access: str, definition: Statement) -> Hit:
    message = (
        f"`{access}` is never there: `{definition.name}` does not have it, "
        "and nothing in the repository defines or sets that name."
    )
    fallback = "its default" if probe.name == "getattr" else "the code that runs when it is missing"
    return _hit(
        "likely", message, f"Remove the probe, and keep only {fallback}.", probe, definition
    )


def _always_there(probe: Use, access: str, holder: str, declaration: Statement) -> Hit:
    is_plain = declaration.owner and not definitions.is_decorated(declaration)
    message = f"`{access}` is always there: {holder} declares it at {place(declaration)}."
    has_default = probe.name == "getattr"
    advice = f"Write `{access}`." if has_default else "Remove the probe and its fallback."
    return _hit("likely" if is_plain else "heuristic", message, advice, probe, declaration)


def _hit(grade: str, message: str, advice: str, probe: Use, evidence: Statement) -> Hit:
    hit = hit_on(probe.parent, probe.line, message, advice)
    return hit._replace(grade=grade, related=[evidence.place])


def _is_tested_for_its_class(value: ast.expr, line: Statement) -> bool:
    """Then the function takes more than its annotation says."""
    calls = [use.call for use in line.unit.uses("isinstance")]
    return any(call and call.args and same(call.args[0], value) for call in calls)


def _is_never_given(name: str, definition: Statement, line: Statement, facts: Facts) -> bool:
    """Not by any subclass either, be it in tests or, as the manual may say, in a user's code."""
    codebase = facts.codebase
    if codebase.other_files.is_published(name) or exports.is_public(definition, facts):
        return False
    for use in codebase.uses(name):
        if not use.is_read and not (use.is_string and nodes.called_name(use.parent) in _ARGUMENTS):
            return False
    family = facts.classes.family(definition)
    if facts.classes.outside_bases(family) - PASSIVE_BASES or codebase.is_in_unreadable_file(name):
        return False
    if any(each.names_any(*_OPEN_ENDED) for each in family):
        return False
    if any(has_active_decorator(each, facts) for each in family):
        return False
    for path in codebase.sources_mentioning(definition.name):
        if codebase.module(path).names_any(*_FILLS_IN):
            return False
    is_mixin = "__init__" not in definition.members
    return not (is_mixin and definition.holds(line))


def _always_gives(
    declaration: Statement, name: str, definition: Statement, method: Statement | None, facts: Facts
) -> bool:
    """`method` is that whose `self` or `cls` is probed, if any."""
    holder = declaration.owner
    is_of_class = method is not None and definitions.receiver_of(method) == "cls"
    if not holder:
        return not is_of_class and _is_set_by_constructor(declaration, method, facts)
    if declaration.parent is not holder:
        return False
    if declaration.name:
        return not definitions.is_decorated(declaration) or _only_gives_stored(declaration, facts)
    value = definitions.value_of(declaration)
    if facts.classes.outside_bases(facts.classes.lineage(holder)) & _RECORD_BASES:
        is_field = not name.startswith("_")  # pydantic leaves private attributes unset
    else:
        is_field = "dataclass" in definitions.decorator_names(holder)
    if is_field and not is_of_class and _always_sets_its_fields(definition, holder, facts):
        return not declaration.names_any("init", "InitVar", "ClassVar", "PrivateAttr")
    return value is not None and not isinstance(value, ast.Call)  # no descriptor


def _only_gives_stored(method: Statement, facts: Facts) -> bool:
    """Any other property may raise AttributeError."""
    match nodes.effective(method.node.body):
        case [ast.Return(value)] if definitions.decorator_names(method) == {"property"}:
            names = nodes.dotted(value)
        case _:
            return False
    if not method.owner or len(names) < 2 or names[0] != "self":
        return False
    setters = facts.classes.declarations(method.owner, names[1])
    is_set = len(setters) == 1 and _is_set_by_constructor(setters[0], None, facts)
    return is_set and (len(names) == 2 or isinstance(definitions.value_of(setters[0]), ast.Call))


def _always_sets_its_fields(definition: Statement, record: Statement, facts: Facts) -> bool:
    """Whether each object of a class is made by the constructor that a record is given."""
    for relative in facts.classes.family(definition):
        options = [item.keyword for each in relative.decorators for item in nodes.items_of(each)]
        own = relative.members.get("__init__")
        if "init" in options or "__new__" in relative.members:
            return False
        if own and relative is record and "dataclass" in definitions.decorator_names(record):
            return False
        if own and not any(use.call for use in own.uses("__init__")):
            return False
    calls = [use for use in facts.codebase.source_uses("model_construct") if use.is_attribute]
    return all(facts.resolver.meaning(use.node.value, use.line) is not definition for use in calls)


def _is_set_by_constructor(assignment: Statement, method: Statement | None, facts: Facts) -> bool:
    constructor = assignment.unit
    owner = constructor.owner
    if not owner or constructor.name != "__init__" or assignment.parent is not constructor:
        return False
    before = constructor.module.statements[constructor.number + 1 : assignment.number]
    if not definitions.value_of(assignment) or any(line.kind == "return" for line in before):
        return False
    # Other code may run before the object is complete, or after its constructor has failed.
    if (method and method.is_dunder) or any(map(_hands_self_on, [*before, assignment])):
        return False
    for heir in chain([owner], facts.classes.subclasses(owner)):
        if any(map(_may_bypass_constructor, facts.classes.lineage(heir))):
            return False
        if any(map(_makes_bare_object, facts.codebase.uses_like(_MADE_BARE, heir.name))):
            return False
        if heir is not owner and not _starts_with_inherited_constructor(heir):
            return False
    return True


def _makes_bare_object(use: Use) -> bool:
    """As tests often do, by `__new__` or by patching the constructor."""
    return not use.call and not {"__new__", "__init__"}.isdisjoint(use.line.own_uses)


@memoized
def _may_bypass_constructor(definition: Statement) -> bool:
    return definition.names_any(*_BYPASSES_CONSTRUCTOR)


def _hands_self_on(line: Statement) -> bool:
    for use in line.own_uses.get("self", ()):
        attribute, outer = (*use.around(), None)[:2]
        is_called_on = getattr(outer, "func", None) is attribute
        if use.is_bare and (is_called_on or not isinstance(attribute, ast.Attribute)):
            return True
    calls = [use.around()[2:3] for use in line.own_uses.get("super", ())]
    return any(
        nodes.called_name(call) != "__init__" or nodes.items_of(call)
        for found in calls
        for call in found
    )


def _starts_with_inherited_constructor(heir: Statement) -> bool:
    own = heir.members.get("__init__")
    if not own:
        return not heir.decorators  # `dataclass` writes one of its own
    for line in own.body:
        if any(use.call for use in line.own_uses.get("__init__", ())):
            return True
        if line.kind == "return" or any(map(_hands_self_on, line.lines())):
            return False
    return False


def _may_be_taken_away(name: str, definition: Statement, facts: Facts) -> bool:
    """By `del`, or by a property of a subclass that raises."""
    for method in facts.classes.methods_named(name):
        raises = method.decorators and any(line.kind == "raise" for line in method.lines())
        if raises and facts.classes.is_member_for(method, definition):
            return True
    return _is_deleted(facts.codebase, name)


@memoized_by_word
def _is_deleted(codebase: Codebase, name: str) -> bool:
    files = codebase.matching(_DELETION, name, codebase.sources_mentioning(name))
    for use in codebase.uses(name, files):
        if use.role is Role.DELETED and (use.is_attribute or use.line.owner):
            return True
        if use.is_string and nodes.called_name(use.parent) == "delattr":
            return True
    return False
