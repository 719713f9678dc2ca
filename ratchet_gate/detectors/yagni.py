"""`yagni`: an abstract class with at most one implementation, or a protocol that serves nothing."""

from collections.abc import Iterator
from itertools import islice

from ratchet_gate import paths
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.exposure import exports
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import defined_by
from ratchet_gate.python.model import Role, Statement, Use, definitions, nodes
from ratchet_gate.python.text.lexer import PROSE

_INTERFACE_MAKERS = ("abc", "ABC", "ABCMeta", "Protocol")
_PLAIN_DECORATORS = {"dataclass", "runtime_checkable"}  # any other may register the class somewhere
_DISCOVERY_HOOKS = {"__init_subclass__", "__subclasshook__"}
_RUN_TIME_CALLS = {"cast", "isinstance", "issubclass", "register", "__subclasses__"}


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    if unit.kind != "class" or unit.parent:
        return
    if not unit.module.names_any(*_INTERFACE_MAKERS):  # not under another name
        return
    is_protocol = _is_protocol(unit, facts)
    if not (is_protocol or _is_abc(unit, facts)):
        return
    children = list(islice(facts.classes.subclasses(unit), 2))
    if len(children) == 2 or _is_open(unit, facts):
        return
    child = children[0] if children else None
    if child and (paths.is_test(child.path) or _is_protocol(child, facts)):
        return  # it has a test double, or is part of a larger protocol
    uses = _uses(unit, facts)
    if uses and _is_needed(unit, child, uses, facts):
        return

    kind = "protocol" if is_protocol else "abstract class"
    if child:
        message = f"The {kind} `{unit.name}` has one implementation, `{child.name}`."
        advice = (
            f"Use `{child.name}` directly and delete `{unit.name}`; "
            "extract it when a second one exists."
        )
        if not _has_only_stubs(unit):
            advice = f"Move what `{unit.name}` itself implements into `{child.name}`. {advice}"
    else:
        verb = "inherits from" if uses else "inherits from or refers to"
        message = f"Nothing {verb} the {kind} `{unit.name}`."
        advice = f"Delete `{unit.name}` until something needs it."
    is_plain = not child or (not is_protocol and _has_only_stubs(unit))
    yield Hit(
        grade="likely" if is_plain and not uses else "heuristic",
        message=message,
        advice=advice,
        shape=cst.digests.of_members(unit),
        related=[child.place for child in children],
    )


def _is_protocol(definition: Statement, facts: Facts) -> bool:
    return "typing.Protocol" in facts.classes.bases(definition)


def _is_abc(definition: Statement, facts: Facts) -> bool:
    for keyword in definition.node.keywords:
        if facts.resolver.meaning(keyword.value, definition) == "abc.ABCMeta":
            return True
    return "abc.ABC" in facts.classes.bases(definition)


def _is_open(definition: Statement, facts: Facts) -> bool:
    """Whether it is offered to outside code, or finds its implementations at run time."""
    if definitions.decorator_names(definition) - _PLAIN_DECORATORS:
        return True
    if _DISCOVERY_HOOKS.intersection(definition.members):
        return True
    for use in definition.module.uses(definition.name):
        if use.role is Role.EXPORTED:
            return True
    return exports.is_public(definition, facts)


def _uses(definition: Statement, facts: Facts) -> list[Use]:
    """As against importing or inheriting it. Its own body does not count."""
    uses = []
    for use in facts.uses.of(defined_by(definition)):
        is_prose = use.is_string and PROSE.search(nodes.text_of(use.node) or "")
        if (use.is_string and not is_prose) or use.role in (Role.READ, Role.CALLED):
            uses += [] if definition.holds(use.line) else [use]
    return uses


def _is_needed(
    definition: Statement, child: Statement | None, uses: list[Use], facts: Facts
) -> bool:
    """Whether an interface that is in use does more than its one implementation could."""
    if any(_is_run_time_use(use, definition, facts) for use in uses):
        return True
    if _is_protocol(definition, facts):
        return not child or _is_structural(definition, child, facts)
    return not _has_abstract_method(definition)


def _is_run_time_use(use: Use, definition: Statement, facts: Facts) -> bool:
    """Whether it instantiates or aliases the class, or checks, casts or registers against it."""
    names = use.names or tuple((nodes.text_of(use.node) or "").split("."))
    if facts.resolver.meaning_in(names, use.scope) is not definition:
        return False
    if use.role is Role.CALLED or (use.names and definitions.value_of(use.line) is use.node):
        return True
    callees = [nodes.called_name(node) or nodes.last_name(node) for node in use.around()]
    return not _RUN_TIME_CALLS.isdisjoint(callees)


def _is_structural(protocol: Statement, child: Statement, facts: Facts) -> bool:
    """Whether callbacks, outside objects or another class meet a protocol without inheriting it."""
    methods = set(protocol.members)
    if not methods or "__call__" in methods:
        return True
    if "runtime_checkable" in definitions.decorator_names(protocol):
        return True
    rarest = max(protocol.members, key=len)
    for other in (method.owner for method in facts.classes.methods_named(rarest)):
        if other and other not in (protocol, child) and methods.issubset(other.members):
            return True
    return False


def _methods(definition: Statement) -> list[Statement]:
    return [member for member in definition.members.values() if member.kind == "def"]


def _has_abstract_method(definition: Statement) -> bool:
    for method in _methods(definition):
        if any(name.startswith("abstract") for name in definitions.decorator_names(method)):
            return True
    return False


def _has_only_stubs(definition: Statement) -> bool:
    methods = _methods(definition)
    return bool(methods) and all(map(definitions.is_placeholder, methods))


DETECTOR = CodeDetector(tag="yagni", rule=find)
