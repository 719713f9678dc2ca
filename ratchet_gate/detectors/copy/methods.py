"""A method that equals another of its class, or the one that it overrides, however short it is."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from ratchet_gate.detectors.copy import blame, seeds
from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.equivalence import does_the_same
from ratchet_gate.python.facts.exposure import is_hook
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.facts.similar import hash_of
from ratchet_gate.python.facts.subjects import defined_by
from ratchet_gate.python.model import Statement, definitions, memoized, nodes
from ratchet_gate.python.model.justifications import as_duplicate_of
from ratchet_gate.python.model.shape import body_shape, signature_key
from ratchet_gate.python.model.steps import steps_of

_SMALLEST = 12  # tokens, of two methods of one class


def keys(unit: Statement) -> list[int]:
    if not unit.owner or not _has_code(unit):
        return []
    scopes = [unit.name] if definitions.is_decorated(unit) else [unit.name, unit.owner.symbol]
    return [hash_of([scope, *_steps(unit)]) for scope in scopes]


def find(method: Statement, facts: Facts) -> Iterator[Hit]:
    owner = method.owner
    if not owner or not _has_code(method) or method.parent is not owner:
        return
    if inherited := _equal_inherited(method, owner, facts):
        message = f"`{method.symbol}` repeats `{inherited.symbol}`, which it inherits."
        yield _hit(method, inherited, message, "Delete the override.")
        return
    alike = _members_by_steps(owner)[_steps(method)]
    if len(alike) <= 1:
        return
    original = min(alike, key=lambda each: blame.rank(_site(each, facts), facts))
    is_copy = original is not method and _are_equal(method, original, facts)
    if is_copy and _is_free_helper(method, owner, facts):
        message = f"`{method.symbol}` does the same as `{original.name}`."
        yield _hit(method, original, message, f"Call `{original.name}`, and delete this copy.")


def _has_code(member: Statement) -> bool:
    return member.kind == "def" and not definitions.is_placeholder(member)


@memoized
def _steps(method: Statement) -> tuple[str, ...]:
    """With its strings, since many short methods differ in nothing else."""
    return seeds.tokens_and_strings(steps_of(method))


@memoized
def _members_by_steps(owner: Statement) -> dict[tuple[str, ...], list[Statement]]:
    found = defaultdict(list)
    for member in owner.members.values():
        found[_steps(member)].append(member)
    return found


def _site(method: Statement, facts: Facts) -> blame.Site:
    return blame.Site(method, method.line, facts.lineage.novelty(method) is Novelty.ADDED)


def _equal_inherited(method: Statement, owner: Statement, facts: Facts) -> Statement | None:
    """With several bases, the override may be there to choose between them."""
    for base in facts.classes.lineage(owner):
        if len(definitions.bases_of(base)) > 1:
            return None
        inherited = base.members.get(method.name)
        if inherited and inherited is not method:
            # Python drops an inherited `__hash__` from a class that has its own `__eq__`.
            is_equal = method.name != "__hash__" and _are_equal(method, inherited, facts)
            is_needless = is_equal and _have_same_header(method, inherited)
            return inherited if is_needless and not _is_declaration(method, base, facts) else None
    return None


def _is_declaration(method: Statement, base: Statement, facts: Facts) -> bool:
    """Whether it gives a literal, and so states a setting that other subclasses state too."""
    match nodes.effective(method.node.body):
        case [ast.Return(value)] if value and not nodes.holds(value, ast.Name):
            heirs = facts.classes.subclasses(base)
            return any(method.name in each.members for each in heirs if each is not method.owner)
    return False


def _have_same_header(method: Statement, inherited: Statement) -> bool:
    """An override may be there for its types."""
    headers = [[each.node.args, each.node.returns] for each in (method, inherited)]
    own, theirs = ([ast.dump(node) for node in header if node] for header in headers)
    return own == theirs and "abstractmethod" not in definitions.decorator_names(inherited)


def _are_equal(method: Statement, other: Statement, facts: Facts) -> bool:
    if other.kind != "def" or _steps(method) != _steps(other) or "super" in _steps(method):
        return False
    return signature_key(method) == signature_key(other) and does_the_same(method, other, facts)


def _is_free_helper(method: Statement, owner: Statement, facts: Facts) -> bool:
    """As against one that a base class, a subclass or a framework knows by its name."""
    if body_shape(method).size < _SMALLEST or definitions.is_decorated(method):
        return False
    if is_hook(defined_by(method), facts):
        return False
    return not any(method.name in each.members for each in facts.classes.family(owner)[1:])


def _hit(method: Statement, original: Statement, message: str, advice: str) -> Hit:
    hit = Hit(
        grade="heuristic",
        message=message,
        advice=advice,
        shape=cst.digests.of_skeleton(step.line for step in steps_of(method)),
        related=[original.place],
        justification=as_duplicate_of(method, [original]) or as_duplicate_of(original, [method]),
    )
    return blame.as_copy(hit, method, original)
