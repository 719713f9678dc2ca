"""What the rules on copies among tests share. Their findings have the tag `test`."""

import ast
import posixpath
from collections.abc import Hashable, Sequence
from functools import partial

from ratchet_gate import paths
from ratchet_gate.detectors.copy import blame
from ratchet_gate.detectors.copy.seeds import words_written_on
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts import similar
from ratchet_gate.python.facts.equivalence import names_agree
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.model.shape import body_shape, variables_of
from ratchet_gate.python.model.steps import Step, steps_of
from ratchet_gate.python.text.lexer import NAME


def body_keys(unit: Statement) -> list[Hashable]:
    return [("whole", *similar.body_key(unit))] if steps_of(unit) else []


def with_its_body(function: Statement, facts: Facts) -> list[Statement]:
    """The other functions with its body, the original first."""
    found: list[Statement] = []
    clue = partial(clue_to, steps_of(function))
    for key in body_keys(function):
        found += facts.similar.sharing(key, body_keys, function, clue)
    equal = [each for each in found if each is not function and _are_equal(function, each, facts)]
    return sorted(equal, key=lambda each: rank(each, facts))


def is_copy_of(function: Statement, other: Statement, facts: Facts) -> bool:
    return rank(function, facts) > rank(other, facts)


def _are_equal(function: Statement, other: Statement, facts: Facts) -> bool:
    shape = body_shape(function)
    if shape.key != body_shape(other).key or _declared_in(function) != _declared_in(other):
        return False
    names = shape.free_names.difference(variables_of(function))
    return blame.is_in_reach(function, other, facts) and names_agree(names, function, other, facts)


def _declared_in(function: Statement) -> list[str]:
    """The types and docstrings of what it defines, which may be just what is tested."""
    found: list[str] = []
    for line in function.descendants():
        is_inner_docstring = line.is_docstring and line.parent is not function
        if line.name or line.owner or is_inner_docstring:
            found += map(ast.dump, nodes.children(line.node))
    return found


def clue_to(steps: Sequence[Step]) -> similar.Clue:
    """Tests share most of their calls, so it takes the words of their strings too."""
    words: list[str] = []
    for step in steps:
        code = getattr(step.line.node, "value", None) or step.line.node
        ends = []
        for node in () if step.line.name else nodes.walk(code, leaves=nodes.TEMPLATES):
            is_told = isinstance(node, ast.Attribute | ast.Constant)
            text = nodes.last_name(node) or nodes.text_of(node) or ""
            own = [each for each in NAME.findall(text) if each in words_written_on(step.line)]
            if is_told and isinstance(node, ast.expr) and own and "def" not in own:
                ends.append((node.end_lineno, node.end_col_offset, max(own, key=len)))
        words += [word for *_, word in sorted(ends)]
    keys = [step.key for step in steps]
    return similar.Clue(words or [each for key in keys for each in key if each != '"'], keys)


def rank(function: Statement, facts: Facts) -> tuple[object, ...]:
    """The lowest is the original."""
    newness = facts.newness(function, "test", function.line)
    is_shared = paths.name(function.path) == "conftest.py"
    return newness, not is_shared, bool(function.enclosing), function.position


def shared_home(places: Sequence[Statement]) -> str:
    files = {each.path for each in places}
    if len(files) == 1:
        return "at the top level of this file"
    folder = posixpath.commonpath([paths.parent(path) for path in files])
    return f"in {paths.join(folder, 'conftest.py')} or a module beside it"


def hit_on(function: Statement, twins: Sequence[Statement], message: str, advice: str) -> Hit:
    return Hit(
        grade="heuristic",
        message=message,
        advice=advice,
        shape=cst.digests.of_body(function),
        related=[each.place for each in twins],
        symbol=function.symbol,
        is_copy=True,
        original_symbol=twins[0].symbol,
    )
