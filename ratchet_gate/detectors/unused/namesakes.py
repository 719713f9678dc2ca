"""Sort the mentions of a name that many definitions share, so that each reads only its own."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.outlines import Outlines
from ratchet_gate.python.text.memo import memoized_by_word
from ratchet_gate.python.text.statement import Statement

_MANY = 20  # for fewer, it costs less to stop at the first use than to read all mentions
_INTERFACES = {"typing.Protocol", "abc.ABC", "abc.ABCMeta"}
_ANY = "any definition"

_Sorted = dict[Hashable, list[tuple[int, Reference]]]  # each with its place among all


def is_common(subject: Subject, facts: Facts) -> bool:
    askers = _askers(facts.codebase.outlines, subject.name)
    askers.add(subject)
    return len(askers) > _MANY


def mentions_for(subject: Subject, facts: Facts) -> Iterator[Reference]:
    """All but those that plainly mean a namesake. Its own file comes first."""
    keys: list[Hashable] = [_ANY]
    if subject.owner:
        groups = _by_class(facts.codebase.outlines, subject.name, facts)
        keys += facts.classes.family(subject.owner)
    else:
        groups = _by_module_name(facts.codebase.outlines, subject.name, facts)
        keys.append(paths.module_name(subject.line.path))
    home = subject.line.module
    for _, reference in heapq.merge(*[groups.get((key, home), ()) for key in keys]):
        yield reference
    for _, reference in heapq.merge(*[groups.get(key, ()) for key in keys]):
        if reference.line.module is not home:
            yield reference


def has_its_own(definition: Statement, name: str, facts: Facts) -> bool:
    """Whether a class declares a member, and no other class may stand in for it."""
    if _INTERFACES & facts.classes.outside_bases([definition]):
        return False
    return bool(facts.classes.declarations(definition, name))


@memoized_by_word
def _askers(_: Outlines, _name: str) -> set[Subject]:
    return set()


@memoized_by_word
def _by_class(_: Outlines, name: str, facts: Facts) -> _Sorted:
    return _sorted_by(_class_meant, name, facts)


def _class_meant(reference: Reference, name: str, facts: Facts) -> Hashable:
    if isinstance(reference.node, cst.Attribute):
        known = facts.values.class_of(reference.node.value, reference.line)
        return known.definition if known and has_its_own(known.definition, name, facts) else _ANY
    is_keyword = reference.how is How.KEYWORD or isinstance(
        reference.parent, cst.MatchKeywordElement
    )
    return _ANY if is_keyword or reference.how is How.QUOTED else reference.line.scope


@memoized_by_word
def _by_module_name(_: Outlines, name: str, facts: Facts) -> _Sorted:
    return _sorted_by(_module_meant, name, facts)


def _module_meant(reference: Reference, name: str, facts: Facts) -> Hashable:
    if reference.how is How.KEYWORD:
        return None
    if reference.how is How.IMPORTED:
        targets = list(facts.references.imported_by(reference.line, name))
    elif reference.how is How.ASSIGNED and isinstance(reference.node, cst.Attribute):
        return _ANY
    else:
        targets = [facts.resolver.resolve(reference.names, reference.line)]
    match targets:
        case [Statement(scope=None) as target]:
            return paths.module_name(target.path)
        case [Statement(keyword="")]:  # a variable
            return paths.module_name(reference.line.path)
    return _ANY


def _sorted_by(
    meant: Callable[[Reference, str, Facts], Hashable], name: str, facts: Facts
) -> _Sorted:
    groups = defaultdict(list)
    references = facts.references.named(name, lambda line: not line.only_defines(name))
    for number, reference in enumerate(references):
        if reference.how is not How.DEFINED:
            key = meant(reference, name, facts)
            groups[key].append((number, reference))
            groups[key, reference.line.module].append((number, reference))
    return groups
