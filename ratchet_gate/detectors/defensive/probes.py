"""`hasattr`, or `getattr` with a default, for an attribute that is always or never there."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.defensive import conditions
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python.cst import definitions, fragments, strings, syntax
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.cst.shape import fragment_digest
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.values import receiver_class
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized_by_word
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.statement import Statement

_PLAIN_BASES = {"abc.ABC", "abc.ABCMeta", "typing.Generic"}
_RECORD_BASES = {"typing.NamedTuple", "pydantic.BaseModel", "pydantic_settings.BaseSettings"}
_OPEN_ENDED = re.compile(r"\b(__getattr__|__getattribute__|__dict__|setattr|vars|extra)\b")
_DELETION = r"del(?<!\wdel)(?:attr)?\b(?s:.){0,1000}?WORD"
_PICKLES = re.compile("pickle")  # a stored object may be older than its field
_FILLS_IN = re.compile(r"\b(setattr|__dict__|namespace)\b")
# An object of such a class may be in use though its constructor has not run to its end.
_BYPASSES_CONSTRUCTOR = re.compile(r"\b(__del__|__[gs]etstate__|__dict__|__new__)\b")
_CALL_ON_SELF = re.compile(rf"\bself\s*\.{NAME_CHARACTER}+\s*\(")
_HANDS_SELF_ON = re.compile(
    rf"\bself\b(?!\s*\.)|{_CALL_ON_SELF.pattern}|\bsuper\b(?!\(\)\s*\.__init__\(\))"
)


def find(line: Statement, unit: Statement, facts: Facts) -> Iterator[Hit]:
    if "attr" not in line.line_text:
        return
    for node in syntax.walk(fragments.parse_line(line), leaves=(cst.Assert,)):
        match node:
            case cst.Call(cst.Name("hasattr"), [value, name]):
                hit = _judge(value.value, name.value, line, facts, has_default=False)
            case cst.Call(cst.Name("getattr"), [value, name, _]):
                hit = _judge(value.value, name.value, line, facts, has_default=True)
            case _:
                continue
        if hit:
            span = _lines_of(name.value, line)
            yield hit._replace(shape=fragment_digest(node, unit), at=line, span=span)


def _lines_of(quoted: cst.CSTNode, line: Statement) -> range:
    """One statement can hold many probes."""
    name = re.escape(syntax.source_of(quoted))
    probe = re.search(rf"attr\([^,]*,\s*{name}", line.line_text)
    if not probe:
        return line.line_span
    return line.module.lines_between(line.start + probe.start(), line.start + probe.end())


def _judge(
    value: cst.CSTNode, quoted: cst.CSTNode, line: Statement, facts: Facts, *, has_default: bool
) -> Hit | None:
    name = strings.text_of(quoted)
    if not name or name.startswith("__") or _is_tested_for_its_class(value, line):
        return None
    known = facts.values.class_of(value, line)
    if not known or line.module.has_match(_PICKLES):
        return None
    definition = known.definition
    bases = facts.classes.outside_bases(facts.classes.line_of(definition))
    if bases - _PLAIN_BASES - _RECORD_BASES:
        return None
    access = f"{syntax.one_line(value)}.{name}"
    declarations = facts.classes.declarations(definition, name)
    if not declarations:
        if not bases & _RECORD_BASES and _is_never_given(name, definition, line, facts):
            return _never_there(access, definition, has_default=has_default)
        return None
    if known.may_be_none and not conditions.is_known_to_be_there(value, line):
        return None
    is_own = receiver_class(value, line) is not None
    for declaration in declarations:
        if _always_gives(declaration, line, facts, is_own=is_own) and not _is_deleted(
            facts.codebase, name, facts
        ):
            return _always_there(access, definition, declaration, has_default=has_default)
    return None


def _never_there(access: str, definition: Statement, *, has_default: bool) -> Hit:
    fallback = "its default" if has_default else "the code that runs when it is missing"
    return Hit(
        grade="likely",
        message=f"`{access}` is never there: `{definition.name}` does not have it, "
        "and nothing in the repository defines or sets that name.",
        advice=f"Remove the probe, and keep only {fallback}.",
        shape="",
        related=[definition.place],
        saves=0,
    )


def _always_there(
    access: str, definition: Statement, declaration: Statement, *, has_default: bool
) -> Hit:
    place = f"{declaration.path}:{declaration.line}"
    return Hit(
        grade="likely" if declaration.owner else "heuristic",
        message=f"`{access}` is always there: `{definition.name}` declares it at {place}.",
        advice=f"Write `{access}`." if has_default else "Remove the probe and its fallback.",
        shape="",
        related=[declaration.place],
        saves=0,
    )


def _is_tested_for_its_class(value: cst.CSTNode, line: Statement) -> bool:
    """Then the function takes more than its annotation says."""
    name = re.escape(syntax.bare_line(value))
    return bool(re.search(rf"isinstance\({name},", without_prose(line.unit)))


def _is_never_given(name: str, definition: Statement, line: Statement, facts: Facts) -> bool:
    """Not by any subclass either, be it in tests or, as the manual may say, in a user's code."""
    if facts.codebase.elsewhere.is_published(name) or facts.references.is_public(definition):
        return False
    for reference in facts.references.named(name):
        is_read = reference.how in (How.READ, How.CALLED)
        if not is_read and not _is_probed(reference.line, name):
            return False
    if any(_OPEN_ENDED.search(without_prose(each)) for each in facts.classes.family(definition)):
        return False
    for path in facts.codebase.sources_mentioning(definition.name):
        if facts.codebase.module(path).has_match(_FILLS_IN):
            return False
    return receiver_class(cst.Name("self"), line) is not definition or not _is_mixin(definition)


