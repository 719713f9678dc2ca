"""For the tag `test`: a whole test, helper or fake that stands elsewhere among the tests too."""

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
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.model import Module, Statement, definitions, memoized, nodes
from ratchet_gate.python.model.shape import (
    body_shape,
    content_key,
    plain_shape,
    variables_of,
)
from ratchet_gate.python.model.steps import Step, steps_of
from ratchet_gate.python.text.lexer import NAME
from ratchet_gate.suite import collection, marks

# In tokens.
_SMALLEST_HELPER = 12  # if it stands three times
_SHORT_HELPER = 16  # if it has its original's name too
_LARGE_HELPER = 30
_FEWEST_INNER_STEPS = 3  # a shorter function inside a test is its input, and reads best there


def body_keys(unit: Statement) -> list[Hashable]:
    return [("whole", *similar.body_key(unit))] if steps_of(unit) else []


def repeated_test(test: Statement, facts: Facts) -> Hit | None:
    twins = [each for each in equal_tests(test, facts) if rank(each, facts) < rank(test, facts)]
    if not twins:
        return None
    message = f"`{test.name}` has the same set-up, calls and assertions as `{twins[0].name}`."
    advice = "Delete it, or change it to the case that its name promises."
    return _hit(test, twins, message, advice)._replace(grade="likely")


def equal_tests(test: Statement, facts: Facts) -> list[Statement]:
    """The others that run the same code in the same surroundings."""
    found = []
    for other in _with_its_body(test, facts):
        if collection.is_test(other, facts) and _setting(other, facts) == _setting(test, facts):
            found.append(other)
    # A recording or a snapshot is found by the name of its test.
    has_own_data = test.names_any("request") or any(
        test.name in path
        for path in facts.codebase.snapshot.files
        if found and not paths.is_python(path)
    )
    return (
        [] if has_own_data else [each for each in found if not collection.why_left_out(each, facts)]
    )


def _setting(test: Statement, facts: Facts) -> object:
    """All that a test's outcome may depend on beside its body."""
    folders = paths.ancestors(test.path)
    conftests = [
        f for f in folders if paths.join(f, "conftest.py") in facts.codebase.snapshot.files
    ]
    classes = [each for each in test.ancestors() if each.kind == "class"]
    around = [_surroundings(test.module, facts), *(_surroundings(each, facts) for each in classes)]
    return definitions.parameter_names(test), plain_shape(test.decorators).key, conftests, around


@memoized
def _surroundings(holder: Statement | Module, facts: Facts) -> Hashable:
    """Of a class, all but its tests. Of a module, its fixtures and what runs on import."""
    if isinstance(holder, Module):
        lines = [each for each in holder.statements if not each.parent and each.kind != "import"]
        own = [each for each in lines if not each.name or marks.decorators_of(each, facts)]
    elif any(use.is_read for use in holder.module.uses(holder.name)):
        return holder.position  # it may be inherited
    else:
        own = holder.body
    tests = [each for each in own if collection.is_test(each, facts)]
    parts = [each for each in own if each not in tests or len(holder.uses(each.name)) > 1]
    header = [*holder.node.bases, *holder.decorators] if isinstance(holder, Statement) else []
    return plain_shape([*header, *parts]).key


def pasted_helper(helper: Statement, facts: Facts) -> Hit | None:
    """What stands in a pasted helper or fake is no finding of its own."""
    lineage = facts.lineage
    is_new = lineage.novelty(helper) is Novelty.ADDED and lineage.is_touched(helper.outermost)
    if not is_new and not facts.wants_old:
        return None
    pasted = [each for each in (helper, *helper.ancestors()) if originals_of(each, facts)]
    if not pasted or helper is not _largest_in(pasted[-1]):
        return None
    whole = pasted[-1]
    twins = originals_of(whole, facts)
    message = f"`{whole.name}` is a copy of `{twins[0].symbol}`."
    hit = _hit(helper, twins, message, _advice(whole, twins, facts))
    return hit._replace(at=whole, symbol=whole.symbol)


