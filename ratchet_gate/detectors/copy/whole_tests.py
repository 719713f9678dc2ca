"""A test that equals another."""

from collections.abc import Hashable

from ratchet_gate import paths
from ratchet_gate.detectors.copy.among_tests import hit_on, is_copy_of, with_its_body
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Statement, definitions, memoized
from ratchet_gate.python.model.shape import plain_shape
from ratchet_gate.suite import collection, marks


def find(test: Statement, facts: Facts) -> Hit | None:
    twins = [each for each in equal_tests(test, facts) if is_copy_of(test, each, facts)]
    if not twins:
        return None
    message = f"`{test.name}` has the same set-up, calls and assertions as `{twins[0].name}`."
    advice = "Delete it, or change it to the case that its name promises."
    return hit_on(test, twins, message, advice)._replace(grade="likely")


def equal_tests(test: Statement, facts: Facts) -> list[Statement]:
    """The others that run the same code in the same surroundings."""
    found = []
    for other in with_its_body(test, facts):
        runs = not collection.why_left_out(other, facts)
        if runs and _setting(other, facts) == _setting(test, facts):
            found.append(other)
    return [] if found and _has_own_data(test, facts) else found


def _has_own_data(test: Statement, facts: Facts) -> bool:
    """A recording or a snapshot is found by the name of its test."""
    data = (path for path in facts.codebase.snapshot.files if not paths.is_python(path))
    return test.names_any("request") or any(test.name in path for path in data)


def _setting(test: Statement, facts: Facts) -> object:
    """All that a test's outcome may depend on beside its body."""
    above = {paths.join(folder, "conftest.py") for folder in paths.ancestors(test.path)}
    conftests = above & facts.codebase.snapshot.files.keys()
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
