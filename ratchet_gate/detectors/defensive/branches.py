"""A branch that does the same as its neighbour, or as the code after it."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.defensive import conditions, fixing
from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.planning.steps import planned
from ratchet_gate.python.cst import fragments, syntax
from ratchet_gate.python.cst.effects import is_inert
from ratchet_gate.python.cst.shape import fragment_digest, plain_shape, same
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.prose import comment_in
from ratchet_gate.python.text.spelling import spelling_of
from ratchet_gate.python.text.statement import Statement

_NEIGHBOURS = {"if": ("elif", "else"), "elif": ("elif", "else"), "except": ("except",)}
_REMOVE = "Remove this test and its branch."
_SLICE_FROM_START = re.compile(r"\[\s*:")
_FOR_TYPE_CHECKERS = re.compile(r"TYPE_CHECKING|isinstance|version_info")


def find(line: Statement, unit: Statement, facts: Facts) -> Iterator[Hit]:
    if "else" in line.code and _SLICE_FROM_START.search(line.code):
        yield from _needless_length_tests(line, unit)
    if line.first_word == "except" and "Exception" in line.code:
        yield from _errors_caught_anyway(line, unit)
    if line.first_word not in _NEIGHBOURS or not line.body:
        return
    following = line.following
    if following and following.first_word in _NEIGHBOURS[line.first_word]:
        hit = _equal_neighbours(line, following, facts)
    elif line.first_word == "except":
        return
    else:
        hit = _equal_to_what_follows(line, facts)
    if hit:
        yield hit._replace(shape=fragment_digest(fragments.parse_line(line), unit), at=line)


def _equal_neighbours(line: Statement, neighbour: Statement, facts: Facts) -> Hit | None:
    if not _are_equal(line.body, neighbour.body):
        return None
    message = f"This branch does the same as the one at line {neighbour.line}."
    if neighbour.first_word == "else":
        if not _can_go(line):
            return None
        hit = _hit("likely", message, _REMOVE, line, neighbour)
        return _removable(hit, line, neighbour.body, facts)
    catches_all = neighbour.first_word == "except" and _caught_by(neighbour) == ["Exception"]
    # A list of cases may read best with one line for each.
    if len(line.descendants()) == 1 and not catches_all:
        return None
    if catches_all:
        if not all(map(_is_kind_of_exception, _caught_by(line))):
            return None
        advice = "Remove this clause, since the next catches its errors too."
    elif line.first_word == "except":
        advice = "Catch both kinds of error in one `except` clause."
    else:
        advice = "Join the two conditions with `or`, and keep one branch."
    return _hit("heuristic", message, advice, line, neighbour)


def _equal_to_what_follows(line: Statement, facts: Facts) -> Hit | None:
    """It is the last branch of its `if`."""
    is_empty = [inner.code for inner in line.body] == ["pass"]
    if is_empty and line.first_word == "elif" and _can_go(line):
        hit = _hit("heuristic", "This last branch does nothing.", "Remove it.", line, line)
        return _removable(hit, line, line.body, facts)
    if not line.parent or not line.following or not conditions.ends_in_exit(line):
        return None
    siblings = line.parent.body
    start = line.number + 1
    after = siblings[start : start + len(line.body)]
    if not _are_equal(line.body, after) or not _can_go(line):
        return None
    message = f"This branch does the same as the code after it, at line {after[0].line}."
    # The last of several cases may be spelt out to show that it was thought of.
    cases = [
        each for each in siblings[max(start - 2, 0) : start] if each.first_word in ("if", "elif")
    ]
    grade = "heuristic" if len(cases) == 2 else "likely"
    return _removable(_hit(grade, message, _REMOVE, line, after[-1]), line, after, facts)


def _removable(hit: Hit, line: Statement, twin: list[Statement], facts: Facts) -> Hit:
    return planned(hit, lambda: fixing.drop_equal_branch(line, twin, facts))


def _can_go(line: Statement) -> bool:
    return is_inert(conditions.test_of(line)) and not _FOR_TYPE_CHECKERS.search(line.code)


def _are_equal(block: list[Statement], other: list[Statement]) -> bool:
    if len(block) != len(other):
        return False
    for one, two in zip(block, other, strict=True):
        if spelling_of(one) != spelling_of(two):  # saves parsing most
            return False
    for one, two in zip(block, other, strict=True):
        shapes = [plain_shape([fragments.parse_line(each)]).digest for each in (one, two)]
        if shapes[0] != shapes[1] or not _are_equal(one.body, two.body):
            return False
    return True


def _hit(grade: str, message: str, advice: str, line: Statement, other: Statement) -> Hit:
    return Hit(
        grade=grade,
        message=message,
        advice=advice,
        shape="",
        related=[] if other is line else [other.place],
        span=range(line.line, other.span.stop),
        saves=len(line.span),
        excuse=comment_in(line, other.end),  # it may say why a case has a branch of its own
    )


def _needless_length_tests(line: Statement, unit: Statement) -> Iterator[Hit]:
    """As in `text[:80] if len(text) > 80 else text`."""
    for node in syntax.walk(fragments.parse_line(line)):
        match node:
            case cst.IfExp(
                cst.Comparison(
                    cst.Call(cst.Name("len"), [cst.Arg(measured)]),
                    [cst.ComparisonTarget(cst.GreaterThan() | cst.GreaterThanEqual(), limit)],
                ),
                cst.Subscript(cut, [cst.SubscriptElement(cst.Slice(None, end, None))]) as sliced,
                whole,
            ) if same(measured, cut) and same(cut, whole) and same(limit, end):
                message = "Both branches give the same: a slice of a shorter value is all of it."
                advice = f"Write `{syntax.one_line(sliced)}`."
                yield _on_part(message, advice, node, line, unit)


def _errors_caught_anyway(line: Statement, unit: Statement) -> Iterator[Hit]:
    """As in `except (ImportError, Exception)`."""
    names = _caught_by(line)
    if "Exception" not in names:
        return
    for name in names:
        if _is_kind_of_exception(name):
            message = f"`{name}` is a kind of `Exception`, which this clause catches anyway."
            advice = f"Catch `{name}` alone if that is what can happen, else `Exception` alone."
            yield _on_part(message, advice, fragments.parse_line(line), line, unit)
            return


def _caught_by(handler: Statement) -> list[str]:
    match fragments.clause_of(handler):
        case cst.ExceptHandler(type=cst.Tuple(elements)):
            return [syntax.bare_line(element.value) for element in elements]
        case cst.ExceptHandler(type=cst.BaseExpression() as caught):
            return [syntax.bare_line(caught)]
    return ["BaseException"]


def _is_kind_of_exception(name: str) -> bool:
    return name.endswith("Error") and not name.endswith("CancelledError")


def _on_part(message: str, advice: str, part: cst.CSTNode, line: Statement, unit: Statement) -> Hit:
    shape = fragment_digest(part, unit)
    return Hit("heuristic", message, advice, shape, at=line, span=line.line_span, saves=0)
