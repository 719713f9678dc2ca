"""Every use of a definition, for certain. A fix that missed one would break it."""

import re
import sys
from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning import hidden, names
from ratchet_gate.detectors.planning.steps import DoubtError, place
from ratchet_gate.detectors.unused.subjects import Subject, subject_on
from ratchet_gate.detectors.unused.uses import may_quote
from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.bindings import star_imports
from ratchet_gate.python.cst.mentions import How, Reference, is_variable
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.facts.values import receiver_class
from ratchet_gate.python.text.statement import Statement

_FOR_OLD_USERS = re.compile(r"(?i)compat|deprecat|legacy")
_TAKE_ATTRIBUTE_NAMES = ("getattr", "hasattr", "setattr", "object")  # the last is `patch.object`
_BINDS = (How.DEFINED, How.ASSIGNED, How.DECLARED, How.IMPORTED)


def subject_of(definition: Statement) -> Subject:
    subject = subject_on(definition)
    if not subject:
        raise DoubtError(f"make sure that {definition.path} defines `{definition.name}` only once")
    return subject


def is_ours_to_remove(subject: Subject, facts: Facts) -> bool:
    """Whether no code that is out of sight can have come to rely on it."""
    if is_kept_for_others(subject.line):
        return False
    if subject.is_private:
        return True
    return not facts.is_audit and facts.lineage.novelty(subject.line) is Novelty.ADDED


def is_kept_for_others(definition: Statement) -> bool:
    """As a comment above it or on its first line says, or its docstring."""
    module = definition.module
    start = definition.text_start
    while start and module.code[start - 1].isspace():  # comments are masked as spaces
        start -= 1
    texts = [text for _, text in module.comments_between(start, definition.line_end)]
    texts += [line.line_text for line in definition.body[:1] if line.is_docstring]
    return any(map(_FOR_OLD_USERS.search, texts))


def may_have_outside_users(subject: Subject) -> DoubtError:
    return DoubtError(f"make sure that no code outside this repository uses `{subject.name}`")


def certain_uses(subject: Subject, facts: Facts) -> list[Reference]:
    """Its imports too, its entries in `__all__`, and its uses in its own body."""
    hidden.require_no_hidden_use(subject, facts)
    found = []
    for word, reference in _mentions(subject, facts):
        if reference.line is subject.line and reference.how in (How.DEFINED, How.ASSIGNED):
            continue
        means_it = _means_it(reference, word, subject, facts)
        if means_it is None:
            raise DoubtError(f"find out whether {place(reference.line)} means this `{word}`")
        if means_it:
            found.append(reference)
    return found


def is_exported(references: list[Reference]) -> bool:
    return any(reference.how is How.EXPORTED for reference in references)


def require_no_namesake(method: Statement, facts: Facts) -> None:
    assert method.owner
    for relative in facts.classes.family(method.owner):
        if set(facts.classes.declarations(relative, method.name)) - {method}:
            raise DoubtError(f"find out which calls need the `{method.name}` of `{relative.name}`")


def _mentions(subject: Subject, facts: Facts) -> Iterator[tuple[str, Reference]]:
    scope = subject.line.scope
    if scope and not subject.owner:
        return ((subject.name, each) for each in facts.references.within(scope, subject.name))
    return facts.references.named_or_aliased(subject.line, subject.name)


def _means_it(reference: Reference, word: str, subject: Subject, facts: Facts) -> bool | None:
    """None stands for a doubt."""
    if reference.how is How.KEYWORD:
        return None if names.sets_attribute(reference) else False
    if isinstance(reference.node, strings.STRINGS):
        return _quotes_it(reference, word, subject, facts)
    if subject.owner:
        return _means_member(reference, subject.owner, facts)
    line = reference.line
    if reference.how is How.DEFINED:
        return False
    if reference.how is How.IMPORTED:
        verdicts = [_is_it(each, subject) for each in facts.references.imported_by(line, word)]
        return None if None in verdicts else any(verdicts)
    target = facts.resolver.resolve(reference.names, line)
    if target is subject.line:
        return None if reference.how in _BINDS else True
    if isinstance(reference.node, cst.Attribute):
        is_object = facts.values.class_of(reference.node.value, line) is not None
        return False if is_object or word != subject.name else _is_it(target, subject)
    # Another binding of the name may hold on only some paths.
    if line.module is subject.line.module:
        return None
    if subject.line in facts.references.imported_in(line.module, word):
        return None
    if star_imports(line.module) and not subject.is_private:
        return None
    if target is None:  # it may come by way of `%run`, `exec` or a computed `__all__`
        return False if is_variable(word, line) else None
    return _is_it(target, subject)


def _is_it(target: Target, subject: Subject) -> bool | None:
    """`sys.path` can be changed, and a link gives a file a second name. So a path may mislead."""
    home = paths.module_name(subject.line.path)
    if target is subject.line:
        return True
    if isinstance(target, str):
        parts = target.split(".")
        is_stranger = subject.is_private and parts[0] not in sys.stdlib_module_names
        return None if is_stranger or home in parts else False
    if target is None or paths.module_name(target.path) == home:
        return None
    return False


def _quotes_it(reference: Reference, word: str, subject: Subject, facts: Facts) -> bool | None:
    line = reference.line
    if not may_quote(reference, word):
        return False
    text = strings.text_of(reference.node) or ""
    path = tuple(text.replace(":", ".").split("."))
    if reference.how is How.EXPORTED:
        return _is_it(facts.resolver.resolve(path, line), subject)
    if subject.holds(line):
        return False
    holder = _holder_beside(reference)
    if holder:
        target = facts.resolver.resolve((*holder, *path), line)
    else:
        target = facts.resolver.resolve_absolute(path, line.module)
    is_another = isinstance(target, Statement) and _is_it(target, subject) is False
    return False if is_another else None


def _holder_beside(string: Reference) -> tuple[str, ...]:
    """`views` of `getattr(views, "show")`, and of `"show" in views.__all__`."""
    match list(string.around()):
        case [cst.Arg(), cst.Call(function, [cst.Arg(holder), cst.Arg(name), *_]), *_]:
            if name is string.node and syntax.last_name(function) in _TAKE_ATTRIBUTE_NAMES:
                return syntax.dotted(holder)
        case [cst.Comparison(_, [cst.ComparisonTarget(cst.In(), cst.Attribute(holder, name))]), *_]:
            if name.value == "__all__":
                return syntax.dotted(holder)
    return ()


def _means_member(reference: Reference, owner: Statement, facts: Facts) -> bool | None:
    line = reference.line
    family = facts.classes.family(owner)
    if not isinstance(reference.node, cst.Attribute):
        return None if line.scope in family else False
    holder = reference.node.value
    named = facts.resolver.resolve(syntax.dotted(holder), line)
    known = receiver_class(holder, line) or named
    if isinstance(known, str) and known in facts.codebase.locations:
        return False  # a function of that module
    if not isinstance(known, Statement) or known.keyword != "class":
        return None
    if known not in family:
        return False
    is_heir = owner in facts.classes.line_of(known)
    return True if is_heir and reference.how not in _BINDS else None
