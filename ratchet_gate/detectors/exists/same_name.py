"""`exists`, by name. An equal name alone mostly means another backend or another job."""

import re

from ratchet_gate import paths
from ratchet_gate.detectors.exists.twins import is_substantial
from ratchet_gate.python.facts.codebase import normalised
from ratchet_gate.python.facts.equivalence import names_agree
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.similar import functions_by_name
from ratchet_gate.python.model import Statement, definitions
from ratchet_gate.python.model.shape import body_shape

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^A-Z_0-9]+")  # of snake_case or camelCase
_SHORTEST_NAME = 5
_PLUG_IN_FILES = 4  # this many files with one name follow a convention
_PARALLEL_NAMES = 4  # two modules with this many names in common are two versions of one interface
_SMALLEST = 14  # tokens
_SMALLEST_NEAR_COPY = 25
_LARGEST_HELPER = 120  # larger ones with one signature and other words each serve their own backend
_SHARED_WORDS = 0.7
_SIZE_RATIO = 0.4


def with_the_same_job(function: Statement, facts: Facts) -> list[Statement]:
    """Functions in other files that have its name and seem to do its job."""
    if function.owner or function.decorators or not _is_telling(function.name):
        return []
    same_named = facts.similar.with_its_name(function)
    files = {function.path} | {other.path for other in same_named}
    if len(files) >= _PLUG_IN_FILES:
        return []
    found = []
    for other in same_named:
        is_another_backend = paths.name(other.path) == paths.name(function.path)
        if is_another_backend or other.decorators or not _share_a_job(function, other, facts):
            continue
        if _builds_on(function, other, facts) or _builds_on(other, function, facts):
            continue
        if is_substantial(function) and is_substantial(other):
            found.append(other)
    return found


def _is_telling(name: str) -> bool:
    return len(_WORD.findall(name)) >= 2 and len(normalised(name)) >= _SHORTEST_NAME


def _share_a_job(one: Statement, other: Statement, facts: Facts) -> bool:
    common_names = functions_by_name(one.module).keys() & functions_by_name(other.module).keys()
    if len(common_names) >= _PARALLEL_NAMES:
        return False
    own = body_shape(one)
    theirs = body_shape(other)
    smaller, larger = sorted([own.size, theirs.size])
    if smaller < _SMALLEST:
        return False
    # Where one word means a different thing in each, each belongs to its own backend.
    if not names_agree(own.free_names & theirs.free_names, one, other, facts):
        return False
    # Whoever follows a convention spells the name alike.
    if one.name.lstrip("_") != other.name.lstrip("_"):
        return len(definitions.parameter_names(one)) == len(definitions.parameter_names(other))
    if smaller < _SIZE_RATIO * larger:
        return False
    is_near_copy = len(own.words & theirs.words) >= _SHARED_WORDS * len(own.words | theirs.words)
    if is_near_copy and smaller >= _SMALLEST_NEAR_COPY:
        return True
    is_reusable = larger <= _LARGEST_HELPER and not (one.is_private and other.is_private)
    parameters = definitions.parameter_names(one)
    has_its_signature = bool(parameters) and parameters == definitions.parameter_names(other)
    return is_reusable and has_its_signature and len(common_names) == 1


def _builds_on(function: Statement, other: Statement, facts: Facts) -> bool:
    """Whether its module imports or calls the other: then it is a facade or a layer."""
    return any(other in facts.resolver.meanings_of(use) for use in function.module.uses(other.name))
