"""`yagni`: an abstract class with at most one implementation, or a protocol that serves nothing."""

from collections.abc import Iterator
from itertools import islice

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.bindings import assignment_of
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.facts.uses import uses_of
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import Finding, digest

_PROTOCOLS = ("typing.Protocol", "typing_extensions.Protocol")
_PLAIN_DECORATORS = {"dataclass", "runtime_checkable"}  # any other may register the class somewhere
_DISCOVERY_HOOKS = {"__init_subclass__", "__subclasshook__"}
_RUN_TIME_CALLS = {"cast", "isinstance", "issubclass", "register", "__subclasses__"}


def find(unit: Statement, resolver: Resolver) -> Iterator[Finding]:
    if unit.keyword != "class" or unit.parent or not narrow.may_be_interface(unit):
        return
    is_protocol = _is_protocol(unit, resolver)
    if not is_protocol and not _is_abc(unit, resolver):
        return
    children = list(islice(resolver.subclasses(unit), 2))
    if (
        len(children) == 2
        or any(paths.is_test(child.path) for child in children)
        or _is_open(unit, resolver)
    ):
        return
    if children and _is_protocol(children[0], resolver):  # it is part of a larger protocol
        return
    uses = list(uses_of(unit, resolver))
    if any(_is_run_time_use(line, unit, resolver) for line in uses):
        return
    if uses and (
        _is_structural(unit, children, resolver) if is_protocol else not _abstract_methods(unit)
    ):
        return
    kind = "protocol" if is_protocol else "abstract class"
    if children:
        message = f"The {kind} `{unit.name}` has one implementation, `{children[0].name}`."
        advice = f"Use `{children[0].name}` directly and delete `{unit.name}`; extract it when a second one exists."
    else:
        message = (
            f"Nothing inherits from{'' if uses else ' or refers to'} the {kind} `{unit.name}`."
        )
        advice = f"Delete `{unit.name}` until something needs it."
    is_plain = not children or (not is_protocol and _has_only_stubs(unit))
    yield Finding(
        tag="yagni",
        grade="likely" if is_plain and not uses else "heuristic",
        path=unit.path,
        line=unit.line,
        symbol=unit.symbol,
        message=message,
        advice=advice,
        related=tuple(child.place for child in children),
        shape=digest(*sorted(unit.members) or [unit.name]),
        excerpt=unit.excerpt(),
    )


def _is_protocol(definition: Statement, resolver: Resolver) -> bool:
    return any(base in _PROTOCOLS for base in resolver.bases(definition))


def _is_abc(definition: Statement, resolver: Resolver) -> bool:
    keywords = cst.ensure_type(syntax.parse_line(definition), cst.ClassDef).keywords
    has_metaclass = any(
        resolver.resolve(syntax.dotted(arg.value), definition) == "abc.ABCMeta" for arg in keywords
    )
    return has_metaclass or "abc.ABC" in resolver.bases(definition)


def _is_open(definition: Statement, resolver: Resolver) -> bool:
    """Whether it is offered to code outside the repository, or finds its implementations at run time."""
    node = cst.ensure_type(syntax.parse(definition), cst.ClassDef)
    return bool(
        syntax.decorator_names(node) - _PLAIN_DECORATORS
        or _DISCOVERY_HOOKS & definition.members.keys()
        or any(
            line.code.startswith("__all__")
            for line in definition.module.mentioning(definition.name)
        )
        or resolver.is_re_exported(definition)
        or resolver.codebase.is_published(definition.name)
    )


def _is_run_time_use(line: Statement, definition: Statement, resolver: Resolver) -> bool:
    """Whether the line instantiates or aliases the class, or checks, casts or registers something against it."""

    def names_it(node: cst.CSTNode) -> bool:
        names = syntax.dotted(node) or tuple((strings.text_of(node) or "").split("."))
        return resolver.resolve(names, line) is definition

    if (
        (assignment := assignment_of(line))
        and syntax.dotted(assignment[1])
        and names_it(assignment[1])
    ):
        return True
    for node in syntax.walk(syntax.parse_line(line)):
        callee = (
            node.func
            if isinstance(node, cst.Call)
            else node.decorator
            if isinstance(node, cst.Decorator)
            else None
        )
        if callee and names_it(callee):
            return True
        if (
            callee
            and syntax.last_name(callee) in _RUN_TIME_CALLS
            and any(map(names_it, syntax.walk(node)))
        ):
            return True
    return False


def _is_structural(protocol: Statement, children: list[Statement], resolver: Resolver) -> bool:
    """Whether a protocol in use is met without inheriting it: by callbacks, outside objects or another class."""
    methods = protocol.members.keys()
    is_checked_at_run_time = any(
        "runtime_checkable" in decorator.code for decorator in protocol.decorators
    )
    if not children or not methods or "__call__" in methods or is_checked_at_run_time:
        return True
    name = max(methods, key=len)
    lines = (
        line
        for module in resolver.codebase.modules_mentioning(name)
        for line in module.mentioning(name)
    )
    owners = (line.owner for line in lines if line.name == name)
    return any(
        owner and owner not in (protocol, *children) and methods <= owner.members.keys()
        for owner in owners
    )


def _methods(definition: Statement) -> list[cst.FunctionDef]:
    return [
        syntax.function_of(member)
        for member in definition.members.values()
        if member.keyword == "def"
    ]


def _abstract_methods(definition: Statement) -> list[cst.FunctionDef]:
    methods = _methods(definition)
    return [
        node
        for node in methods
        if any(name.startswith("abstract") for name in syntax.decorator_names(node))
    ]


def _has_only_stubs(definition: Statement) -> bool:
    methods = _methods(definition)
    return bool(methods) and all(map(syntax.is_placeholder, methods))
