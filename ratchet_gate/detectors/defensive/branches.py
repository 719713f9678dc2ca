"""A branch that does the same as its neighbour, or as the code after it."""

import ast
from collections.abc import Iterator

from ratchet_gate.detectors.defensive import fixing
from ratchet_gate.detectors.defensive.settled import conditional_expressions
from ratchet_gate.detectors.model import Hit, planned
from ratchet_gate.python import cst
from ratchet_gate.python.facts import flow
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.model.effects import is_inert
from ratchet_gate.python.model.excuses import comment_in
from ratchet_gate.python.model.shape import line_key, same

_NEIGHBOURS = {"if": ("elif", "else"), "elif": ("elif", "else"), "except": ("except",)}
_REMOVE = "Remove this test and its branch."
_FOR_TYPE_CHECKERS = {"TYPE_CHECKING", "isinstance", "version_info"}


def find(line: Statement, facts: Facts) -> Iterator[Hit]:
    yield from _needless_length_tests(line)
    if line.kind == "except":
        yield from _errors_caught_anyway(line, facts)
    if line.kind not in _NEIGHBOURS:
        return
    following = line.following
    if following and following.kind in _NEIGHBOURS[line.kind]:
        hit = _equal_neighbours(line, following, facts)
    elif line.kind == "except":
        return
    else:
        hit = _equal_to_what_follows(line)
    if hit:
        yield hit._replace(shape=cst.digests.of_line(line), at=line)


def _equal_neighbours(line: Statement, neighbour: Statement, facts: Facts) -> Hit | None:
    if not _are_equal(line.body, neighbour.body):
        return None
    message = f"This branch does the same as the one at line {neighbour.line}."
    if neighbour.kind == "else":
        if not _can_go(line):
            return None
        hit = _hit("likely", message, _REMOVE, line, neighbour)
        return _removable(hit, line)
    caught = _caught_by(neighbour, facts) if neighbour.kind == "except" else []
    catches_all = caught == ["builtins.Exception"]
    # A list of cases may read best with one line for each.
    if len(line.descendants()) == 1 and not catches_all:
        return None
    if catches_all:
        if not all(_is_kind_of_exception(each, facts) for each in _caught_by(line, facts)):
            return None
        advice = "Remove this clause, since the next catches its errors too."
    elif line.kind == "except":
        advice = "Catch both kinds of error in one `except` clause."
    else:
        advice = "Join the two conditions with `or`, and keep one branch."
    return _hit("heuristic", message, advice, line, neighbour)


def _equal_to_what_follows(line: Statement) -> Hit | None:
    """It is the last branch of its `if`."""
    is_empty = [inner.kind for inner in line.body] == ["pass"]
    if is_empty and line.kind == "elif" and _can_go(line):
        hit = _hit("heuristic", "This last branch does nothing.", "Remove it.", line, line)
        return _removable(hit, line)
    if not line.parent or not line.following or not flow.ends_in_exit(line):
        return None
    siblings = line.parent.body
    start = line.index + 1
    after = siblings[start : start + len(line.body)]
    if not _are_equal(line.body, after) or not _can_go(line):
        return None
    message = f"This branch does the same as the code after it, at line {after[0].line}."
    # The last of several cases may be spelt out to show that it was thought of.
    cases = [each for each in siblings[max(start - 2, 0) : start] if each.kind in ("if", "elif")]
    grade = "heuristic" if len(cases) == 2 else "likely"
    return _removable(_hit(grade, message, _REMOVE, line, after[-1]), line)


def _removable(hit: Hit, line: Statement) -> Hit:
    return planned(hit, lambda: fixing.drop_equal_branch(line))


def _can_go(line: Statement) -> bool:
    return is_inert(line.node.test) and _FOR_TYPE_CHECKERS.isdisjoint(nodes.names_in(line.node))


def _are_equal(block: list[Statement], other: list[Statement]) -> bool:
    if len(block) != len(other):
        return False
    for one, two in zip(block, other, strict=True):
        is_equal = one.kind == two.kind and line_key(one) == line_key(two)
        if not is_equal or not _are_equal(one.body, two.body):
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


def _needless_length_tests(line: Statement) -> Iterator[Hit]:
    """As in `text[:80] if len(text) > 80 else text`."""
    for node in conditional_expressions(line):
        match node:
            case ast.IfExp(
                ast.Compare(ast.Call(ast.Name("len"), [measured]), [ast.Gt() | ast.GtE()], [limit]),
                ast.Subscript(cut, ast.Slice(None, end, None)) as sliced,
                whole,
            ) if same(measured, cut) and same(cut, whole) and same(limit, end):
                message = "Both branches give the same: a slice of a shorter value is all of it."
                advice = f"Write `{line.source_of(sliced)}`."
                yield _on_part(message, advice, cst.digests.of_expression(node, line), line)


def _errors_caught_anyway(line: Statement, facts: Facts) -> Iterator[Hit]:
    """As in `except (ImportError, Exception)`."""
    caught = _caught_by(line, facts) if isinstance(line.node.type, ast.Tuple) else []
    for number, error in enumerate(caught):
        if "builtins.Exception" in caught and _is_kind_of_exception(error, facts):
            name = line.source_of(line.node.type.elts[number])
            message = f"`{name}` is a kind of `Exception`, which this clause catches anyway."
            advice = f"Catch `{name}` alone if that is what can happen, else `Exception` alone."
            yield _on_part(message, advice, cst.digests.of_line(line), line)
            return


def _caught_by(handler: Statement, facts: Facts) -> list[Target]:
    caught = handler.node.type
    kinds = caught.elts if isinstance(caught, ast.Tuple) else [caught]
    return [facts.resolver.meaning(each, handler) for each in kinds]


def _is_kind_of_exception(error: Target, facts: Facts) -> bool:
    """A class from outside is judged by its name."""
    if isinstance(error, Statement) and error.kind == "class":
        bases = facts.classes.outside_bases(facts.classes.lineage(error))
        return "builtins.Exception" in bases or any(
            _is_kind_of_exception(each, facts) for each in bases
        )
    return (
        isinstance(error, str) and error.endswith("Error") and not error.endswith("CancelledError")
    )


def _on_part(message: str, advice: str, shape: str, line: Statement) -> Hit:
    return Hit("heuristic", message, advice, shape, at=line, span=line.header_span, saves=0)
