"""How a definition can be used with no call in sight."""

import builtins
import re
from fnmatch import fnmatchcase

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.unused import computed, handing, modules, promises
from ratchet_gate.detectors.unused.subjects import Subject, subject_on
from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.statement import Statement

# Any other decorator may register what it is put on.
_PLAIN_DECORATORS = """
    property staticmethod classmethod abc.abstractmethod typing.final typing.runtime_checkable
    functools.cache functools.lru_cache functools.cached_property functools.total_ordering
    functools.wraps contextlib.contextmanager contextlib.asynccontextmanager dataclasses.dataclass
    enum.unique
"""
# These call no member of a subclass but by the names that Python's own operators use.
_PASSIVE_BASES = {"abc.ABC", "abc.ABCMeta", "typing.Generic"}
# These keep no list of their subclasses. Nor does any builtin.
_UNREGISTERING_BASES = re.compile(r"(builtins|abc|typing|enum|collections)\..*|pydantic\.BaseModel")
# What servers, runners and plug-in hosts call in a module that they are pointed at.
_ENTRY_POINT = re.compile(
    r"(async\s+)?def\s+((create|make)_app\b|(async_)?setup(_entry|_platform)?\b|pytest_|"
    r"_?((un)?load|link)_\w+_extension\b|_jupyter_|[^(]+\(\s*event\b[^,]*,\s*context\b)"
)
_LOOKS_FOR_SUBCLASSES = re.compile(r"\b(issubclass|__subclasses__)\b")


def is_registered(subject: Subject, facts: Facts) -> bool:
    """By a decorator, by the project's settings, or by a test runner."""
    line = subject.line
    if paths.is_test(line.path) and not subject.is_private:
        return True
    return has_active_decorator(line, facts) or is_in_used_names(subject, facts)


def has_active_decorator(definition: Statement, facts: Facts) -> bool:
    for decorator in definitions.decorators_of(definition):
        names = syntax.dotted(decorator.func if isinstance(decorator, cst.Call) else decorator)
        target = facts.resolver.resolve(names, definition) or ".".join(names)
        if target not in _PLAIN_DECORATORS.split():
            return True
    return False


def is_in_used_names(subject: Subject, facts: Facts) -> bool:
    if not facts.used_names:
        return False
    module = facts.codebase.locations.dotted_name(subject.line.path)
    spellings = [subject.name, f"{module}.{subject.symbol}"]
    if subject.owner:
        for holder in facts.classes.line_of(subject.owner):
            spellings.append(f"{holder.name}.{subject.name}")
    return any(fnmatchcase(name, pattern) for name in spellings for pattern in facts.used_names)


def has_protocol_name(subject: Subject) -> bool:
    """Python looks for such names as `__len__`, and libraries for such as `_repr_html_`."""
    return subject.name.startswith("_") and subject.name.endswith("_")


def is_hook(subject: Subject, facts: Facts) -> bool:
    """Whether Python, or code that is out of sight, may use it by convention."""
    if has_protocol_name(subject):
        return True
    if not subject.owner:
        return subject.kind == "function" and bool(_ENTRY_POINT.match(subject.line.code))
    holder = subject_on(subject.owner)
    if holder and holder.owner and is_hook(holder, facts):  # as the members of a `class Meta` are
        return True
    return _may_be_called_by_base(subject.name, facts.classes.line_of(subject.owner), facts)


def _may_be_called_by_base(name: str, classes: list[Statement], facts: Facts) -> bool:
    for base in facts.classes.outside_bases(classes) - _PASSIVE_BASES:
        builtin = getattr(builtins, base.removeprefix("builtins."), None)
        if not isinstance(builtin, type) or builtin is type or hasattr(builtin, name):
            return True
    return False


def is_reached_through_object(member: Subject, facts: Facts) -> bool:
    """Whether it is needed as long as its class is."""
    assert member.owner
    family = facts.classes.family(member.owner)
    if _may_be_called_by_base(member.name, family, facts):
        return True
    for relative in family:
        if has_active_decorator(relative, facts) or computed.may_name_member(member, relative):
            return True
    is_attribute = member.kind == "attribute"
    if is_attribute and any(handing.may_be_serialised(each, facts) for each in family):
        return True
    return not member.is_private and any(handing.is_handed_out(each, facts) for each in family)


def is_reached_by_name(subject: Subject, facts: Facts) -> bool:
    if subject.line.scope and not subject.owner:
        return computed.reads_own_names(without_prose(subject.line.scope))
    if promises.is_promised(subject, facts) or computed.may_be_spelt(subject.name, facts):
        return True
    if any(facts.codebase.elsewhere.settings_with(subject.name)):
        return True
    if facts.references.is_in_unreadable_code(subject.name):
        return True
    if subject.kind == "class" and _may_be_found_by_its_base(subject.line, facts):
        return True
    return modules.may_be_looked_into(subject, facts)


def _may_be_found_by_its_base(definition: Statement, facts: Facts) -> bool:
    line_of = facts.classes.line_of(definition)
    if not all(map(_UNREGISTERING_BASES.fullmatch, facts.classes.outside_bases(line_of))):
        return True
    return any(_may_find_its_subclasses(base, facts) for base in line_of[1:])


@memoized
def _may_find_its_subclasses(base: Statement, facts: Facts) -> bool:
    if "__init_subclass__" in base.members or has_active_decorator(base, facts):
        return True
    if _LOOKS_FOR_SUBCLASSES.search(without_prose(base)):
        return True
    for path in facts.codebase.sources_mentioning(base.name):
        for line in facts.codebase.module(path).mentioning(base.name):
            if _LOOKS_FOR_SUBCLASSES.search(_own_code(line.unit)):
                return True
    return False


def _own_code(unit: Statement) -> str:
    return without_prose(unit) if unit.keyword == "def" else unit.code
