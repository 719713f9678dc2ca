"""`stdlib`: hand-written code for what the standard library has."""

from collections.abc import Iterator
from functools import partial

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.detectors.planning.steps import DoubtError, planned
from ratchet_gate.detectors.stdlib import dictionaries, fixing, lazy, searches, slices, unique
from ratchet_gate.detectors.stdlib.matching import Suggestion
from ratchet_gate.plan import Plan
from ratchet_gate.python.cst import fragments
from ratchet_gate.python.cst.shape import fragment_digest
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text import search
from ratchet_gate.python.text.statement import Statement

IDIOMS = (
    dictionaries.COUNTER,
    dictionaries.SETDEFAULT,
    unique.FROMKEYS,
    lazy.CACHE,
    lazy.CACHED_PROPERTY,
    searches.ANY_OR_ALL,
    slices.BATCHED,
    slices.PAIRWISE,
    searches.WHICH,
)
_WORDS = {word for idiom in IDIOMS for word in idiom.words}


def may_hold_an_idiom(unit: Statement) -> bool:
    text = unit.own_text
    return any(word in text for word in _WORDS)


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for idiom in IDIOMS:
        for line in search.lines_where(unit, idiom.may_match, needs=idiom.words):
            suggestion = idiom.rule(line, facts)
            if suggestion and idiom.since <= facts.lowest_python(unit.path):
                hit = Hit(
                    grade="heuristic",
                    message=f"This code {suggestion.does}, "
                    f"which `{suggestion.replacement}` does already.",
                    advice=suggestion.advice,
                    shape=fragment_digest(fragments.parse_block(line), unit),
                    at=line,
                    line=suggestion.line,
                    saves=0 if suggestion.keeps_its_lines else len(line.span) - 1,
                )
                yield planned(hit, partial(_plan, suggestion, line, facts))


def _plan(suggestion: Suggestion, line: Statement, facts: Facts) -> Plan:
    """Where there is none, the advice must still say what stands in its way."""
    if line.first_word == "for" and not suggestion.keeps_its_lines:
        fixing.require_needless_variables(line, facts)
    if not suggestion.make_plan:
        raise DoubtError
    return suggestion.make_plan()


DETECTOR = CodeDetector(tag="stdlib", prefilter=may_hold_an_idiom, rule=find)
