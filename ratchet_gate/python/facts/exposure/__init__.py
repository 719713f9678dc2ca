"""How a definition can be used with no use in sight."""

import builtins
import re
from fnmatch import fnmatchcase

from ratchet_gate import paths
from ratchet_gate.python.facts.classes import PASSIVE_BASES, UNREGISTERING_BASES
from ratchet_gate.python.facts.exposure import computed, escapes, exports, whole_modules
from ratchet_gate.python.facts.exposure.decorators import has_active_decorator, may_be_registered
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject, subject_on
from ratchet_gate.python.model import Statement, definitions, memoized
from ratchet_gate.python.text.lexer import whole_word

# What servers, runners and plug-in hosts call in a module that they are pointed at.
_ENTRY_POINT = re.compile(
    r"(create|make)_app|(async_)?setup(_entry|_platform)?|plugin|pytest_.*|"
    r"_?((un)?load|link)_\w+_extension|_jupyter_.*"
)
_MIXED_CASE = re.compile(r"[a-z]+[A-Z]")  # as `getValue`: another library has chosen that name
_FIND_SUBCLASSES = ("issubclass", "__subclasses__")


def is_registered(subject: Subject, facts: Facts) -> bool:
    """By a decorator, by the project's settings, or by a test runner."""
    line = subject.line
    if paths.is_test(line.path) and not subject.is_private:
        return True
    return may_be_registered(line, facts) or _is_in_used_names(subject, facts)


def _is_in_used_names(subject: Subject, facts: Facts) -> bool:
    if not facts.used_names:
        return False
    module = facts.codebase.locations.dotted_name(subject.line.path)
    names = [subject.name, f"{module}.{subject.symbol}"]
    if subject.owner:
        for holder in facts.classes.lineage(subject.owner):
            names.append(f"{holder.name}.{subject.name}")
    return any(fnmatchcase(name, pattern) for name in names for pattern in facts.used_names)


def has_protocol_name(subject: Subject) -> bool:
    """Python looks for such names as `__len__`, and libraries for such as `_repr_html_`."""
    return subject.name.startswith("_") and subject.name.endswith("_")


def is_hook(subject: Subject, facts: Facts) -> bool:
    """Whether Python, or code that is out of sight, may use it by convention."""
    if has_protocol_name(subject):
        return True
    if subject.kind == "function":
        is_handler = definitions.positional_names(subject.line)[:2] == ["event", "context"]
        return is_handler or bool(_ENTRY_POINT.fullmatch(subject.name))
    if not subject.owner:
        return False
    if subject.kind == "method" and _MIXED_CASE.match(subject.name):
        return True
    holder = subject_on(subject.owner)
    if holder and holder.owner and is_hook(holder, facts):  # as the members of a `class Meta` are
        return True
    return _may_be_called_by_base(subject.name, facts.classes.lineage(subject.owner), facts)


def _may_be_called_by_base(name: str, classes: list[Statement], facts: Facts) -> bool:
    for base in facts.classes.outside_bases(classes) - PASSIVE_BASES:
        builtin = getattr(builtins, base.removeprefix("builtins."), None)
        if not isinstance(builtin, type) or builtin is type or hasattr(builtin, name):
            return True
    return False


def is_reached_through_object(member: Subject, facts: Facts) -> bool:
    """Whether it is a member that is needed as long as its class is."""
    if not member.owner:
        return False
    family = facts.classes.family(member.owner)
    if _may_be_called_by_base(member.name, family, facts):
        return True
    for relative in family:
        if has_active_decorator(relative, facts) or computed.may_name_member(member, relative):
            return True
    is_attribute = member.kind == "attribute"
    if is_attribute and any(escapes.may_be_taken_apart(each, facts) for each in family):
        return True
    return not member.is_private and any(escapes.is_handed_out(each, facts) for each in family)


def is_reached_by_name(subject: Subject, facts: Facts) -> bool:
    if is_named_out_of_sight(subject, facts):
        return True
    return not subject.is_local and whole_modules.may_be_looked_into(subject, facts)


def is_named_out_of_sight(subject: Subject, facts: Facts) -> bool:
    if subject.line.enclosing and subject.is_local:
        return computed.reads_locals(subject.line.enclosing)
    if exports.is_promised(subject, facts) or computed.may_be_spelt(subject.name, facts):
        return True
    if facts.codebase.other_files.may_use(subject.name):
        return True
    if facts.codebase.is_in_unreadable_file(subject.name) or _is_in_a_doctest(subject):
        return True
    return subject.kind == "class" and _may_be_found_by_its_base(subject.line, facts)


def _is_in_a_doctest(subject: Subject) -> bool:
    examples = filter(definitions.is_example, subject.line.module.near(subject.name))
    code = rf"(>>>|\.\.\.) .*{whole_word(subject.name)}"
    return any(re.search(code, each.text) for each in examples if not subject.line.holds(each))


def _may_be_found_by_its_base(definition: Statement, facts: Facts) -> bool:
    lineage = facts.classes.lineage(definition)
    if not all(map(UNREGISTERING_BASES.fullmatch, facts.classes.outside_bases(lineage))):
        return True
    return any(_may_find_its_subclasses(base, facts) for base in lineage[1:])


@memoized
def _may_find_its_subclasses(base: Statement, facts: Facts) -> bool:
    if "__init_subclass__" in base.members or has_active_decorator(base, facts):
        return True
    users = (use.line.unit for use in facts.codebase.source_uses(base.name))
    return any(unit.names_any(*_FIND_SUBCLASSES) for unit in users)