@memoized
def originals_of(definition: Statement, facts: Facts) -> list[Statement]:
    """Of a helper or a fake class, if it is worth sharing."""
    members = [each for each in definition.members.values() if each.kind == "def"]
    functions = {"def": [definition], "class": members}.get(definition.kind, [])
    if not functions or any(collection.is_test(each, facts) for each in functions):
        return []
    size = sum(body_shape(each).size for each in functions)
    is_inner = definition.outermost is not definition
    is_stub = is_inner and sum(len(steps_of(each)) for each in functions) < _FEWEST_INNER_STEPS
    if size < _SMALLEST_HELPER or is_stub:
        return []
    largest = _largest_in(definition)
    twins = [
        each for each in _with_its_body(largest, facts) if rank(each, facts) < rank(largest, facts)
    ]
    if definition.kind == "class":
        twins = [each.owner for each in twins if each.owner and _holds_all(each.owner, definition)]
    has_namesake = any(each.name == definition.name for each in twins)
    is_large = size >= (_SHORT_HELPER if has_namesake else _LARGE_HELPER)
    return twins if is_large or len(twins) > 1 else []


def _largest_in(definition: Statement) -> Statement:
    """The function by which it is searched for."""
    if definition.kind == "def":
        return definition
    methods = [each for each in definition.members.values() if each.kind == "def"]
    return max(methods, key=lambda each: body_shape(each).size)


def _holds_all(other: Statement, fake: Statement) -> bool:
    def contents(definition: Statement) -> set[tuple[str, str]]:
        lines = [each for each in definition.body if not each.is_docstring]
        return {(each.name, content_key(each)) for each in lines}

    return contents(fake) <= contents(other)


def _with_its_body(function: Statement, facts: Facts) -> list[Statement]:
    """The other functions with its body, the original first."""
    found = []
    clue = partial(clue_to, steps_of(function))
    for key in body_keys(function):
        for other in facts.similar.sharing(key, body_keys, function, clue):
            if other is not function and body_shape(other).key == body_shape(function).key:
                names = body_shape(function).free_names.difference(variables_of(function))
                is_near = blame.is_in_reach(function, other, facts)
                is_alike = is_near and _declared_in(function) == _declared_in(other)
                if is_alike and names_agree(names, function, other, facts):
                    found.append(other)
    return sorted(found, key=lambda each: rank(each, facts))


def _declared_in(function: Statement) -> list[str]:
    """The types and docstrings of what it defines, which may be just what is tested."""
    found = []
    for line in function.descendants():
        if (
            line.name
            or (line.parent is not function and nodes.does_nothing(line.node))
            or line.owner
        ):
            found += [ast.dump(each) for each in nodes.children(line.node)]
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
    is_shared = paths.name(function.path) == "conftest.py"
    is_inner = bool(function.enclosing)
    return (
        facts.newness(function, "test", function.line),
        not is_shared,
        is_inner,
        function.position,
    )


def _advice(helper: Statement, twins: Sequence[Statement], facts: Facts) -> str:
    original = twins[0]
    is_fixture = "fixture" in marks.decorators_of(original, facts)
    folder = paths.parent(original.path)
    is_served = (
        is_fixture
        and paths.name(original.path) == "conftest.py"
        and paths.is_within(helper.path, folder)
    )
    if not original.enclosing and (is_served or original.module is helper.module):
        return f"Delete it, and use `{original.name}`."
    return f"Keep one of them, {shared_home([helper, *twins])}, and delete the others."


def shared_home(places: Sequence[Statement]) -> str:
    files = {each.path for each in places}
    if len(files) == 1:
        return "at the top level of this file"
    folder = posixpath.commonpath([paths.parent(path) for path in files])
    return f"in {paths.join(folder, 'conftest.py')} or a module beside it"


def _hit(function: Statement, twins: Sequence[Statement], message: str, advice: str) -> Hit:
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
