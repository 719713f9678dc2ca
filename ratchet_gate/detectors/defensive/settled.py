"""A test that an earlier one has settled."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.defensive import changes, conditions, fixing
from ratchet_gate.detectors.defensive.conditions import Passed
from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.planning.steps import planned
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.shape import fragment_digest
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement

_TESTS = re.compile(r"\bif\b|^elif\b")
_JOIN = re.compile(r"\b(?:and|or|if|elif|else|return|for)\b|[^=!<>]=(?!=)|:")
_NEGATION = re.compile(r"\bnot\b|\blen\b|[\s\\(),]")
_STRING = re.compile(r'"["\s]*')
_COMPARED = re.compile(r"\b(?:is|in)\b|[=!<>]=?")


def find(line: Statement, unit: Statement, facts: Facts) -> Iterator[Hit]:
    if unit.keyword != "def" or line is unit or not _TESTS.search(line.code):
        return
    subjects = _subjects_by_text(line)
    headers = []
    for header, outcome in conditions.branches_before(line):
        if set(subjects).intersection(_subjects_by_text(header)):
            headers.append((header, outcome))
    if not headers and len(set(subjects)) == len(subjects):
        return
    passed = [Passed(conditions.test_of(header), outcome, header) for header, outcome in headers]
    for test in _tests_on(line):
        for part, on_the_way in _simple_tests(test, passed, line):
            hit = _judge(part, on_the_way, line, facts, is_whole=part is test)
            if hit:
                yield hit._replace(shape=fragment_digest(part, unit))
                return


@memoized
def _subjects_by_text(line: Statement) -> list[str]:
    """What each test on a line is about. Only lines that share one are worth parsing."""
    subjects = []
    for piece in _JOIN.split(_STRING.sub('" ', line.code)):
        subject = _NEGATION.sub("", _COMPARED.split(piece)[0])
        if subject:
            subjects.append(subject)
    return subjects


def _tests_on(line: Statement) -> Iterator[cst.BaseExpression]:
    """A lambda runs later, and a comprehension has variables of its own."""
    if line.first_word in ("if", "elif"):
        yield conditions.test_of(line)
        return
    for node in syntax.walk(fragments.clause_of(line), leaves=(cst.Lambda, cst.BaseComp)):
        if isinstance(node, cst.IfExp):
            yield node.test


def _simple_tests(
    test: cst.BaseExpression, passed: list[Passed], line: Statement
) -> Iterator[tuple[cst.BaseExpression, list[Passed]]]:
    """Each with all that was tested on the way to it, the nearest first."""
    match test:
        case cst.BooleanOperation(left, operator, right):
            yield from _simple_tests(left, passed, line)
            before = Passed(left, isinstance(operator, cst.And), line)
            yield from _simple_tests(right, [before, *passed], line)
        case cst.UnaryOperation(cst.Not(), cst.BooleanOperation() as inner):
            yield from _simple_tests(inner, passed, line)
        case _:
            yield test, passed


def _judge(
    test: cst.BaseExpression, passed: list[Passed], line: Statement, facts: Facts, *, is_whole: bool
) -> Hit | None:
    [(bare, is_affirmed)] = conditions.parts_of(test, True)
    asked = conditions.claim_of(bare, is_affirmed)
    if not asked:
        return None
    for earlier in passed:
        for part, known in conditions.claims_in(earlier):
            outcome = conditions.outcome_given(asked, known)
            lasting = bare if asked.relation == "is" else part  # what is not None stays so
            if outcome is not None and not changes.may_change(lasting, earlier, line, facts):
                return _hit(test, outcome, part, earlier.line, line, facts, is_whole=is_whole)
    return None


def _hit(
    test: cst.BaseExpression,
    outcome: bool,
    proof: cst.BaseExpression,
    earlier: Statement,
    line: Statement,
    facts: Facts,
    *,
    is_whole: bool,
) -> Hit:
    source = syntax.bare_line(test)
    where = "just before it" if earlier is line else f"at line {earlier.line}"
    if not is_whole:
        advice = f"Take `{source}` as {outcome}, and shorten the condition."
    elif outcome:
        advice = "Remove the test, and keep only the code that runs when it holds."
    else:
        advice = "Remove the test, with the code that runs when it holds."
    is_plain_repeat = earlier is not line and line.first_word != "elif"
    hit = Hit(
        grade="likely" if is_plain_repeat and is_whole else "heuristic",
        message=f"`{source}` is always {str(outcome).lower()} here: "
        f"the test of `{syntax.bare_line(proof)}` {where} has settled it.",
        advice=advice,
        shape="",
        related=[] if earlier is line else [earlier.place],
        at=line,
        span=line.line_span,
        saves=len(line.span) if is_whole and not outcome else int(is_whole and bool(line.body)),
    )
    if is_whole and line.first_word in ("if", "elif"):
        return planned(hit, lambda: fixing.drop_settled_test(line, outcome, proof, earlier, facts))
    return hit
