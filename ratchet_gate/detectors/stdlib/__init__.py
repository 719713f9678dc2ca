"""`stdlib`: hand-written code for what the standard library has."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ratchet_gate.detectors.model import CodeDetector, Hit, planned
from ratchet_gate.detectors.stdlib import dictionaries, fixing, lazy, searches, slices, unique
from ratchet_gate.detectors.stdlib.matching import Suggestion
from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Statement, memoized


class _Idiom(NamedTuple):
    rule: Callable[[Statement, Facts], Suggestion | None]  # of a logical line
    since: tuple[int, int]  # the first Python that has the replacement
    words: list[str]  # of which that line must hold one


_IDIOMS = (
    _Idiom(dictionaries.counter, since=(3, 1), words=["for"]),
    _Idiom(dictionaries.setdefault, since=(3, 0), words=["not"]),
    _Idiom(unique.fromkeys, since=(3, 7), words=["for"]),
    _Idiom(lazy.cache, since=(3, 9), words=["def"]),
    _Idiom(lazy.cached_property, since=(3, 8), words=["property"]),
    _Idiom(searches.any_or_all, since=(3, 0), words=["for"]),
    _Idiom(slices.batched, since=(3, 12), words=["range"]),
    _Idiom(slices.pairwise, since=(3, 10), words=["zip", "range"]),
    _Idiom(searches.which, since=(3, 3), words=["def"]),
)


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in unit.own_lines():
        for idiom in _idioms_by_line(line.module).get(line, ()):
            suggestion = idiom.rule(line, facts)
            if suggestion and idiom.since <= facts.projects.lowest_python(unit.path):
                yield _hit(suggestion, line)


@memoized
def _idioms_by_line(module: Module) -> dict[Statement, list[_Idiom]]:
    found = defaultdict(list)
    for idiom in _IDIOMS:
        for line in dict.fromkeys(line for word in idiom.words for line in module.near(word)):
            found[line].append(idiom)
    return found


def _hit(suggestion: Suggestion, line: Statement) -> Hit:
    hit = Hit(
        grade="heuristic",
        message=f"This code {suggestion.does}, which `{suggestion.replacement}` does already.",
        advice=suggestion.advice,
        shape=cst.digests.of_block(line),
        at=line,
        line=suggestion.line,
        saves=0 if suggestion.keeps_its_lines else len(line.span) - 1,
    )
    return planned(hit, lambda: _plan(suggestion, line))


def _plan(suggestion: Suggestion, line: Statement) -> Plan:
    """Where there is none, the advice must still say what stands in its way."""
    if line.kind == "for" and not suggestion.keeps_its_lines:
        fixing.require_needless_variables(line)
    if not suggestion.make_plan:
        raise DoubtError
    return suggestion.make_plan()


DETECTOR = CodeDetector(tag="stdlib", rule=find)
