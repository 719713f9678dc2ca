"""`yagni`: an abstract class with at most one implementation, or a protocol that serves nothing."""

from collections.abc import Iterator
from itertools import islice

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python.cst import definitions, fragments, strings, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import digest

_INTERFACE_MAKERS = ("abc", "ABC", "ABCMeta", "Protocol")
_PROTOCOLS = ("typing.Protocol", "typing_extensions.Protocol")
_PLAIN_DECORATORS = {"dataclass", "runtime_checkable"}  # any other may register the class somewhere
_DISCOVERY_HOOKS = {"__init_subclass__", "__subclasshook__"}
_RUN_TIME_CALLS = {"cast", "isinstance", "issubclass", "register", "__subclasses__"}


def may_be_interface(unit: Statement) -> bool:
    if unit.keyword != "class" or "(" not in unit.code:
        return False
    return any(word in unit.module.text for word in _INTERFACE_MAKERS)


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    if unit.keyword != "class" or unit.parent:
        return
    is_protocol = _is_protocol(unit, facts)
    if not (is_protocol or _is_abc(unit, facts)) or not _names_an_interface_maker(unit, facts):
        return
    children = list(islice(facts.references.subclasses(unit), 2))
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
        shape=digest(*sorted(unit.members or [unit.name])),
        related=[child.place for child in children],
    )


def _is_protocol(definition: Statement, facts: Facts) -> bool:
    return any(base in _PROTOCOLS for base in facts.resolver.bases(definition))


def _is_abc(definition: Statement, facts: Facts) -> bool:
    for keyword in definitions.header_of(definition).keywords:
        if facts.resolver.resolve(syntax.dotted(keyword.value), definition) == "abc.ABCMeta":
            return True
    return "abc.ABC" in facts.resolver.bases(definition)


def _names_an_interface_maker(definition: Statement, facts: Facts) -> bool:
    """A base that another module has renamed is that module's own kind of class."""
    module = definition.module
    return any(any(facts.references.in_module(module, word)) for word in _INTERFACE_MAKERS)


def _is_open(definition: Statement, facts: Facts) -> bool:
    """Whether it is offered to outside code, or finds its implementations at run time."""
    if definitions.decorator_names(definition) - _PLAIN_DECORATORS:
        return True
    if _DISCOVERY_HOOKS.intersection(definition.members):
        return True
    for reference in facts.references.in_module(definition.module, definition.name):
        if reference.how is How.EXPORTED:
            return True
    return facts.references.is_public(definition)


def _uses(definition: Statement, facts: Facts) -> list[Reference]:
    """As against importing or inheriting it. Its own body does not count."""
    uses = []
    for reference in facts.references.to(definition):
        is_use = reference.how not in (How.IMPORTED, How.INHERITED)
        if is_use and not definition.holds(reference.line):
            uses.append(reference)
    return uses


def _is_needed(
    definition: Statement, child: Statement | None, uses: list[Reference], facts: Facts
) -> bool:
    """Whether an interface that is in use does more than its one implementation could."""
    if any(_is_run_time_use(use, definition, facts) for use in uses):
        return True
    if _is_protocol(definition, facts):
        return not child or _is_structural(definition, child, facts)
    return not _has_abstract_method(definition)


def _is_run_time_use(use: Reference, definition: Statement, facts: Facts) -> bool:
    """Whether it instantiates or aliases the class, or checks, casts or registers against it."""
    names = use.names or tuple((strings.text_of(use.node) or "").split("."))
    if facts.resolver.resolve(names, use.line) is not definition:
        return False
    if use.how is How.CALLED:
        return True
    assignment = fragments.assignment_of(use.line)
    if assignment and assignment.value is use.node and use.names:
        return True
    for outer in use.around():
        match outer:
            case cst.Call(func=callee) | cst.Decorator(decorator=callee):
                if syntax.last_name(callee) in _RUN_TIME_CALLS:
                    return True
    return False


def _is_structural(protocol: Statement, child: Statement, facts: Facts) -> bool:
    """Whether callbacks, outside objects or another class meet a protocol without inheriting it."""
    methods = set(protocol.members)
    if not methods or "__call__" in methods:
        return True
    if "runtime_checkable" in definitions.decorator_names(protocol):
        return True
    rarest = max(protocol.members, key=len)
    for namesake in facts.references.definitions(rarest):
        other = namesake.owner
        if other and other not in (protocol, child) and methods.issubset(other.members):
            return True
    return False


def _methods(definition: Statement) -> list[Statement]:
    return [member for member in definition.members.values() if member.keyword == "def"]


def _has_abstract_method(definition: Statement) -> bool:
    for method in _methods(definition):
        if any(name.startswith("abstract") for name in definitions.decorator_names(method)):
            return True
    return False


def _has_only_stubs(definition: Statement) -> bool:
    methods = _methods(definition)
    return bool(methods) and all(map(definitions.is_placeholder, methods))


DETECTOR = CodeDetector(tag="yagni", prefilter=may_be_interface, rule=find)
