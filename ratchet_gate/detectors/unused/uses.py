"""The places in the code that may use a definition. Where that is in doubt, they do."""

import re
import sys
from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.unused import namesakes
from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import NAME_CHARACTER, PROSE, whole_word
from ratchet_gate.python.text.statement import Statement

_ALIAS = re.compile(r"\bas\b")
_NO_USE = (How.DEFINED, How.KEYWORD, How.ASSIGNED, How.DECLARED, How.EXPORTED)


def uses_of(subject: Subject, facts: Facts) -> Iterator[Reference]:
    """Its own file comes first, which most often settles the matter."""
    of_other_classes = []
    for word, reference in mentions_of(subject, facts):
        if subject.holds(reference.line) or not _may_use(reference, word, subject, facts):
            continue
        other = _class_with_namesake(reference, subject, facts)
        if other:
            of_other_classes.append((reference, other))
        else:
            yield reference
    # A subclass may inherit from both. To find all subclasses is slow, so that comes last.
    for reference, other in of_other_classes:
        if subject.owner and other in facts.classes.family(subject.owner):
            yield reference


def mentions_of(subject: Subject, facts: Facts) -> Iterator[tuple[str, Reference]]:
    """Each comes with its word, which is the name or an alias. Its own lines may be left out."""
    line = subject.line
    if line.scope and not subject.owner:
        for reference in facts.references.within(line.scope, subject.name):
            yield subject.name, reference
        return
    if namesakes.is_common(subject, facts) and not _may_have_alias(subject, facts):
        for reference in namesakes.mentions_for(subject, facts):
            yield subject.name, reference
        return

    def is_outside(other: Statement) -> bool:
        return not subject.holds(other)

    outside = filter(is_outside, line.module.mentioning(subject.name))
    at_home = (each for each in outside if not each.only_defines(subject.name))
    for reference in facts.references.on_lines(at_home, subject.name):
        yield subject.name, reference
    for word, reference in facts.references.beyond_definitions(line, subject.name, is_outside):
        if reference.line.module is not line.module or word != subject.name:
            yield word, reference


def _may_have_alias(subject: Subject, facts: Facts) -> bool:
    if subject.owner:
        return False
    mentions = namesakes.mentions_for(subject, facts)
    return any(each.how is How.IMPORTED and _ALIAS.search(each.line.code) for each in mentions)


def _may_use(reference: Reference, word: str, subject: Subject, facts: Facts) -> bool:
    if reference.how is How.QUOTED:
        return may_quote(reference, word)
    if reference.how is How.IMPORTED:
        return not subject.owner and _is_more_than_passed_on(reference.line, subject, facts)
    if reference.how in _NO_USE:
        # Code that replaces a method or a constant relies on its being there.
        is_replaced = reference.how is How.ASSIGNED and isinstance(reference.node, cst.Attribute)
        return is_replaced and subject.kind != "attribute"
    if subject.owner:
        return _may_mean_member(reference, subject.owner, facts)
    return _may_mean_global(reference, word, subject, facts)


def may_set(reference: Reference, attribute: Subject, facts: Facts) -> bool:
    """Whether an assignment or a keyword argument is for this attribute."""
    assert attribute.owner
    if reference.how is How.ASSIGNED:
        is_member = _may_mean_member(reference, attribute.owner, facts)
        return is_member and not _class_with_namesake(reference, attribute, facts)
    calls = [node for node in reference.around() if isinstance(node, cst.Call)]
    is_field = attribute.line.owner is not None
    return is_field and bool(calls) and syntax.last_name(calls[0].func) == attribute.owner.name


def may_quote(reference: Reference, word: str) -> bool:
    """A sentence may hold any word. Templates, commands and code put a sign next to a name."""
    text = strings.text_around_fields(reference.node, "{}")
    if not PROSE.search(text):
        return True
    name = whole_word(word)
    sign = rf"{NAME_CHARACTER}[.:]|[{{|\[]\s*|@|import (?:{NAME_CHARACTER}|[, ])*"
    return bool(re.search(rf"({sign}){name}|{name}[(\[]", text))


def _is_more_than_passed_on(line: Statement, subject: Subject, facts: Facts) -> bool:
    """A test may import a fixture, and a fallback import binds a name that leads elsewhere."""
    is_plain = line.parent is None or line.parent.keyword or "TYPE_CHECKING" in line.parent.code
    if is_plain and facts.codebase.is_source(line.path):
        return False
    return not leads_elsewhere(line, subject, facts)


def leads_elsewhere(line: Statement, subject: Subject, facts: Facts) -> bool:
    """Whether a line imports only namesakes of it."""
    targets = facts.references.imported_by(line, subject.name)
    return all(_is_another(target, subject) for target in targets)


def _may_mean_global(reference: Reference, word: str, subject: Subject, facts: Facts) -> bool:
    line = reference.line
    target = facts.resolver.resolve(reference.names, line)
    if isinstance(target, Statement) and target.scope and not target.keyword:
        return line.module is subject.line.module  # a variable may be bound on only some paths
    if target:
        return not _is_another(target, subject)
    if isinstance(reference.node, cst.Attribute):  # of what may be its module
        is_object = facts.values.class_of(reference.node.value, line) is not None
        return word == subject.name and not is_object
    return True


def _is_another(target: Statement | str | None, subject: Subject) -> bool:
    """`sys.path` can be changed, so an import that names its module may lead to it."""
    if target is None or target is subject.line:
        return False
    home = paths.module_name(subject.line.path)
    if isinstance(target, str):
        return home not in target.split(".")
    is_importable_alone = paths.name(target.path) != "__init__.py" and not target.scope
    return not (is_importable_alone and paths.module_name(target.path) == home)


def _may_mean_member(reference: Reference, owner: Statement, facts: Facts) -> bool:
    line = reference.line
    if not isinstance(reference.node, cst.Attribute):
        return line.scope is owner or isinstance(reference.parent, cst.MatchKeywordElement)
    holder = facts.resolver.resolve(syntax.dotted(reference.node.value), line)
    return holder not in sys.stdlib_module_names and holder != "os.path"


def _class_with_namesake(reference: Reference, member: Subject, facts: Facts) -> Statement | None:
    """The class that an attribute is taken from, if that is plainly not the member's own."""
    if not member.owner or not isinstance(reference.node, cst.Attribute):
        return None
    holder = reference.node.value
    known = facts.values.class_of(holder, reference.line)
    other = known.definition if known else None
    target = other or facts.resolver.resolve(syntax.dotted(holder), reference.line)
    if not isinstance(target, Statement) or target.keyword != "class":
        return None
    classes = facts.classes
    if member.owner in classes.line_of(target) or target in classes.line_of(member.owner):
        return None
    return target if namesakes.has_its_own(target, member.name, facts) else None