def _is_probed(line: Statement, name: str) -> bool:
    return bool(re.search(rf"""(has|get)attr\([^()]*["']{re.escape(name)}["']""", line.line_text))


def _is_mixin(definition: Statement) -> bool:
    return "__init__" not in definition.members


def _always_gives(declaration: Statement, probe: Statement, facts: Facts, *, is_own: bool) -> bool:
    holder = declaration.owner
    if not holder:
        return _is_set_by_constructor(declaration, probe, facts, is_own=is_own)
    if declaration.parent is not holder:
        return False
    if declaration.keyword:  # a property may raise AttributeError
        return not definitions.decorator_names(declaration) - definitions.BINDING_DECORATORS
    bases = facts.classes.outside_bases(facts.classes.line_of(holder))
    is_record = bool(bases & _RECORD_BASES) or "dataclass" in definitions.decorator_names(holder)
    assignment = fragments.assignment_of(declaration)
    if is_record and "__init__" not in holder.members:
        return not re.search(r"init\s*=\s*False|InitVar|ClassVar|PrivateAttr", declaration.code)
    return assignment is not None and not isinstance(assignment.value, cst.Call)  # no descriptor


def _is_set_by_constructor(
    assignment: Statement, probe: Statement, facts: Facts, *, is_own: bool
) -> bool:
    constructor = assignment.unit
    owner = constructor.owner
    if not owner or constructor.name != "__init__" or assignment.parent is not constructor:
        return False
    if not fragments.assignment_of(assignment):
        return False
    before = constructor.module.code[constructor.line_end : assignment.start]
    if re.search(r"\breturn\b", before):
        return False
    # The object's own code may run before it is complete, or after its constructor has failed.
    if is_own and (probe.unit.is_dunder or _HANDS_SELF_ON.search(before)):
        return False
    for relative in facts.classes.family(owner):
        if _BYPASSES_CONSTRUCTOR.search(without_prose(relative)):
            return False
        is_heir = relative is not owner and owner in facts.classes.line_of(relative)
        if is_heir and not _starts_with_inherited_constructor(relative):
            return False
    return True


def _starts_with_inherited_constructor(heir: Statement) -> bool:
    own = heir.members.get("__init__")
    if not own:
        return not heir.decorators  # `dataclass` writes one of its own
    before, call, _ = heir.module.code[own.line_end : own.end].partition(".__init__")
    return bool(call) and not _CALL_ON_SELF.search(before)


@memoized_by_word
def _is_deleted(codebase: Codebase, name: str, facts: Facts) -> bool:
    files = codebase.matching(_DELETION, name, codebase.sources_mentioning(name))
    for reference in facts.references.in_files(files, name, _may_delete):
        is_target = reference.how is How.ASSIGNED and isinstance(reference.node, cst.Attribute)
        if is_target if reference.line.first_word == "del" else reference.how is How.QUOTED:
            return True
    return False


def _may_delete(line: Statement) -> bool:
    return line.first_word == "del" or "delattr" in line.code
