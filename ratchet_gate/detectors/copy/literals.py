"""One telling value that is written again: as a constant of the same name, or in several calls."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet_gate.detectors.copy import blame, seeds
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.equivalence import is_changed, names_agree
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.parts import Part
from ratchet_gate.python.facts.similar import Clue, hash_of
from ratchet_gate.python.model import Statement, definitions, memoized, nodes
from ratchet_gate.python.model.effects import is_inert
from ratchet_gate.python.model.shape import plain_shape
from ratchet_gate.python.model.steps import gist_of, is_aside
from ratchet_gate.python.text.lexer import WORD
from ratchet_gate.text import quoted

_TELLING_CHARACTERS = 12  # of all the strings in a constant
_LONG_ARGUMENT = 30  # characters
_FEWEST_CALLS = 3
_CONVENTION = 4  # so many files that spell one value are meant to
_NO_SENTENCE = re.compile(r"[=?*/\\<>|$]")


class _Value(NamedTuple):
    key: int
    number: int  # among those of its unit
    line: Statement
    node: ast.expr
    name: str = ""  # of the constant, if it is one


def keys(unit: Statement) -> list[int]:
    """A key that stands twice in one unit counts as shared."""
    return [value.key for value in _values_in(unit)]


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    reported = set()
    for value in _values_in(unit):
        site = _site(value, facts)
        if value.key in reported or not (site.is_new or facts.wants_old):
            continue
        others = sorted(
            _others(value, facts), key=lambda each: blame.rank(_site(each, facts), facts)
        )
        is_enough = value.name or len(others) + 1 >= _FEWEST_CALLS
        if others and is_enough and blame.is_copy_of(site, _site(others[0], facts), facts):
            reported.add(value.key)
            yield _hit(value, others, facts)


@memoized
def _values_in(unit: Statement) -> list[_Value]:
    name = "" if unit.parent else definitions.declared_name(unit)
    constant = definitions.value_of(unit)
    if name.isupper() and constant:
        text = "".join(nodes.text_around_fields(each, "") for each in gist_of(unit).literals)
        if len(text) < _TELLING_CHARACTERS or not is_inert(constant):
            return []
        key = hash_of([name.lstrip("_"), plain_shape([constant]).key])
        return [_Value(key, 0, unit, constant, name)]
    found: list[_Value] = []
    for line in unit.own_lines()[1:]:
        if line.kind != "raise" and not is_aside(line):
            for node in filter(_is_long, gist_of(line).literals):
                call = line.around(node)[0]
                if node in getattr(call, "args", ()) and nodes.called_name(call) != "cast":
                    key = hash_of(["", nodes.text_of(node) or ""])
                    found.append(_Value(key, len(found), line, node))
    return found


def _is_long(node: ast.expr) -> bool:
    """As a query, an address or a pattern is. A message may stand in many places."""
    text = nodes.text_of(node) or ""
    return len(text) >= _LONG_ARGUMENT and bool(_NO_SENTENCE.search(text.rstrip("?")))


@memoized
def _parts_of(unit: Statement) -> list[Part]:
    return [Part(value.key, (str(value.key),)) for value in _values_in(unit)]


def _site(value: _Value, facts: Facts) -> blame.Site:
    unit = value.line.unit
    is_new = value.number in facts.lineage.added_parts(unit, _parts_of)
    return blame.Site(unit, value.line.line, is_new)


def _others(value: _Value, facts: Facts) -> Iterator[_Value]:
    unit = value.line.unit
    if value.name and not _is_named_in_another_file(value, facts):  # this spares the search
        return
    units = facts.similar.sharing(value.key, keys, unit, lambda: _clue(value))
    if len({each.path for each in units}) >= _CONVENTION:
        return
    for other in dict.fromkeys([*units, unit]):
        if not blame.is_in_reach(unit, other, facts) or blame.stand_apart(unit, other, facts):
            continue
        for theirs in _values_in(other):
            is_repeat = theirs.key == value.key and theirs.line is not value.line
            if is_repeat and (not value.name or _are_one_constant(value, theirs, facts)):
                yield theirs


def _is_named_in_another_file(constant: _Value, facts: Facts) -> bool:
    public = constant.name.lstrip("_")
    files = map(facts.codebase.sources_mentioning, (public, f"_{public}"))
    return any(path != constant.line.path for paths in files for path in paths)


def _clue(value: _Value) -> Clue:
    text = " ".join(nodes.text_around_fields(each, " ") for each in nodes.walk(value.node))
    return Clue([word for word in WORD.findall(text) if word in seeds.words_written_on(value.line)])


def _are_one_constant(value: _Value, other: _Value, facts: Facts) -> bool:
    if value.line.module is other.line.module:
        return False
    if any(is_changed(each.name, each.line) for each in (value, other)):
        return False
    return names_agree(plain_shape([value.node]).free_names, value.line, other.line, facts)


def _hit(value: _Value, others: list[_Value], facts: Facts) -> Hit:
    line = value.line
    original = others[0]
    home = blame.in_shared_home(line, original.line, facts)
    if value.name:
        message = f"`{value.name}` is defined with the same value in {original.line.path}."
        source = blame.way_to(original.line, original.name, line, facts)
        advice = f"Define it once{home}." if source is None else f"Use `{original.name}`{source}."
    else:
        message = f"{quoted(line.source_of(value.node))} is written out in {len(others) + 1} calls."
        advice = f"Make it one constant{home}, or move the call to one function."
    hit = Hit(
        grade="heuristic",
        message=message,
        advice=advice,
        shape=cst.digests.of_expression(value.node, line),
        related=[each.line.place for each in others],
        at=line,
        span=line.header_span,
        saves=len(line.span) - 1,
    )
    return blame.as_copy(hit, line.unit, original.line.unit)
